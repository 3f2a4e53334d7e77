#include "base/file/output_file.hpp"

#include "meshkiln/diagnostic.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {

TEST(OutputFile, MakesFoldersAndReplacesWithoutLeftovers) {
  const ScratchDir dir;
  writeOutput(OutputGuard().permit(dir / "a/b.txt"), "first");
  writeOutput(OutputGuard().permit(dir / "a/b.txt"), "2nd");
  EXPECT_EQ(readFile(dir / "a/b.txt"), "2nd");
  EXPECT_EQ(std::distance(fs::directory_iterator(dir / "a"), fs::directory_iterator()), 1);
}

TEST(OutputFile, AFullDiskIsTheSystemsFault) {
  try {
    writeOutput(OutputGuard().permit("/dev/full"), "bytes");
    FAIL() << "no error";
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), Fault::System);
    EXPECT_THAT(error.what(), testing::HasSubstr("No space left"));
  }
}

}  // namespace meshkiln::test
