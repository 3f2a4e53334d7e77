#include "pipeline/document/origin.hpp"

#include <algorithm>
#include <map>

#include "pipeline/document/extent.hpp"
#include "pipeline/document/hierarchy.hpp"

namespace meshkiln {
namespace {

/// Beyond this many of its own sizes, a model's floats have less than 14 bits left for it.
constexpr float kFarSizes = 1000;

Point64 turned(const mat4f& matrix, const Point64& v) {
  Point64 result{};
  for (size_t row = 0; row < 3; ++row)
    result[row] = matrix.m[row] * v[0] + matrix.m[4 + row] * v[1] + matrix.m[8 + row] * v[2];
  return result;
}

/// The v for which turned(matrix, v) is `wanted`, refined from the float inverse.
Point64 unturned(const mat4f& matrix, const Point64& wanted) {
  const mat4f inverse = affineInverse(matrix);
  Point64 v{};
  for (int round = 0; round < 3; ++round) {
    const Point64 reached = turned(matrix, v);
    const Point64 step = turned(inverse, {wanted[0] - reached[0], wanted[1] - reached[1], wanted[2] - reached[2]});
    v = {v[0] + step[0], v[1] + step[1], v[2] + step[2]};
  }
  return v;
}

float* translationOf(Node& node) { return node.matrix ? &node.matrix->m[12] : &node.transform.translation.x; }

/// Moves the offset of a rigid mesh whose own vertices are far away into a child of each node that draws it.
void centreFarMeshes(Document& document) {
  std::vector<std::optional<vec3f>> offsets(document.meshes.size());
  for (size_t i = 0; i < offsets.size(); ++i) {
    Mesh& mesh = document.meshes[i];
    const Extent extent = extentOf(mesh);
    if (extent.isEmpty() || !(length(extent.low) > kFarSizes * extent.diagonal()) || !mesh.morphs.empty() ||
        std::ranges::any_of(mesh.primitives, &Primitive::influences))
      continue;
    offsets[i] = extent.low;
    for (Primitive& primitive : mesh.primitives)
      for (vec3f& position : primitive.positions) position = position - extent.low;
  }
  for (size_t i = 0, count = document.nodes.size(); i < count; ++i) {
    const int mesh = document.nodes[i].mesh;
    if (mesh == kNone || !offsets[mesh]) continue;
    document.nodes[i].mesh = kNone;
    document.nodes[i].children.push_back(static_cast<int>(document.nodes.size()));
    document.nodes.push_back({.name = document.nodes[i].name, .transform = {*offsets[mesh]}, .mesh = mesh});
  }
}

}  // namespace

Point64 pullToOrigin(Document& document) {
  const Extent extent = extentAtRest(document);
  if (extent.isEmpty() || !(length(extent.low) > kFarSizes * extent.diagonal()) || !(extent.diagonal() > 0)) return {};
  centreFarMeshes(document);
  const Hierarchy hierarchy = hierarchyOf(document);
  const std::vector<mat4f> world = restWorldMatrices(document, hierarchy);
  const Point64 origin{extent.low.x, extent.low.y, extent.low.z};
  const auto isFar = [&](int node) {
    return node != kNone && length(world[node].column(3) - extent.low) < length(extent.low) / 2;
  };
  // The first far node on each path takes the whole shift.
  for (const int index : hierarchy.order) {
    const int parent = hierarchy.parents[index];
    if (!isFar(index) || isFar(parent)) continue;
    const Point64 shift = parent == kNone ? origin : unturned(world[parent], origin);
    const auto subtract = [&](float* numbers) {
      vec3f moved;
      std::memcpy(&moved, numbers, sizeof moved);
      moved = {static_cast<float>(moved.x - shift[0]), static_cast<float>(moved.y - shift[1]),
               static_cast<float>(moved.z - shift[2])};
      std::memcpy(numbers, &moved, sizeof moved);
    };
    subtract(translationOf(document.nodes[index]));
    for (Clip& clip : document.clips) {
      for (Track& track : clip.tracks) {
        if (track.node != index || track.target != TrackTarget::Translation) continue;
        const size_t stride = track.interpolation == Interpolation::Cubic ? 9 : 3;
        for (size_t at = stride == 9 ? 3 : 0; at < track.values.size(); at += stride) subtract(&track.values[at]);
      }
    }
  }
  return origin;
}

void addRoot(Document& document, const g3::Transform& worldFromRoots) {
  if (worldFromRoots.matrix() == mat4f::identity()) return;
  // Scenes may share roots, and a node has one parent: roots that are in the same scenes get the same new one.
  std::map<int, std::vector<size_t>> scenesOfRoot;
  for (size_t i = 0; i < document.scenes.size(); ++i) {
    for (const int root : document.scenes[i].roots) scenesOfRoot[root].push_back(i);
    document.scenes[i].roots.clear();
  }
  std::map<std::vector<size_t>, int> holders;
  for (const auto& [root, scenes] : scenesOfRoot) {
    const auto [holder, isNew] = holders.try_emplace(scenes, static_cast<int>(document.nodes.size()));
    if (isNew) {
      document.nodes.push_back({.transform = worldFromRoots});
      for (const size_t scene : scenes) document.scenes[scene].roots.push_back(holder->second);
    }
    document.nodes[holder->second].children.push_back(root);
  }
}

}  // namespace meshkiln
