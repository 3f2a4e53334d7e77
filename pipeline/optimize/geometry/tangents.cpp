#include <cmath>

#include "pipeline/optimize/geometry/passes.hpp"
#include "pipeline/document/vertices.hpp"

namespace meshkiln {
namespace {

/// The part of `direction` that is square to `normal`, with unit length. Any such direction if there is none.
vec3f squareTo(vec3f normal, vec3f direction) {
  const vec3f flat = normalize(direction - normal * dot(normal, direction));
  if (dot(flat, flat) > 0.5f) return flat;
  return normalize(cross(normal, std::fabs(normal.x) < 0.7f ? vec3f{1, 0, 0} : vec3f{0, 1, 0}));
}

}  // namespace

void generateTangents(Primitive& primitive, int uvSet) {
  const std::vector<vec2f>& uvs = primitive.uvs[uvSet];
  if (primitive.topology != Topology::Triangles || primitive.normals.empty() || uvs.empty()) return;

  // Vertex v becomes two: 2v for faces of positive handedness and 2v + 1 for mirrored ones.
  std::vector<uint32_t> sources(primitive.positions.size() * 2), indices;
  std::vector<vec3f> sums(sources.size());
  for (size_t first = 0; first < primitive.indices.size(); first += 3) {
    const uint32_t* corners = &primitive.indices[first];
    const vec3f edge1 = primitive.positions[corners[1]] - primitive.positions[corners[0]];
    const vec3f edge2 = primitive.positions[corners[2]] - primitive.positions[corners[0]];
    const vec2f step1 = uvs[corners[1]] - uvs[corners[0]], step2 = uvs[corners[2]] - uvs[corners[0]];
    // v runs down the image and a normal map's green up it, so an unmirrored face has a negative area in uv.
    const bool mirrored = step1.x * step2.y - step2.x * step1.y > 0;
    const vec3f alongU = normalize(edge1 * step2.y - edge2 * step1.y) * (mirrored ? 1.0f : -1.0f);
    for (int i = 0; i < 3; ++i) {
      indices.push_back(corners[i] * 2 + (mirrored ? 1 : 0));
      sums[indices.back()] += alongU * length(cross(edge1, edge2));
    }
  }
  for (uint32_t i = 0; i < sources.size(); ++i) sources[i] = i / 2;
  Primitive doubled = gatherVertices(primitive, sources);
  doubled.tangents.clear();
  for (MorphTarget& target : doubled.targets) target.tangents.clear();
  for (size_t i = 0; i < sums.size(); ++i) {
    const vec3f tangent = squareTo(doubled.normals[i], sums[i]);
    doubled.tangents.push_back({tangent.x, tangent.y, tangent.z, i % 2 == 0 ? 1.0f : -1.0f});
  }
  primitive = subset(doubled, indices);
}

}  // namespace meshkiln
