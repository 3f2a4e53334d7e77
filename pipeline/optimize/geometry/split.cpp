#include <algorithm>

#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {

std::vector<Primitive> splitPrimitive(const Primitive& primitive, size_t maxVertices, size_t maxIndices) {
  const std::span indices(primitive.indices);
  const auto corners = static_cast<size_t>(primitive.topology);
  std::vector<Primitive> pieces;
  std::vector<size_t> lastPiece(primitive.positions.size(), SIZE_MAX);
  size_t start = 0, vertices = 0;
  for (size_t first = 0; first < indices.size(); first += corners) {
    const std::span element = indices.subspan(first, corners);
    const auto isNew = [&](uint32_t index) { return lastPiece[index] != pieces.size(); };
    if (vertices + std::ranges::count_if(element, isNew) > maxVertices || first + corners - start > maxIndices) {
      pieces.push_back(subset(primitive, indices.subspan(start, first - start)));
      start = first;
      vertices = 0;
    }
    for (const uint32_t index : element) {
      vertices += isNew(index) ? 1 : 0;
      lastPiece[index] = pieces.size();
    }
  }
  pieces.push_back(subset(primitive, indices.subspan(start)));
  for (Primitive& piece : pieces) piece.lods.clear();
  return pieces;
}

}  // namespace meshkiln
