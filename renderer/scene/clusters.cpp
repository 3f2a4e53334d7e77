#include "renderer/scene/clusters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "renderer/simd/width.hpp"

namespace meshkiln::render {

namespace {

/// Puts two zeros before each of ten bits.
uint32_t spreadBits(uint32_t bits) {
  bits = (bits | bits << 16) & 0x030000FF;
  bits = (bits | bits << 8) & 0x0300F00F;
  bits = (bits | bits << 4) & 0x030C30C3;
  return (bits | bits << 2) & 0x09249249;
}

/// A square patch of a cluster's triangles is four of them wide.
bool isScattered(std::span<const Cluster> clusters) {
  constexpr float kWidest = 6;  // In triangles.
  const auto longest = [](const g3::vec4f& size) { return std::max({size.x, size.y, size.z}); };
  const auto wide = std::ranges::count_if(clusters, [&](const Cluster& cluster) {
    return longest(cluster.high - cluster.low) > kWidest * longest(cluster.largest);
  });
  return 4 * static_cast<size_t>(wide) > clusters.size();
}

}  // namespace

void gatherClusters(Geometry& geometry) {
  constexpr size_t kFewest = 32, kDigits = 1024;
  const g3::vec3f size = geometry.bounds.high - geometry.bounds.low;
  if (geometry.clusters.size() < kFewest || !geometry.bounds.hasExtent() || !isScattered(geometry.clusters)) return;
  const size_t count = geometry.triangleCount();
  // Enough bits along each axis that a surface has about a triangle in a cell, in as few digits as hold them.
  const int digits = count <= 1 << 15 ? 2 : 3;
  const auto cells = static_cast<float>(digits == 2 ? 1 << 6 : 1 << 10);
  const float toCells = cells / (3 * std::max({size.x, size.y, size.z}));
  const Four origin{3 * geometry.bounds.low.x, 3 * geometry.bounds.low.y, 3 * geometry.bounds.low.z, 0};
  Buffer<uint64_t> keys(count), sorted(count);  // Morton's code of the centroid, then the triangle.
  for (size_t i = 0; i < count; ++i) {
    const auto corner = [&](size_t at) {
      return std::bit_cast<Four>(geometry.positions[geometry.indices[3 * i + at]]);
    };
    Four place = (corner(0) + corner(1) + corner(2) - origin) * toCells;
    place = place > 0 ? place : Four{};
    place = place < cells - 1 ? place : Four{} + (cells - 1);
    const auto cell = [&](int axis) { return spreadBits(static_cast<uint32_t>(place[axis])) << axis; };
    keys[i] = uint64_t{cell(0) | cell(1) | cell(2)} << 32 | i;
  }
  for (int shift = 32; shift < 32 + 10 * digits; shift += 10) {
    std::array<uint32_t, kDigits> starts{};
    for (const uint64_t key : keys) ++starts[(key >> shift) % kDigits];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0u);
    for (const uint64_t key : keys) sorted[starts[(key >> shift) % kDigits]++] = key;
    keys.swap(sorted);
  }
  sorted = Buffer<uint64_t>();
  Buffer<uint32_t> indices(3 * count);
  for (size_t i = 0; i < count; ++i) std::copy_n(&geometry.indices[3 * (keys[i] & UINT32_MAX)], 3, &indices[3 * i]);
  geometry.indices = std::move(indices);
  measureClusters(geometry, geometry.positions.data(), geometry.clusters.data());
}

Box measureClusters(const Geometry& geometry, const g3::vec4f* positions, Cluster* clusters) {
  // Both give `held` if either is not a number.
  const auto least = [](Four value, Four held) { return value < held ? value : held; };
  const auto most = [](Four value, Four held) { return value > held ? value : held; };
  const auto corner = [&](size_t index) { return std::bit_cast<Four>(positions[geometry.indices[index]]); };
  const size_t end = 3 * geometry.triangleCount();
  Box bounds;
  for (size_t first = 0; first < end; first += 3 * Cluster::kTriangles) {
    Four low = Four{} + Box::kHuge, high = -low, largest{};
    for (size_t at = first; at < std::min<size_t>(first + 3 * Cluster::kTriangles, end); at += 3) {
      const Four a = corner(at), b = corner(at + 1), c = corner(at + 2), from = least(a, least(b, c)),
                 to = most(a, most(b, c));
      low = least(from, low);
      high = most(to, high);
      largest = most(to - from, largest);
    }
    *clusters++ = {std::bit_cast<g3::vec4f>(low), std::bit_cast<g3::vec4f>(high), std::bit_cast<g3::vec4f>(largest)};
    bounds.add(Box{{low[0], low[1], low[2]}, {high[0], high[1], high[2]}});
  }
  return bounds;
}

}  // namespace meshkiln::render
