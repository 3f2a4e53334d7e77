#include "tests/fuzz/readers.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

// A fault shows as an exception, a crash or a sanitizer's report.
TEST(Fuzz, KeptInputsAreReadOrRefused) {
  size_t replayed = 0;
  for (const fs::directory_entry& folder : fs::directory_iterator(sourceDir() / "tests/fixtures/fuzz")) {
    const auto* reader = std::ranges::find(kFuzzedReaders, folder.path().filename().string(), &FuzzedReader::name);
    ASSERT_NE(reader, std::end(kFuzzedReaders)) << folder.path();
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      const std::string text = readFile(file);
      const std::vector<uint8_t> exact(text.begin(), text.end());  // So that a sanitizer sees a read past the end.
      EXPECT_NO_THROW(reader->read(exact)) << file.path();
      ++replayed;
    }
  }
  EXPECT_GT(replayed, 0u);
}

}  // namespace
}  // namespace meshkiln::test
