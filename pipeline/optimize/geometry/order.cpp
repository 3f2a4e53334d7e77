#include <meshoptimizer.h>

#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {

void orderForCache(Primitive& primitive) {
  std::vector<uint32_t>& indices = primitive.indices;
  if (primitive.topology == Topology::Triangles)
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), primitive.positions.size());
  primitive = subset(primitive, indices);
}

void dropUnusedElements(Primitive& primitive) {
  std::vector<uint32_t> kept;
  const auto corners = static_cast<size_t>(primitive.topology);
  for (size_t first = 0; first < primitive.indices.size(); first += corners) {
    const uint32_t* at = &primitive.indices[first];
    if (corners < 3 || (at[0] != at[1] && at[1] != at[2] && at[2] != at[0])) kept.insert(kept.end(), at, at + corners);
  }
  primitive = subset(primitive, kept);
}

}  // namespace meshkiln
