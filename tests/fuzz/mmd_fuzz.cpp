// libFuzzer entry point. An input is a PMD or PMX file, which a VMD file may follow directly.
#include <algorithm>

#include "pipeline/import/mmd/binding.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace meshkiln;
  const Bytes input(data, size);
  const Bytes file = input.first(std::min(size, asText(input).find("Vocaloid Motion Data")));
  const ImportSettings settings{.allowMissingTextures = true, .limits = {.elements = 1 << 16, .decodedBytes = 1 << 26}};
  ImportContext context("fuzzed/model.pmx", settings, {});
  if (!runImport(file, context) || file.size() == size) return 0;
  try {
    const mmd::Model model = (asText(file).starts_with("Pmd") ? mmd::readPmd : mmd::readPmx)(file, context);
    const mmd::Motion motion = mmd::readVmd(input.subspan(file.size()), "motion.vmd", context);
    const mmd::Binding binding(model, motion, context);
    for (const uint32_t frame : {0u, motion.lastFrame / 2}) {
      mmd::Solver(model).solve(binding.bonesAt(frame, binding.weightsAt(frame)), binding.chainsOnAt(frame));
      if (!motion.camera.empty()) mmd::cameraAt(motion.camera, frame);
    }
  } catch (const ImportRefused&) {
  }
  return 0;
}
