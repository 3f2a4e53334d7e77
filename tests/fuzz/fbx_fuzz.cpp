// libFuzzer entry point. An input is a binary or ASCII FBX file; tests/fixtures/formats/quad.fbx is a seed.
#include "tests/fuzz/model_fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  meshkiln::test::fuzzModel("model.fbx", {data, size});
  return 0;
}
