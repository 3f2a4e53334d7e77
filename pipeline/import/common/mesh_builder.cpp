#include "pipeline/import/common/mesh_builder.hpp"

#include <fmt/core.h>

#include <bit>
#include <numeric>
#include <type_traits>

#include "pipeline/import/common/polygon.hpp"
#include "pipeline/import/common/repair.hpp"

namespace meshkiln {
namespace {

void settleNormals(Primitive& primitive) {
  if (std::ranges::none_of(primitive.normals, [](vec3f normal) { return dot(normal, normal) > 0; }))
    primitive.normals = {};
  repairNormals(primitive);
}

Primitive takeVertices(VertexPools pools, Topology topology, std::vector<uint32_t> indices) {
  Primitive primitive{.topology = topology,
                      .indices = std::move(indices),
                      .positions = std::move(pools.positions),
                      .normals = std::move(pools.normals),
                      .uvs = {std::move(pools.uvs)},
                      .colors = std::move(pools.colors),
                      .material = 0};
  settleNormals(primitive);
  return primitive;
}

/// Calls `visit` with the number of each sound face, and the range of its corners.
template <class Visit>
void forEachSoundFace(const FaceList& faces, size_t vertexCount, ImportContext& context, const Visit& visit) {
  size_t lost = 0;
  std::string reason;
  for (size_t face = 0, first = 0; face < faces.count; ++face) {
    const auto corners = std::span(faces.corners).subspan(first, faces.sizes.empty() ? 3 : faces.sizes[face]);
    if (!corners.empty() && std::ranges::max(corners) < vertexCount)
      visit(face, first, corners);
    else if (lost++ == 0)
      reason = corners.empty() ? fmt::format("face {} has no corners", face)
                               : fmt::format("face {} names vertex {}, and there are {}", face,
                                             static_cast<int32_t>(std::ranges::max(corners)), vertexCount);
    first += corners.size();
  }
  context.leaveOut(lost, faces.count, reason);
}

Mesh meshWithSplitVertices(VertexPools pools, const FaceList& faces, ImportContext& context) {
  const bool hasUvs = !pools.uvs.empty(), hasNormals = !pools.normals.empty(), hasColors = !pools.colors.empty();
  std::unordered_map<uint64_t, uint32_t> uvIndices;
  std::map<std::array<uint32_t, 4>, uint32_t> colorIndices;
  const auto pooled = [](auto& indices, auto& pool, auto value) {
    const auto [entry, isNew] = indices.try_emplace(
        std::bit_cast<typename std::remove_reference_t<decltype(indices)>::key_type>(value), pool.size());
    if (isNew) pool.push_back(value);
    return entry->second;
  };

  MeshBuilder builder(pools);
  std::vector<Corner> corners;
  forEachSoundFace(faces, pools.positions.size(), context,
                   [&](size_t face, size_t first, std::span<const uint32_t> vertices) {
                     corners.clear();
                     for (const uint32_t vertex : vertices) {
                       Corner corner{vertex, hasUvs ? vertex : Corner::kAbsent, hasNormals ? vertex : Corner::kAbsent,
                                     hasColors ? vertex : Corner::kAbsent};
                       if (!faces.uvs.empty())
                         corner.uv = pooled(uvIndices, pools.uvs, faces.uvs[first + corners.size()]);
                       if (!faces.colors.empty()) corner.color = pooled(colorIndices, pools.colors, faces.colors[face]);
                       corners.push_back(corner);
                     }
                     builder.addFace(0, faces.materials.empty() ? 0 : faces.materials[face], corners);
                   });
  Mesh mesh;
  for (MeshBuilder::Part& part : builder.finish()) mesh.primitives.push_back(std::move(part.primitive));
  return mesh;
}

}  // namespace

uint32_t MeshBuilder::indexOf(const Corner& corner) {
  constexpr int kMostCompared = 24;  // Keeps the middle of a huge fan from taking quadratic time.
  uint32_t& latest = latestAtPosition_[corner.position];
  uint32_t at = latest;
  for (int compared = 0; at != Corner::kAbsent && compared < kMostCompared; ++compared) {
    const Vertex& vertex = vertices_[at];
    if (vertex.corner == corner && vertex.part == part_) return vertex.index;
    at = vertex.earlier;
  }
  vertices_.push_back({corner, part_, vertexCounts_[part_], latest});
  latest = static_cast<uint32_t>(vertices_.size() - 1);
  return vertexCounts_[part_]++;
}

void MeshBuilder::addFace(int mesh, int material, std::span<const Corner> corners) {
  const auto topology = static_cast<Topology>(std::min<size_t>(corners.size(), 3));
  if (const PartKey key = {mesh, material, topology, corners[0].normal != Corner::kAbsent}; key != key_) {
    key_ = key;
    part_ = partsByKey_.try_emplace(key, parts_.size()).first->second;
    if (part_ == parts_.size()) parts_.push_back({mesh, {.topology = topology, .material = material}});
    vertexCounts_.resize(parts_.size());
  }
  if (latestAtPosition_.size() < pools_.positions.size())
    latestAtPosition_.resize(pools_.positions.size(), Corner::kAbsent);

  std::vector<uint32_t>& indices = parts_[part_].primitive.indices;
  if (corners.size() <= 3) {
    for (const Corner& corner : corners) indices.push_back(indexOf(corner));
    return;
  }
  outline_.clear();
  triangles_.clear();
  ring_.resize(corners.size());
  std::iota(ring_.begin(), ring_.end(), 0);
  for (const Corner& corner : corners) outline_.push_back(pools_.positions[corner.position]);
  triangulate(ring_, outline_, triangles_);
  std::ranges::transform(corners, ring_.begin(), [&](const Corner& corner) { return indexOf(corner); });
  for (const uint32_t corner : triangles_) indices.push_back(ring_[corner]);
}

void MeshBuilder::fillAttributes() {
  for (const Vertex& vertex : vertices_) {
    Part& part = parts_[vertex.part];
    const auto set = [&](auto& values, auto value, decltype(value) plain) {
      if (values.empty()) values.assign(vertexCounts_[vertex.part], plain);
      values[vertex.index] = value;
    };
    const Corner& corner = vertex.corner;
    set(part.sources, corner.position, 0);
    set(part.primitive.positions, pools_.positions[corner.position], {});
    if (corner.uv < pools_.uvs.size()) set(part.primitive.uvs[0], pools_.uvs[corner.uv], {0, 1});
    if (corner.normal < pools_.normals.size()) set(part.primitive.normals, pools_.normals[corner.normal], {});
    if (corner.color < pools_.colors.size()) set(part.primitive.colors, pools_.colors[corner.color], {1, 1, 1, 1});
  }
}

void MeshBuilder::smoothNormals() {
  const auto isSmoothed = [](const Vertex& vertex) {
    return vertex.corner.normal >= Corner::kSmoothed && vertex.corner.normal != Corner::kAbsent;
  };
  if (std::ranges::none_of(vertices_, isSmoothed)) return;

  std::vector<std::vector<vec3f>> areas;
  for (const Part& part : parts_) {
    const Primitive& primitive = part.primitive;
    std::vector<vec3f>& sums = areas.emplace_back(primitive.positions.size());
    for (size_t i = 0; primitive.topology == Topology::Triangles && i < primitive.indices.size(); i += 3) {
      const auto corner = [&](size_t n) { return primitive.positions[primitive.indices[i + n]]; };
      for (size_t n = 0; n < 3; ++n)
        sums[primitive.indices[i + n]] += cross(corner(1) - corner(0), corner(2) - corner(0));
    }
  }
  std::map<uint32_t, vec3f> groups;
  for (const uint32_t latest : latestAtPosition_) {
    groups.clear();
    for (uint32_t at = latest; at != Corner::kAbsent; at = vertices_[at].earlier)
      groups[vertices_[at].corner.normal] += areas[vertices_[at].part][vertices_[at].index];
    for (uint32_t at = latest; at != Corner::kAbsent; at = vertices_[at].earlier) {
      const Vertex& vertex = vertices_[at];
      if (!isSmoothed(vertex)) continue;
      std::vector<vec3f>& normals = parts_[vertex.part].primitive.normals;
      normals.resize(vertexCounts_[vertex.part]);
      normals[vertex.index] = groups[vertex.corner.normal];
    }
  }
}

std::vector<MeshBuilder::Part> MeshBuilder::finish() {
  fillAttributes();
  smoothNormals();
  for (Part& part : parts_) settleNormals(part.primitive);
  return std::move(parts_);
}

Mesh meshOf(VertexPools pools, FaceList faces, ImportContext& context) {
  context.checkLimit(&InputLimits::elements, std::max(pools.positions.size(), faces.corners.size()), "/meshes");
  context.reserveDecoded(pools.positions.size() * sizeof(vec3f) + faces.corners.size() * sizeof(uint32_t), "/meshes");
  Mesh mesh;
  if (faces.count == 0) {
    std::vector<uint32_t> points(pools.positions.size());
    std::iota(points.begin(), points.end(), 0);
    if (!points.empty()) mesh.primitives.push_back(takeVertices(std::move(pools), Topology::Points, std::move(points)));
    return mesh;
  }
  if (!faces.colors.empty() || !faces.uvs.empty() || !faces.materials.empty() ||
      std::ranges::any_of(faces.sizes, [](uint32_t size) { return size < 3; }))
    return meshWithSplitVertices(std::move(pools), faces, context);

  std::vector<uint32_t> triangles;
  if (faces.sizes.empty() && std::ranges::max(faces.corners) < pools.positions.size())
    triangles = std::move(faces.corners);
  else
    forEachSoundFace(faces, pools.positions.size(), context,
                     [&](size_t /*face*/, size_t /*first*/, std::span<const uint32_t> corners) {
                       triangulate(corners, pools.positions, triangles);
                     });
  mesh.primitives.push_back(takeVertices(std::move(pools), Topology::Triangles, std::move(triangles)));
  return mesh;
}

void addMeshNode(Document& document, Mesh mesh, vec3f origin) {
  document.scenes.resize(1);
  if (mesh.primitives.empty()) return;
  document.scenes[0].roots.push_back(static_cast<int>(document.nodes.size()));
  document.nodes.push_back(
      {.name = mesh.name, .transform = {origin}, .mesh = static_cast<int>(document.meshes.size())});
  document.meshes.push_back(std::move(mesh));
}

Material plainMaterial(bool hasVertexColors) {
  const float level = hasVertexColors ? 1 : 0.6f;
  return {"DefaultMaterial",
          {.baseColor = {level, level, level, 1}, .metallic = 0, .roughness = 0.9f, .doubleSided = true}};
}

}  // namespace meshkiln
