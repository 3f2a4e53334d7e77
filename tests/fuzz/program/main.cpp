// libFuzzer's entry point. MESHKILN_FUZZ_READER names one of kFuzzedReaders.
#include <algorithm>
#include <cstdlib>

#include "meshkiln/renderer/environment.hpp"
#include "tests/fuzz/readers.hpp"

namespace meshkiln::render {

/// Linked in place of the renderer's, whose filtering would take nearly all of the Radiance reader's time.
Environment makeEnvironment(std::span<const g3::vec3f> texels, int width, int height) {
  if (texels.size() != static_cast<size_t>(width) * static_cast<size_t>(height)) std::abort();
  return {};
}

}  // namespace meshkiln::render

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace meshkiln::test;
  static const char* const name = std::getenv("MESHKILN_FUZZ_READER");
  static const FuzzedReader* const reader = std::ranges::find(kFuzzedReaders, name ? name : "", &FuzzedReader::name);
  if (reader == std::end(kFuzzedReaders)) std::abort();
  reader->read({data, size});
  return 0;
}
