#include <cmath>
#include <numeric>

// Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008: the tangent space that normal maps are baked in.
#include "pipeline/document/material_table.hpp"
#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {
namespace {

/// The part of `direction` that is square to `normal`, with unit length. Any such direction if there is none.
vec3f squareTo(vec3f normal, vec3f direction) {
  const vec3f flat = normalize(direction - normal * dot(normal, direction));
  if (dot(flat, flat) > 0.5f) return flat;
  return normalize(cross(normal, std::fabs(normal.x) < 0.7f ? vec3f{1, 0, 0} : vec3f{0, 1, 0}));
}

/// The part of `direction` in the plane of a vertex, with unit length or none.
vec3f inPlaneOf(vec3f normal, vec3f direction) { return normalize(direction - normal * dot(normal, direction)); }

/// The arc cosine to 7e-5 (Abramowitz and Stegun, 4.4.45), with the same bits on every machine.
float cornerAngle(float cosine) {
  const float x = std::min(std::fabs(cosine), 1.0f);
  const float angle = std::sqrt(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.0742610f - x * 0.0187293f)));
  return cosine < 0 ? g3::kPi - angle : angle;
}

}  // namespace

void generateTangents(Primitive& primitive, int uvSet) {
  const std::vector<vec2f>& uvs = primitive.uvs[uvSet];
  if (primitive.topology != Topology::Triangles || primitive.normals.empty() || uvs.empty()) return;
  const std::vector<vec3f>&positions = primitive.positions, &normals = primitive.normals;
  const VertexBytes identity[] = {
      {positions.data(), sizeof(vec3f)}, {normals.data(), sizeof(vec3f)}, {uvs.data(), sizeof(vec2f)}};
  const std::vector<uint32_t> groups = groupEqualVertices(positions.size(), identity);

  // Equal vertices share a sum for their faces of each handedness. A vertex that has both kinds of face is doubled.
  enum Side : uint8_t { kPlain, kMirrored, kNoSide };
  std::vector<std::array<vec3f, 2>> sums(positions.size());
  std::vector<Side> sides(positions.size(), kNoSide);
  std::vector<uint32_t> sources(positions.size()), twins(positions.size());
  std::iota(sources.begin(), sources.end(), 0u);
  for (size_t first = 0; first < primitive.indices.size(); first += 3) {
    const uint32_t corners[] = {primitive.indices[first], primitive.indices[first + 1], primitive.indices[first + 2]};
    const vec2f step1 = uvs[corners[1]] - uvs[corners[0]], step2 = uvs[corners[2]] - uvs[corners[0]];
    const float area = step1.x * step2.y - step2.x * step1.y;
    if (area == 0) continue;
    // v runs down the image and a normal map's green up it, so an unmirrored face has a negative area in uv.
    const Side side = area > 0 ? kMirrored : kPlain;
    const vec3f alongU = normalize((positions[corners[1]] - positions[corners[0]]) * step2.y -
                                   (positions[corners[2]] - positions[corners[0]]) * step1.y) *
                         (area > 0 ? 1.0f : -1.0f);
    for (size_t i = 0; i < 3; ++i) {
      const uint32_t vertex = corners[i];
      const auto edgeTo = [&](size_t corner) {
        return inPlaneOf(normals[vertex], positions[corners[corner % 3]] - positions[vertex]);
      };
      sums[groups[vertex]][side] += inPlaneOf(normals[vertex], alongU) * cornerAngle(dot(edgeTo(i + 1), edgeTo(i + 2)));
      if (sides[vertex] == kNoSide) sides[vertex] = side;
      if (sides[vertex] == side) continue;
      if (twins[vertex] == 0) {
        twins[vertex] = static_cast<uint32_t>(sources.size());
        sources.push_back(vertex);
        sides.push_back(side);
      }
      primitive.indices[first + i] = twins[vertex];
    }
  }

  if (sources.size() > positions.size()) {
    Primitive doubled = gatherVertices(primitive, sources);
    doubled.indices = std::move(primitive.indices);
    doubled.lods = std::move(primitive.lods);
    primitive = std::move(doubled);
  }
  primitive.tangents.clear();
  for (MorphTarget& target : primitive.targets) target.tangents.clear();
  for (size_t i = 0; i < sources.size(); ++i) {
    const vec3f tangent = squareTo(primitive.normals[i], sums[groups[sources[i]]][sides[i] == kMirrored ? 1 : 0]);
    primitive.tangents.push_back({tangent.x, tangent.y, tangent.z, sides[i] == kMirrored ? -1.0f : 1.0f});
  }
}

std::optional<int> tangentUvSetOf(const Document& document, const Primitive& primitive) {
  for (const int index : materialsOf(primitive)) {
    const Material& material = document.materials[index];
    for (const MapRow& row : kMapRows)
      if (spaceOf(row.role) == g3::MapSpace::Tangent && material.map(row.role).image != kNone)
        return material.map(row.role).sampling.uvSet;
    if (material.surface.anisotropy > 0) return 0;
  }
  return std::nullopt;
}

}  // namespace meshkiln
