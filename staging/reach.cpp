#include "staging/reach.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>
#include <numbers>

namespace meshkiln {
namespace {

/// Whether every triangle, or every line and point, of the draw collapses.
bool isScaledToNothing(const render::Draw& draw) {
  const g3::vec3f x = draw.worldFromLocal.column(0), y = draw.worldFromLocal.column(1),
                  z = draw.worldFromLocal.column(2), zero{0, 0, 0};
  const int collapsedAxes = (x == zero) + (y == zero) + (z == zero);
  const render::Geometry& geometry = *draw.geometry;
  if (geometry.shape != render::Shape::Triangles) return collapsedAxes == 3;
  return collapsedAxes >= 2 || (geometry.bounds.radius() == 0 && geometry.morphs.empty() && draw.joints.count == 0);
}

std::vector<float> extentsAt(const Stage& stage, double seconds, std::span<const g3::vec3f> directions,
                             bool framesAll) {
  Outline outline = framesAll ? stage.Stage::outlineAt(seconds) : stage.outlineAt(seconds);
  std::erase_if(outline.list.draws, isScaledToNothing);
  std::vector<float> extents = render::extentsOf(outline.list, directions);
  for (const g3::vec3f point : outline.points)
    for (size_t i = 0; i < directions.size(); ++i) extents[i] = std::max(extents[i], g3::dot(point, directions[i]));
  return extents;
}

}  // namespace

g3::vec2f cosineAndSine(double turns) {
  const auto snap = [](double value) { return static_cast<float>(std::fabs(value) < 1e-12 ? 0 : value); };
  return {snap(std::cos(2 * std::numbers::pi * turns)), snap(std::sin(2 * std::numbers::pi * turns))};
}

g3::mat4f turnAboutY(double turns) {
  const auto [cosine, sine] = cosineAndSine(turns);
  return g3::mat4f::fromColumns({cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}, {0, 0, 0});
}

Reach measureReach(std::span<const Take> takes, std::span<const g3::vec3f> directions, bool framesAll) {
  Reach reach;
  std::mutex mutex;
  for (const Take& take : takes) {
    tbb::parallel_for(size_t{0}, take.moments.size(), [&](size_t i) {
      const Moment& moment = take.moments[i];
      const bool moved = i == 0 || moment.seconds != take.moments[i - 1].seconds;
      std::vector<g3::vec3f> turned;
      for (const g3::vec3f direction : directions) turned.push_back(turnAboutY(moment.turn).transformDir(direction));
      if (moved) turned.insert(turned.end(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}});
      if (turned.empty()) return;
      const std::vector<float> extents = extentsAt(*take.stage, moment.seconds, turned, framesAll);

      const std::scoped_lock lock(mutex);
      if (moved) {
        const auto axes = std::span(extents).last(6);
        reach.box.add({{-axes[3], -axes[4], -axes[5]}, {axes[0], axes[1], axes[2]}});
      }
      std::vector<float>& along = reach.alongByTurn[moment.turn];
      along.resize(directions.size(), -render::Box::kHuge);
      for (size_t k = 0; k < along.size(); ++k) along[k] = std::max(along[k], extents[k]);
    });
  }
  return reach;
}

}  // namespace meshkiln
