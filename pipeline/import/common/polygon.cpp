#include "pipeline/import/common/polygon.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

/// Bounds the time that a tangled polygon can take; what is left of it then becomes a fan.
constexpr size_t kTestsPerCorner = 20'000;

/// Cuts off ears until `ring` is a triangle, or has none.
void clipEars(std::vector<uint32_t>& ring, std::span<const vec3f> positions, vec3f normal,
              std::vector<uint32_t>& triangles) {
  const auto turn = [&](vec3f a, vec3f b, vec3f c) { return dot(cross(b - a, c - a), normal); };
  size_t tests = ring.size() * kTestsPerCorner;
  for (size_t at = 1, misses = 0; ring.size() > 3 && misses < ring.size() && tests > ring.size(); at %= ring.size()) {
    const uint32_t before = ring[(at + ring.size() - 1) % ring.size()], after = ring[(at + 1) % ring.size()];
    const vec3f a = positions[before], b = positions[ring[at]], c = positions[after];
    const auto liesInside = [&](uint32_t corner) {
      const vec3f p = positions[corner];
      return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !(p == a || p == b || p == c);
    };
    tests -= ring.size();
    if (turn(a, b, c) > 0 && std::ranges::none_of(ring, liesInside)) {
      triangles.insert(triangles.end(), {before, ring[at], after});
      ring.erase(ring.begin() + static_cast<ptrdiff_t>(at));
      misses = 0;
    } else {
      ++at;
      ++misses;
    }
  }
}

}  // namespace

void triangulate(std::span<const uint32_t> corners, std::span<const vec3f> positions,
                 std::vector<uint32_t>& triangles) {
  const auto fanArea = [&](size_t i) {
    return cross(positions[corners[i - 1]] - positions[corners[0]], positions[corners[i]] - positions[corners[0]]);
  };
  std::vector<uint32_t> ring;
  if (corners.size() > 3) {
    vec3f normal{};
    for (size_t i = 2; i < corners.size(); ++i) normal += fanArea(i);
    bool fanFolds = false;
    for (size_t i = 2; i < corners.size(); ++i) fanFolds |= dot(fanArea(i), normal) < 0;
    if (fanFolds) {
      ring.assign(corners.begin(), corners.end());
      clipEars(ring, positions, normalize(normal), triangles);
      corners = ring;
    }
  }
  for (size_t i = 2; i < corners.size(); ++i)
    triangles.insert(triangles.end(), {corners[0], corners[i - 1], corners[i]});
}

}  // namespace meshkiln
