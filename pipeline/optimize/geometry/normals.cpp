#include <numeric>

#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {
namespace {

/// Gives each vertex the area-weighted normal of the faces that touch any vertex of its group.
void averageFaces(Primitive& primitive, const std::vector<uint32_t>& groups) {
  std::vector<vec3f> sums(groups.size());
  for (size_t first = 0; first < primitive.indices.size(); first += 3) {
    const uint32_t* corners = &primitive.indices[first];
    const vec3f origin = primitive.positions[corners[0]];
    const vec3f face = cross(primitive.positions[corners[1]] - origin, primitive.positions[corners[2]] - origin);
    for (int i = 0; i < 3; ++i) sums[groups[corners[i]]] += face;
  }
  for (const uint32_t group : groups) {
    const vec3f normal = normalize(sums[group]);
    primitive.normals.push_back(dot(normal, normal) > 0.5f ? normal : vec3f{0, 1, 0});
  }
}

}  // namespace

void shapeNormals(Primitive& primitive, NormalMode mode) {
  if (mode == NormalMode::Keep || (mode == NormalMode::Missing && !primitive.normals.empty())) return;
  if (mode != NormalMode::Drop && (primitive.topology != Topology::Triangles || primitive.indices.empty())) return;
  primitive.normals.clear();
  primitive.tangents.clear();
  for (MorphTarget& target : primitive.targets) target.normals = target.tangents = {};
  if (mode == NormalMode::Drop) return;

  if (mode == NormalMode::Flat) {
    primitive = gatherVertices(primitive, primitive.indices);
    primitive.indices.resize(primitive.positions.size());
    std::iota(primitive.indices.begin(), primitive.indices.end(), 0u);
  }
  std::vector<uint32_t> groups(primitive.positions.size());
  std::iota(groups.begin(), groups.end(), 0u);
  if (mode == NormalMode::Smooth) {
    std::vector<vec3f> positions = primitive.positions;
    for (vec3f& position : positions) position += {0, 0, 0};  // Bytes are compared, so -0 must become 0.
    groups = groupEqualVertices(positions.size(), {{{positions.data(), sizeof(vec3f)}}});
  }
  averageFaces(primitive, groups);
  if (mode == NormalMode::Flat) weld(primitive);
}

}  // namespace meshkiln
