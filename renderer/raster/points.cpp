#include "renderer/raster/points.hpp"

#include <tbb/parallel_for.h>

#include <atomic>
#include <bit>

namespace meshkiln::render {

namespace {

/// A square this wide reaches every sample of the pixel that its middle lies in.
constexpr float kLeastPointSide = 2;
/// Of the frame's height: a sparse cloud is better seen as dots than as tiles.
constexpr float kLargestPointShare = 1.0f / 24;

struct ProjectedPoint {
  float x, y;  ///< Pixels from the frame's top left corner.
  float depth;
  float inverseW;  ///< 0 for a point that is not in front of the near plane.
};

class PointProjector {
 public:
  PointProjector(const SweepDraw& draw, const Viewport& viewport)
      : clipFromLocal_(viewport.clipFromView() * draw.viewFromLocal),
        positions_(draw.positions),
        centre_{static_cast<float>(viewport.width) / 2, static_cast<float>(viewport.height) / 2} {}

  ProjectedPoint operator()(size_t index) const {
    const g3::vec4f& p = positions_[index];
    const float(&m)[16] = clipFromLocal_.m;
    const auto row = [&](int i) { return (p.x * m[i] + p.y * m[4 + i]) + (p.z * m[8 + i] + m[12 + i]); };
    const float z = row(2), w = row(3);
    if (!(z <= w && z >= 0 && w > 0)) return {};
    const float inverseW = 1 / w, toPixels = inverseW / kSubpixels;
    return {row(0) * toPixels + centre_.x, row(1) * toPixels + centre_.y, z * inverseW, inverseW};
  }

 private:
  g3::mat4f clipFromLocal_;
  const g3::vec4f* positions_;
  g3::vec2f centre_;
};

}  // namespace

void setUpPoints(const SweepDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out) {
  const PointProjector project(draw, viewport);
  const auto width = static_cast<float>(viewport.width), height = static_cast<float>(viewport.height);
  const float sideAtOneMetre =
      draw.source->geometry->pointSpacing * g3::length(draw.viewFromLocal.column(0)) * viewport.scaleY;
  const float largest = std::max(kLargestPointShare * height, kLeastPointSide);
  for (uint32_t i = range.first; i < range.first + range.count; ++i) {
    const uint32_t index = draw.points.empty() ? i : draw.points[i];
    const ProjectedPoint point = project(index);
    const float half = (draw.pointSide > 0 ? std::min(draw.pointSide, height)
                                           : std::clamp(sideAtOneMetre * point.inverseW, kLeastPointSide, largest)) /
                       2;
    if (!(point.inverseW > 0 && point.x + half > 0 && point.x - half < width && point.y + half > 0 &&
          point.y - half < height))
      continue;
    const auto snap = [](float pixels, float size) {
      return static_cast<int32_t>(std::lrintf(std::clamp(pixels, 0.0f, size) * kSubpixels));
    };
    const int32_t left = snap(point.x - half, width), right = snap(point.x + half, width),
                  top = snap(point.y - half, height), bottom = snap(point.y + half, height);
    ScreenTriangle triangle{{left, right, right},
                            {top, top, bottom},
                            draw.source->style.onTop ? 1 : point.depth,
                            0,
                            0,
                            range.draw,
                            0,
                            0,
                            index};
    if (left == right || top == bottom || !findTiles(triangle, viewport)) continue;
    out.push_back(triangle);
    triangle.x[2] = left;
    triangle.y[1] = bottom;
    out.push_back(triangle);
  }
}

void thinPoints(const SweepDraw& draw, const Viewport& viewport, Buffer<uint64_t>& nearest, Buffer<uint32_t>& points) {
  constexpr size_t kPointsInTask = 1 << 16;
  const PointProjector project(draw, viewport);
  const size_t count = draw.source->geometry->positions.size();
  // A border of one pixel takes the points that reach in from just outside.
  const int across = viewport.width + 2, down = viewport.height + 2;
  nearest.assign(static_cast<size_t>(across) * down, 0);
  tbb::parallel_for(size_t{0}, count, kPointsInTask, [&](size_t first) {
    for (size_t index = first; index < std::min(first + kPointsInTask, count); ++index) {
      const ProjectedPoint point = project(index);
      const float x = point.x + 1, y = point.y + 1;
      if (!(point.inverseW > 0 && x >= 0 && x < static_cast<float>(across) && y >= 0 && y < static_cast<float>(down)))
        continue;
      // The largest key wins whichever thread comes first.
      const uint64_t key = uint64_t{std::bit_cast<uint32_t>(point.depth + 0.0f)} << 32 | (index + 1);
      const std::atomic_ref<uint64_t> cell(nearest[static_cast<size_t>(y) * across + static_cast<size_t>(x)]);
      for (uint64_t held = cell.load(std::memory_order_relaxed); held < key;)
        if (cell.compare_exchange_weak(held, key, std::memory_order_relaxed)) break;
    }
  });
  points.clear();
  for (const uint64_t key : nearest)
    if (key != 0) points.push_back(static_cast<uint32_t>(key) - 1);
  if (points.empty()) points.push_back(0);
}

}  // namespace meshkiln::render
