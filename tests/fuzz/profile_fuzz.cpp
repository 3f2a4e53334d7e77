// libFuzzer entry point. An input is a profile; tests/fixtures/validate/profile-v1.json is a seed.
#include "pipeline/core/input_file.hpp"
#include "pipeline/validate/profile.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace meshkiln;
  try {
    std::vector<Finding> findings = {makeFinding(Code::NODE_EMPTY, "/nodes/0", "the node holds nothing")};
    parseProfile(asText({data, size}), "fuzzed/profile.json").rulesFor("fuzzed/hero/a.gltf").apply(findings);
  } catch (const Error&) {
  }
  return 0;
}
