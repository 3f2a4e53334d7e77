#include <algorithm>
#include <cmath>

#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {
namespace {

void reverseTriangles(std::vector<uint32_t>& indices) {
  for (size_t first = 0; first < indices.size(); first += 3) std::swap(indices[first + 1], indices[first + 2]);
}

/// Leaves a vector that already has unit length as it is, so that mirroring twice gives back the same bits.
vec3f renormalized(vec3f direction) {
  return std::fabs(dot(direction, direction) - 1) < 1e-4f ? direction : normalize(direction);
}

void appendOffsets(MorphTarget& target, const MorphTarget& more, uint32_t firstVertex) {
  const auto join = [&](auto& joined, const auto& added) {
    if (joined.empty() && added.empty()) return;
    joined.resize(target.vertices.size());
    joined.insert(joined.end(), added.begin(), added.end());
    joined.resize(target.vertices.size() + more.vertices.size());
  };
  forEachOffsetArray(join, target, more);
  for (const uint32_t vertex : more.vertices) target.vertices.push_back(firstVertex + vertex);
}

}  // namespace

void transformPrimitive(Primitive& primitive, const mat4f& matrix) {
  const mat4f forNormals = normalMatrix(matrix);
  const bool mirrors = determinant(matrix) < 0;
  for (vec3f& position : primitive.positions) position = matrix.transformPoint(position);
  for (vec3f& normal : primitive.normals) normal = renormalized(forNormals.transformDir(normal));
  for (vec4f& tangent : primitive.tangents) {
    const vec3f moved = renormalized(matrix.transformDir({tangent.x, tangent.y, tangent.z}));
    tangent = {moved.x, moved.y, moved.z, mirrors ? -tangent.w : tangent.w};
  }
  for (g3::SkinBlend& blend : primitive.skinBlends)
    blend = {blend.method, matrix.transformPoint(blend.centre), matrix.transformDir(blend.spread)};
  for (MorphTarget& target : primitive.targets) {
    for (vec3f& offset : target.positions) offset = matrix.transformDir(offset);
    for (vec3f& offset : target.normals) offset = normalize(forNormals.transformDir(offset)) * length(offset);
    for (vec3f& offset : target.tangents) offset = normalize(matrix.transformDir(offset)) * length(offset);
  }
  if (!mirrors || primitive.topology != Topology::Triangles) return;
  reverseTriangles(primitive.indices);
  for (Lod& lod : primitive.lods) reverseTriangles(lod.indices);
}

bool canAppend(const Primitive& a, const Primitive& b) {
  bool alike = a.topology == b.topology && a.influences == b.influences && a.material == b.material &&
               a.variantMaterials == b.variantMaterials && a.targets.size() == b.targets.size() && a.lods.empty() &&
               b.lods.empty() && a.otherAttributes == b.otherAttributes;
  forEachVertexArray([&](const auto& ofA, const auto& ofB) { alike = alike && ofA.empty() == ofB.empty(); }, a, b);
  return alike;
}

void appendPrimitive(Primitive& primitive, const Primitive& more) {
  const auto firstVertex = static_cast<uint32_t>(primitive.positions.size());
  forEachVertexArray([](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); }, primitive,
                     more);
  for (const uint32_t index : more.indices) primitive.indices.push_back(firstVertex + index);
  for (size_t i = 0; i < more.targets.size(); ++i) appendOffsets(primitive.targets[i], more.targets[i], firstVertex);
}

}  // namespace meshkiln
