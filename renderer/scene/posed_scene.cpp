#include "renderer/scene/posed_scene.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "renderer/scene/clusters.hpp"

namespace meshkiln::render {
namespace {

constexpr size_t kSkinChunk = 4096;

size_t paddedCount(const Geometry& geometry) {
  return (geometry.positions.size() + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
}

std::span<const float> morphWeightsOf(const DrawList& list, const Draw& draw) {
  return std::span(list.morphWeights)
      .subspan(draw.morphWeights.first, std::min<size_t>(draw.morphWeights.count, draw.geometry->morphs.size()));
}

/// What posing does to one draw.
struct Deformation {
  bool morphed, skinned, jointColors;

  Deformation(const DrawList& list, const Draw& draw)
      : morphed(std::ranges::any_of(morphWeightsOf(list, draw), [](float weight) { return weight != 0; })),
        skinned(draw.joints.count > 0 && draw.geometry->influencesPerVertex > 0),
        jointColors(shadingModes()[draw.style.mode].jointColors) {}

  size_t movedArrays(const Geometry& geometry) const {
    return morphed || skinned ? (geometry.tangents.empty() ? 2 : 3) : 0;
  }
  size_t arrays(const Geometry& geometry) const { return movedArrays(geometry) + (jointColors && skinned ? 1 : 0); }
};

void addOffsets(const MorphOffsets& morph, const std::vector<g3::vec3f>& offsets, float weight, g3::vec4f* values) {
  if (values == nullptr) return;
  for (size_t i = 0; i < offsets.size(); ++i) {
    g3::vec4f& value = values[morph.vertices[i]];
    value = value + g3::vec4f{offsets[i].x, offsets[i].y, offsets[i].z, 0} * weight;
  }
}

void morphVertices(const Geometry& geometry, std::span<const float> weights, SkinnedArrays<g3::vec4f> to) {
  std::ranges::copy(geometry.positions, to.positions);
  std::ranges::copy(geometry.normals, to.normals);
  std::ranges::copy(geometry.tangents, to.tangents);
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    const MorphOffsets& morph = geometry.morphs[i];
    addOffsets(morph, morph.positions, weights[i], to.positions);
    addOffsets(morph, morph.normals, weights[i], to.normals);
    addOffsets(morph, morph.tangents, weights[i], to.tangents);
    for (size_t entry = 0; entry < morph.uvs.size(); ++entry) {
      to.positions[morph.vertices[entry]].w += morph.uvs[entry].x * weights[i];
      to.normals[morph.vertices[entry]].w += morph.uvs[entry].y * weights[i];
    }
  }
}

/// Steps of the golden ratio round the colour wheel keep neighbouring joints apart.
g3::vec4f hueOfJoint(uint32_t joint) {
  const float sixths = static_cast<float>(joint * 40503 % 65536) * (6.0f / 65536);
  const auto channel = [&](float peak) {
    const float distance = std::fabs(sixths - peak);
    return 0.15f + 0.85f * std::clamp(2 - std::min(distance, 6 - distance), 0.0f, 1.0f);
  };
  return {channel(0), channel(2), channel(4), 1};
}

void colorByJoints(const Geometry& geometry, g3::vec4f* colors) {
  const auto perVertex = static_cast<size_t>(geometry.influencesPerVertex);
  for (size_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
    colors[vertex] = {};
    for (const Influence& influence : std::span(geometry.influences).subspan(vertex * perVertex, perVertex))
      colors[vertex] = colors[vertex] + hueOfJoint(influence.joint) * influence.weight;
  }
}

PosedDraw poseDraw(const DrawList& list, const Draw& draw, PoseDetail detail, g3::vec4f* memory, Cluster* clusters) {
  const Geometry& geometry = *draw.geometry;
  const auto dataOf = [](const Buffer<g3::vec4f>& array) { return array.empty() ? nullptr : array.data(); };
  const Deformation deformation(list, draw);
  PosedDraw posed{&draw,
                  geometry.positions.data(),
                  dataOf(geometry.normals),
                  dataOf(geometry.tangents),
                  deformation.jointColors ? nullptr : dataOf(geometry.colors),
                  geometry.bounds,
                  (g3::determinant(draw.worldFromLocal) < 0) != draw.reversed,
                  geometry.clusters.empty() ? nullptr : geometry.clusters.data()};
  if (deformation.arrays(geometry) == 0) return posed;

  const size_t stride = paddedCount(geometry), count = geometry.positions.size();
  const SkinnedArrays<g3::vec4f> to{memory, memory + stride, posed.tangents != nullptr ? memory + 2 * stride : nullptr};
  SkinnedArrays<const g3::vec4f> from{posed.positions, posed.normals, posed.tangents};
  if (deformation.morphed) {
    morphVertices(geometry, morphWeightsOf(list, draw), to);
    from = {to.positions, to.normals, to.tangents};
  }
  if (deformation.skinned) {
    tbb::parallel_for(size_t{0}, count, kSkinChunk, [&](size_t first) {
      skinVertices(geometry, &list.jointMatrices[draw.joints.first], from,
                   detail == PoseDetail::All ? to : SkinnedArrays<g3::vec4f>{to.positions}, first,
                   std::min(kSkinChunk, count - first));
    });
  }
  if (deformation.skinned && deformation.jointColors) {
    g3::vec4f* colors = memory + deformation.movedArrays(geometry) * stride;
    colorByJoints(geometry, colors);
    posed.colors = colors;
  }
  posed.positions = to.positions;
  posed.normals = to.normals;
  posed.tangents = to.tangents;
  posed.bounds = {};
  if (posed.clusters != nullptr && detail == PoseDetail::All) {
    posed.bounds = measureClusters(geometry, to.positions, clusters);
    posed.clusters = clusters;
  }
  return posed;
}

}  // namespace

void PosedScene::pose(const DrawList& list, PoseDetail detail) {
  std::vector<size_t> starts{0}, firstClusters{0};
  for (const Draw& draw : list.draws) {
    const size_t arrays = Deformation(list, draw).arrays(*draw.geometry);
    starts.push_back(starts.back() + arrays * paddedCount(*draw.geometry));
    firstClusters.push_back(firstClusters.back() + (arrays > 0 ? draw.geometry->clusters.size() : 0));
  }
  vertices_.resize(starts.back());
  clusters_.resize(firstClusters.back());
  draws_.resize(list.draws.size());
  tbb::parallel_for(size_t{0}, draws_.size(), [&](size_t i) {
    draws_[i] =
        poseDraw(list, list.draws[i], detail, vertices_.data() + starts[i], clusters_.data() + firstClusters[i]);
  });
}

std::vector<float> PosedScene::extents(std::span<const g3::vec3f> directions) const {
  std::vector<float> extents(directions.size(), -Box::kHuge);
  for (const PosedDraw& draw : draws_) {
    const g3::mat4f& matrix = draw.source->worldFromLocal;
    for (size_t i = 0; i < directions.size(); ++i) {
      const g3::vec3f local{g3::dot(matrix.column(0), directions[i]), g3::dot(matrix.column(1), directions[i]),
                            g3::dot(matrix.column(2), directions[i])};
      const float offset = g3::dot(matrix.column(3), directions[i]);
      const g3::vec3f farthestCorner =
          draw.bounds.corner((local.x > 0 ? 1 : 0) | (local.y > 0 ? 2 : 0) | (local.z > 0 ? 4 : 0));
      if (!draw.bounds.empty() && g3::dot(farthestCorner, local) + offset <= extents[i]) continue;
      extents[i] =
          std::max(extents[i], extentAlong({draw.positions, draw.source->geometry->positions.size()}, local) + offset);
    }
  }
  return extents;
}

Box PosedScene::bounds() const {
  constexpr g3::vec3f kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  const std::vector<float> along = extents(kAxes);
  return {{-along[3], -along[4], -along[5]}, {along[0], along[1], along[2]}};
}

std::vector<float> extentsOf(const DrawList& list, std::span<const g3::vec3f> directions) {
  PosedScene scene;
  scene.pose(list, PoseDetail::Positions);
  return scene.extents(directions);
}

Box boundsOf(const DrawList& list) {
  PosedScene scene;
  scene.pose(list, PoseDetail::Positions);
  return scene.bounds();
}

}  // namespace meshkiln::render
