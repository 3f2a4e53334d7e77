#include "pipeline/bake/sizes.hpp"

#include <string_view>

#include "meshkiln/blob_format.hpp"
#include "meshkiln/skinning.hpp"

namespace meshkiln {
namespace {

size_t padded(size_t bytes) { return (bytes + g3::kBlobAlignment - 1) / g3::kBlobAlignment * g3::kBlobAlignment; }

Part partOfTable(std::string_view table) {
  if (table == "clips" || table == "tracks" || table == "propertyTracks") return Part::Animation;
  if (table == "morphs" || table == "targets" || table == "restWeights" || table == "uvTargets") return Part::Morphs;
  return Part::Structure;
}

}  // namespace

ModelSizes measureSizes(const BakedModel& baked) {
  const g3::Model& model = baked.model();
  ModelSizes sizes;
  sizes.addFlash(Part::Structure, g3::blobHeaderBytes(formatVersionOf(model)) + sizeof(uint32_t));
  g3::forEachTable(model, [&](const char* name, auto table) {
    sizes.addFlash(partOfTable(name), padded(table.size() * sizeof(*table.rows)));
  });
  for (const BakedArray& array : baked.arrays())
    sizes.addFlash(array.part, padded(array.bytes.size()) + sizeof(uint32_t));
  sizes.poseRam = g3::poseBytes(model);
  sizes.jointRam = g3::maxJointCount(model) * sizeof(g3::mat4f);
  sizes.ram = sizes.poseRam + sizes.jointRam;
  return sizes;
}

const char* nameOf(Part part) {
  constexpr const char* kNames[] = {"vertices", "indices", "skinning", "morphs", "animation", "textures", "structure"};
  return kNames[static_cast<size_t>(part)];
}

}  // namespace meshkiln
