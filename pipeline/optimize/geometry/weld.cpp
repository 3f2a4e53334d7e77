#include <algorithm>
#include <functional>
#include <string_view>

#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {
namespace {

template <class Value>
void mixInto(uint64_t& hash, const Value& value) {
  const std::string_view bytes(reinterpret_cast<const char*>(&value), sizeof value);
  hash = (hash ^ std::hash<std::string_view>()(bytes)) * 0x9E3779B97F4A7C15u + 1;
}

/// For each vertex, a hash of its influences, morph offsets and other attributes, which may be too many to compare as
/// streams.
std::vector<uint64_t> deformationHashes(const Primitive& primitive) {
  std::vector<uint64_t> hashes(primitive.positions.size());
  for (size_t i = 0; i < primitive.joints.size(); ++i) {
    if (primitive.weights[i] == 0) continue;
    mixInto(hashes[i / primitive.influences], primitive.joints[i]);
    mixInto(hashes[i / primitive.influences], primitive.weights[i]);
  }
  for (size_t morph = 0; morph < primitive.targets.size(); ++morph) {
    const MorphTarget& target = primitive.targets[morph];
    for (const uint32_t vertex : target.vertices) mixInto(hashes[vertex], morph);
    const auto mixOffsets = [&](const auto& offsets) {
      for (size_t i = 0; i < offsets.size(); ++i) mixInto(hashes[target.vertices[i]], offsets[i]);
    };
    forEachOffsetArray(mixOffsets, target);
  }
  const size_t others = primitive.otherValues.size() / hashes.size();
  for (size_t i = 0; i < primitive.otherValues.size(); ++i) mixInto(hashes[i / others], primitive.otherValues[i]);
  return hashes;
}

}  // namespace

void weld(Primitive& primitive) {
  const size_t count = primitive.positions.size();
  if (count == 0) return;
  const std::vector<uint64_t> hashes = deformationHashes(primitive);
  std::vector<VertexBytes> streams;
  const auto compareOne = [&](const auto& array) {
    if (!array.empty()) streams.push_back({array.data(), sizeof(array[0])});
  };
  const auto compare = [&](const auto&... arrays) { (compareOne(arrays), ...); };
  compare(primitive.positions, primitive.normals, primitive.tangents, primitive.uvs[0], primitive.uvs[1],
          primitive.colors, primitive.skinBlends, primitive.edgeScales, hashes);
  const std::vector<uint32_t> groups = groupEqualVertices(count, streams);
  std::vector<uint32_t> members(std::ranges::max(groups) + 1);
  for (uint32_t vertex = 0; vertex < count; ++vertex) members[groups[vertex]] = vertex;

  const auto toGroups = [&](std::vector<uint32_t>& indices) {
    for (uint32_t& index : indices) index = groups[index];
  };
  Primitive welded = gatherVertices(primitive, members);
  toGroups(welded.indices = std::move(primitive.indices));
  for (Lod& lod : welded.lods = std::move(primitive.lods)) toGroups(lod.indices);
  primitive = std::move(welded);
}

}  // namespace meshkiln
