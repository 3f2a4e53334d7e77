#include "renderer/film/edges.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace meshkiln::render {

namespace {

struct EdgeFinder {
  const Plane<float>& depths;
  const Plane<g3::vec3f>& normals;
  const Viewport& viewport;
  int reach;  ///< Half a line's width, in pixels.

  bool inside(int x, int y) const { return x >= 0 && y >= 0 && x < depths.width && y < depths.height; }

  /// Both sides of a crease are inked, and only the nearer side of a step, so that looks twice as far.
  bool crossesEdge(int x, int y, int stepX, int stepY) const {
    constexpr float kCreaseCosine = 0.883f;
    constexpr float kSteepest = 4;  // A step is this many times the slope before it, and as many pixels deep.
    const float depth = depths.at(x, y);
    const int nearX = x + stepX * reach, nearY = y + stepY * reach;
    if (inside(nearX, nearY) && depths.at(nearX, nearY) > 0 &&
        g3::dot(normals.at(x, y), normals.at(nearX, nearY)) < kCreaseCosine)
      return true;
    const auto rise = [&](int steps) {
      const int farX = x + steps * stepX * reach, farY = y + steps * stepY * reach;
      return !inside(farX, farY) ? 0 : depths.at(farX, farY) > 0 ? depths.at(farX, farY) - depth : Box::kHuge;
    };
    const float span = static_cast<float>(2 * reach) * (viewport.orthographic ? 1 : depth) / viewport.scaleY;
    return rise(2) == Box::kHuge || rise(2) > kSteepest * (std::min(std::fabs(rise(-2)), 8 * span) + span);
  }

  bool isEdge(int x, int y) const {
    return depths.at(x, y) > 0 &&
           (crossesEdge(x, y, 1, 0) || crossesEdge(x, y, -1, 0) || crossesEdge(x, y, 0, 1) || crossesEdge(x, y, 0, -1));
  }
};

}  // namespace

void inkEdges(const Plane<float>& depths, const Plane<g3::vec3f>& normals, const Viewport& viewport, int scale,
              std::span<Rgba8> colors) {
  constexpr int kRowsForEachPixel = 1600;  // Of a line's half width.
  constexpr float kInk = 24, kInkOpacity = 0.9f;
  const EdgeFinder finder{depths, normals, viewport, std::max(1, depths.height / kRowsForEachPixel)};
  const int width = depths.width / scale;
  tbb::parallel_for(0, depths.height / scale, [&](int y) {
    for (int x = 0; x < width; ++x) {
      int edges = 0;
      for (int i = 0; i < scale * scale; ++i)
        edges += finder.isEdge(x * scale + i % scale, y * scale + i / scale) ? 1 : 0;
      if (edges == 0) continue;
      Rgba8& color = colors[static_cast<size_t>(y) * width + x];
      const float ink = kInkOpacity * static_cast<float>(edges) / static_cast<float>(scale * scale);
      const float alpha = std::max(static_cast<float>(color.a) / 255, ink);
      for (size_t channel = 0; channel < 3; ++channel)
        color[channel] =
            static_cast<uint8_t>(std::lrintf(std::lerp(static_cast<float>(color[channel]), kInk, ink / alpha)));
      color.a = static_cast<uint8_t>(std::lrintf(255 * alpha));
    }
  });
}

}  // namespace meshkiln::render
