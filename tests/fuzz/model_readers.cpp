#include <algorithm>

#include "base/image/decode.hpp"
#include "meshkiln/blob.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/bake/unbake.hpp"
#include "pipeline/document/document_check.hpp"
#include "pipeline/import/import.hpp"
#include "pipeline/import/mmd/binding.hpp"
#include "pipeline/validate/content.hpp"
#include "tests/fuzz/readers.hpp"

namespace meshkiln::test {
namespace {

/// Limits that keep a run short.
ImportSettings quickImport() {
  return {.limits = {.elements = 1 << 16, .nodes = 1 << 12, .imageSide = 512, .decodedBytes = 1 << 24},
          .allowMissingTextures = true};
}

/// Reads the input as `validate` would and as `render` would.
void fuzzModel(const std::filesystem::path& name, Bytes input) {
  const ImportSettings settings = quickImport();
  for (const bool validates : {true, false}) {
    ImportContext context(name, settings, {validates, !validates});
    if (const std::optional<Document> document = runImport(input, context)) checkContent(*document, context.findings);
  }
}

}  // namespace

void fuzzGltf(Bytes input) { fuzzModel("fuzzed/model.gltf", input); }

void fuzzFbx(Bytes input) { fuzzModel("fuzzed/model.fbx", input); }

void fuzzObj(Bytes input) { fuzzModel("fuzzed/model.obj", input); }
void fuzzPly(Bytes input) { fuzzModel("fuzzed/model.ply", input); }
void fuzzStl(Bytes input) { fuzzModel("fuzzed/model.stl", input); }
void fuzzOff(Bytes input) { fuzzModel("fuzzed/model.off", input); }
void fuzzDirectX(Bytes input) { fuzzModel("fuzzed/model.x", input); }

void fuzz3mf(Bytes input) {
  if (asText(input).starts_with("PK")) return fuzzModel("fuzzed/model.3mf", input);
  // A checksum would stop nearly every change, so bare XML is put in an archive here.
  const auto little = [](size_t value, size_t bytes) {
    return std::string(reinterpret_cast<const char*>(&value), bytes);
  };
  const std::string name = "3D/3dmodel.model";
  const std::string sizes = little(g3::crc32(input.data(), input.size()), 4) + little(input.size(), 4) +
                            little(input.size(), 4) + little(name.size(), 4);
  const std::string entry = "PK\3\4" + std::string(10, 0) + sizes + name + std::string(asText(input));
  fuzzModel("fuzzed/model.3mf", asBytes(entry + "PK\1\2" + std::string(12, 0) + sizes + std::string(14, 0) + name +
                                        "PK\5\6" + std::string(12, 0) + little(entry.size(), 6)));
}

void fuzzImage(Bytes input) {
  try {
    decodeImage(input, 512);
  } catch (const Error&) {
    return;
  }
}

void fuzzMmd(Bytes input) {
  const Bytes file = input.first(std::min(input.size(), asText(input).find("Vocaloid Motion Data")));
  const ImportSettings settings = quickImport();
  ImportContext context("fuzzed/model.pmx", settings, {});
  if (!runImport(file, context) || file.size() == input.size()) return;
  try {
    const mmd::Model model = (asText(file).starts_with("Pmd") ? mmd::readPmd : mmd::readPmx)(file, context);
    const mmd::Motion motion = mmd::readVmd(input.subspan(file.size()), "motion.vmd", context);
    const mmd::Binding binding(model, motion, context);
    for (const uint32_t frame : {0u, motion.lastFrame / 2}) {
      mmd::Solver(model).solve(binding.bonesAt(frame, binding.weightsAt(frame)), binding.chainsOnAt(frame));
      if (!motion.camera.empty()) mmd::cameraAt(motion.camera, frame);
    }
  } catch (const ImportRefused&) {
    return;
  }
}

void fuzzBlob(Bytes input) {
  const std::vector<uint8_t> aligned(input.begin(), input.end());
  const g3::BlobView blob =
      g3::openBlob(aligned.data(), aligned.size(), {.verifyChecksum = false, .maxValues = 1 << 16});
  if (!blob) return;
  const int clip = blob.model.clips.empty() ? g3::kAbsent : 0;
  forEachPosedPrimitive(blob.model, blob.model.defaultScene, clip, 0.4f, [](const g3::PosedPrimitive& posed) {
    for (uint32_t i = 0; i < posed.geometry.indexCount; ++i) {
      [[maybe_unused]] const volatile float kept = posed.vertex(posed.geometry.index(i)).normal.x;
    }
  });
  checkDocument(unbake(blob.model));
}

}  // namespace meshkiln::test
