// Draws sweeps of a posed scene: plans each, bins its triangles and runs its tiles in parallel.
#pragma once

#include "renderer/frame/sweep.hpp"
#include "renderer/light/uniforms.hpp"
#include "renderer/raster/tile.hpp"

namespace meshkiln::render {

/// Keeps its memory from sweep to sweep.
class Painter {
 public:
  /// Fills the planes of `film`, which have the viewport's size. Tiles outside `wanted` get only the background.
  FrameStats paint(const SweepPlan& plan, const FrameUniforms& frame, const Film& film,
                   PixelRect wanted = {0, 0, kMaxFrameSide, kMaxFrameSide});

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
