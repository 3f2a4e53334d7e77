// Draws sweeps of a posed scene: plans each, bins its triangles and runs its tiles in parallel.
#pragma once

#include "renderer/frame/sweep.hpp"
#include "renderer/light/uniforms.hpp"
#include "renderer/raster/tile.hpp"

namespace meshkiln::render {

inline constexpr PixelRect kWholeFrame{0, 0, kMaxFrameSide, kMaxFrameSide};

/// A picture that lies between a sweep's colours and the background: premultiplied, in rows of whole tiles. Each plane
/// goes with the film's plane of its kind.
struct Underlay {
  Plane<PackedColor> colors;
  Plane<g3::vec4f> light;
};

/// Keeps its memory from sweep to sweep.
class Painter {
 public:
  /// Fills the planes of `film`, which have the viewport's size. Tiles outside `wanted` get only the background.
  FrameStats paint(const SweepPlan& plan, const FrameUniforms& frame, const Film& film, PixelRect wanted = kWholeFrame,
                   const Underlay* underlay = nullptr);

  /// Calls take(depths, x, y) from any thread for each tile of a viewport with one sample. `depths` are the tile's, row
  /// by row, or null if it has no triangle.
  FrameStats paintDepths(const SweepPlan& plan, const FrameUniforms& frame,
                         const std::function<void(const float* depths, int x, int y)>& take);

 private:
  FrameStats forEachTile(const SweepPlan& plan, const FrameUniforms& frame, const std::function<void()>& planned,
                         const std::function<void(TileJob job, FrameStats& stats)>& visit);

  Sweep sweep_;
  Bins bins_;
};

}  // namespace meshkiln::render
