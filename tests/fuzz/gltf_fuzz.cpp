// libFuzzer entry point. An input is a glTF or GLB file; tests/fixtures/gltf/triangle.gltf is a seed.
#include "tests/fuzz/model_fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  meshkiln::test::fuzzModel("model.gltf", {data, size});
  return 0;
}
