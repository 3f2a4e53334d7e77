#include "renderer/raster/tile.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/raster/tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/raster/tile_rasterizer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <int kSamples>
void shadeSamples(const TileJob& job, TileOutput output, TileMemory& memory, FrameStats& stats) {
  TileRasterizer<kSamples> rasterizer(job, output, memory, stats);
  rasterizer.findVisible();
  if (output != TileOutput::Depths) rasterizer.shade(output);
}

void drawTile(const TileJob& job, TileOutput output, TileMemory& memory, FrameStats& stats) {
  assert(!job.runs.empty());
  const double shadingBefore = stats.shadingMs;
  const ScopedTimer timer(stats.rasterMs);
  const bool centres = job.viewport.samples == 1 || output == TileOutput::Surfaces;
  (centres ? shadeSamples<1> : shadeSamples<4>)(job, output, memory, stats);
  stats.rasterMs -= stats.shadingMs - shadingBefore;
  if (output != TileOutput::Depths) return;
  for (uint32_t block = 0; block < kTileBlocks; ++block)
    for (int y = 0; y < kBlockHeight; ++y)
      std::memcpy(&memory.depthRows[(blockY(block) + y) * kTileSide + blockX(block)],
                  memory.depths + block * kLanes + y * kBlockWidth, sizeof(float) * kBlockWidth);
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(drawTile);

void drawTile(const TileJob& job, TileOutput output, TileMemory& memory, FrameStats& stats) {
  HWY_DYNAMIC_DISPATCH(drawTile)(job, output, memory, stats);
}

}  // namespace meshkiln::render
#endif
