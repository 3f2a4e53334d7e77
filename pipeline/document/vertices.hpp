// Rearranges a primitive's vertices with everything that hangs on them.
#pragma once

#include <span>

#include "pipeline/document/document.hpp"

namespace meshkiln {

/// Calls `visit` with the same vector of each primitive, for every vector that is indexed by vertex.
template <class Visit, class... Primitives>
void forEachVertexArray(Visit visit, Primitives&... primitives) {
  visit(primitives.positions...);
  visit(primitives.normals...);
  visit(primitives.tangents...);
  visit(primitives.uvs[0]...);
  visit(primitives.uvs[1]...);
  visit(primitives.colors...);
  visit(primitives.joints...);
  visit(primitives.weights...);
  visit(primitives.skinBlends...);
  visit(primitives.edgeScales...);
  visit(primitives.otherValues...);
}

/// Its usual material, then those of its variants, without glTF's default one.
inline std::vector<int> materialsOf(const Primitive& primitive) {
  std::vector<int> materials = primitive.variantMaterials;
  materials.insert(materials.begin(), primitive.material);
  std::erase(materials, kNone);
  return materials;
}

/// An array with `size` bytes, at most 256, for each vertex.
struct VertexBytes {
  const void* data;
  size_t size;
};

/// For each of `count` vertices, a number that it shares with those whose bytes are equal in all `arrays`.
/// The numbers run from 0 without gaps.
std::vector<uint32_t> groupEqualVertices(size_t count, std::span<const VertexBytes> arrays);

/// A primitive whose vertex i is vertex `sources[i]` of `primitive`. It has no indices and no levels of detail.
Primitive gatherVertices(const Primitive& primitive, std::span<const uint32_t> sources);

/// A primitive that draws `indices`, with only the vertices that they name, in order of first use. Levels of detail
/// stay if all their vertices do.
Primitive subset(const Primitive& primitive, std::span<const uint32_t> indices);

}  // namespace meshkiln
