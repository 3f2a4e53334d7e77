#include "pipeline/document/vertices.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

namespace meshkiln {
namespace {

constexpr uint32_t kUnusedVertex = UINT32_MAX;

MorphTarget gatherOffsets(const MorphTarget& target, std::span<const uint32_t> sources) {
  MorphTarget result;
  for (uint32_t vertex = 0; !target.vertices.empty() && vertex < sources.size(); ++vertex) {
    const auto found = std::ranges::lower_bound(target.vertices, sources[vertex]);
    if (found == target.vertices.end() || *found != sources[vertex]) continue;
    result.vertices.push_back(vertex);
    const auto gather = [&](auto& to, const auto& from) {
      if (!from.empty()) to.push_back(from[found - target.vertices.begin()]);
    };
    forEachOffsetArray(gather, result, target);
  }
  return result;
}

}  // namespace

std::vector<uint32_t> groupEqualVertices(size_t count, std::span<const VertexBytes> arrays) {
  std::vector<meshopt_Stream> streams;
  for (const VertexBytes& array : arrays) streams.push_back({array.data, array.size, array.size});
  std::vector<uint32_t> groups(count), everyVertex((count + 2) / 3 * 3);  // meshoptimizer takes whole triangles.
  std::iota(everyVertex.begin(), everyVertex.begin() + std::ssize(groups), 0u);
  meshopt_generateVertexRemapMulti(groups.data(), everyVertex.data(), everyVertex.size(), count, streams.data(),
                                   streams.size());
  return groups;
}

Primitive gatherVertices(const Primitive& primitive, std::span<const uint32_t> sources) {
  Primitive result{.topology = primitive.topology,
                   .influences = primitive.influences,
                   .material = primitive.material,
                   .variantMaterials = primitive.variantMaterials,
                   .otherAttributes = primitive.otherAttributes};
  const auto gather = [&](auto& to, const auto& from) {
    const size_t width = from.empty() ? 0 : from.size() / primitive.positions.size();
    to.resize(sources.size() * width);
    for (size_t vertex = 0; width > 0 && vertex < sources.size(); ++vertex)
      std::copy_n(&from[sources[vertex] * width], width, &to[vertex * width]);
  };
  forEachVertexArray(gather, result, primitive);
  for (const MorphTarget& target : primitive.targets) result.targets.push_back(gatherOffsets(target, sources));
  return result;
}

Primitive subset(const Primitive& primitive, std::span<const uint32_t> indices) {
  std::vector<uint32_t> renumbered(primitive.positions.size(), kUnusedVertex), sources;
  for (const uint32_t index : indices) {
    if (renumbered[index] != kUnusedVertex) continue;
    renumbered[index] = static_cast<uint32_t>(sources.size());
    sources.push_back(index);
  }
  const auto renumber = [&](std::span<const uint32_t> old) {
    std::vector<uint32_t> result(old.size());
    std::ranges::transform(old, result.begin(), [&](uint32_t index) { return renumbered[index]; });
    return result;
  };
  Primitive result = gatherVertices(primitive, sources);
  result.indices = renumber(indices);
  for (const Lod& lod : primitive.lods)
    if (std::vector<uint32_t> kept = renumber(lod.indices); std::ranges::count(kept, kUnusedVertex) == 0)
      result.lods.push_back({lod.error, std::move(kept)});
  return result;
}

}  // namespace meshkiln
