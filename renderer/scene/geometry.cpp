#include "meshkiln/renderer/geometry.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <numeric>
#include <random>
#include <span>

#include "renderer/scene/clusters.hpp"

namespace meshkiln::render {
namespace {

template <class Value>
void pickVertices(Buffer<Value>& values, std::span<const uint32_t> sources, size_t perVertex = 1) {
  if (values.empty()) return;
  Buffer<Value> picked(sources.size() * perVertex);
  for (size_t i = 0; i < sources.size(); ++i)
    std::copy_n(&values[sources[i] * perVertex], perVertex, &picked[i * perVertex]);
  values = std::move(picked);
}

MorphOffsets pickOffsets(const MorphOffsets& morph, std::span<const uint32_t> sources) {
  MorphOffsets picked;
  for (uint32_t vertex = 0; vertex < sources.size(); ++vertex) {
    const auto found = std::ranges::lower_bound(morph.vertices, sources[vertex]);
    if (found == morph.vertices.end() || *found != sources[vertex]) continue;
    picked.vertices.push_back(vertex);
    for (auto array : {&MorphOffsets::positions, &MorphOffsets::normals, &MorphOffsets::tangents})
      if (!(morph.*array).empty()) (picked.*array).push_back((morph.*array)[found - morph.vertices.begin()]);
    if (!morph.uvs.empty()) picked.uvs.push_back(morph.uvs[found - morph.vertices.begin()]);
  }
  return picked;
}

/// Makes vertex i a copy of the vertex that was sources[i].
void rearrangeVertices(Geometry& geometry, std::span<const uint32_t> sources) {
  for (auto* values :
       {&geometry.positions, &geometry.normals, &geometry.tangents, &geometry.colors, &geometry.secondUvs})
    pickVertices(*values, sources);
  pickVertices(geometry.influences, sources, static_cast<size_t>(geometry.influencesPerVertex));
  pickVertices(geometry.skinBlends, sources);
  pickVertices(geometry.pointColors, sources);
  pickVertices(geometry.edgeScales, sources);
  for (MorphOffsets& morph : geometry.morphs) morph = pickOffsets(morph, sources);
}

void dropUnusedVertices(Geometry& geometry) {
  std::vector<uint32_t> renumbered(geometry.positions.size()), sources;
  for (const uint32_t index : geometry.indices) renumbered[index] = 1;
  if (std::ranges::find(renumbered, 0u) == renumbered.end()) return;
  for (uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
    if (renumbered[vertex] == 0) continue;
    renumbered[vertex] = static_cast<uint32_t>(sources.size());
    sources.push_back(vertex);
  }
  for (uint32_t& index : geometry.indices) index = renumbered[index];
  rearrangeVertices(geometry, sources);
}

/// Two copies of a line's start and two of its end.
void expandToQuads(Geometry& geometry) {
  std::vector<uint32_t> sources;
  Buffer<uint32_t> triangles;
  for (size_t i = 0; i + 2 <= geometry.indices.size(); i += 2) {
    const auto first = static_cast<uint32_t>(sources.size());
    const uint32_t start = geometry.indices[i], end = geometry.indices[i + 1];
    sources.insert(sources.end(), {start, start, end, end});
    triangles.insert(triangles.end(), {first, first + 2, first + 1, first + 1, first + 2, first + 3});
  }
  geometry.indices = std::move(triangles);
  rearrangeVertices(geometry, sources);
}

/// In a closed surface each edge is also run backwards, so an antisymmetric hash of its ends cancels out.
bool isClosed(const Geometry& geometry) {
  std::vector<uint64_t> hashes;
  hashes.reserve(geometry.positions.size());
  for (const g3::vec4f& position : geometry.positions) {
    uint64_t hash = 0;
    for (const float coordinate : {position.x, position.y, position.z}) {
      hash = (hash + std::bit_cast<uint32_t>(coordinate + 0.0f)) * 0x9E3779B97F4A7C15;  // The sum turns -0 into 0.
      hash ^= hash >> 29;
    }
    hashes.push_back(hash);
  }
  uint64_t sum = 0;
  for (size_t i = 0; i < geometry.indices.size(); i += 3) {
    const uint64_t a = hashes[geometry.indices[i]], b = hashes[geometry.indices[i + 1]],
                   c = hashes[geometry.indices[i + 2]];
    sum += std::rotl(a, 32) * (b - c) + std::rotl(b, 32) * (c - a) + std::rotl(c, 32) * (a - b);
  }
  return sum == 0;
}

/// From the distance of some points to their eighth neighbours in a sample of the cloud, taking it to be a surface.
/// Squares of that side leave less than 1% open even where points fall at random.
float closingSpacing(std::span<const g3::vec4f> points) {
  constexpr size_t kFewest = 256, kSampled = 1 << 15, kProbes = 63, kNeighbour = 8;
  if (points.size() < kFewest) return 0;
  std::vector<g3::vec3f> sample;
  const size_t count = std::min(points.size(), kSampled);
  std::minstd_rand jitter;  // A fixed stride would pick lines out of a grid.
  for (size_t i = 0; i < count; ++i) {
    const g3::vec4f& point = points[i * points.size() / count + jitter() % (points.size() / count)];
    sample.push_back({point.x, point.y, point.z});
  }
  std::vector<float> reaches;
  for (size_t probe = 0; probe < kProbes; ++probe) {
    const g3::vec3f centre = sample[(2 * probe + 1) * count / (2 * kProbes)];
    std::array<float, kNeighbour> nearest;
    nearest.fill(Box::kHuge);
    for (const g3::vec3f other : sample) {
      float distance2 = g3::dot(other - centre, other - centre);
      if (!(distance2 > 0 && distance2 < nearest.back())) continue;
      for (float& held : nearest)
        if (distance2 < held) std::swap(distance2, held);
    }
    reaches.push_back(nearest.back());
  }
  std::ranges::sort(reaches);
  const float spacing =
      1.7f * std::sqrt(reaches[kProbes * 2 / 3] * static_cast<float>(count) / static_cast<float>(points.size()));
  return std::isfinite(spacing) ? spacing : 0;
}

}  // namespace

void finishGeometry(Geometry& geometry) {
  assert(std::ranges::all_of(geometry.indices, [&](uint32_t index) { return index < geometry.positions.size(); }));
  assert(geometry.influences.size() == geometry.positions.size() * static_cast<size_t>(geometry.influencesPerVertex));
  const bool points = geometry.shape == Shape::Points;
  if (!points || geometry.hasNormals || !geometry.morphs.empty() || !geometry.influences.empty())
    geometry.normals.resize(geometry.positions.size(), g3::vec4f{});
  if (geometry.shape == Shape::Lines)
    expandToQuads(geometry);
  else if (!points || !geometry.indices.empty())
    dropUnusedVertices(geometry);
  if (points) {
    geometry.indices = Buffer<uint32_t>();
    geometry.pointSpacing = closingSpacing(geometry.positions);
  }
  static std::atomic<uint64_t> finished = 0;
  geometry.serial = ++finished;
  geometry.closed = !points && isClosed(geometry);
  geometry.clusters.resize(clusterCount(geometry));
  geometry.bounds = {};
  if (geometry.shape == Shape::Triangles)
    geometry.bounds = measureClusters(geometry, geometry.positions.data(), geometry.clusters.data());
  else
    for (const g3::vec4f& position : geometry.positions)
      geometry.bounds.add(g3::vec3f{position.x, position.y, position.z});
  gatherClusters(geometry);
  geometry.translucentColors =
      std::ranges::any_of(geometry.colors, [](const g3::vec4f& color) { return color.w < 1; }) ||
      std::ranges::any_of(geometry.pointColors, [](Rgba8 color) { return color.a < 255; });
}

}  // namespace meshkiln::render
