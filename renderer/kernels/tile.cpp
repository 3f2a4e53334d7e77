#include "renderer/frame/tile.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/kernels/tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// clang-format off
#include "renderer/kernels/lanes-inl.hpp"
#include "renderer/kernels/packed_color-inl.hpp"
#include "renderer/kernels/coverage-inl.hpp"
#include "renderer/kernels/visibility-inl.hpp"
#include "renderer/kernels/tile_rasterizer-inl.hpp"
#include "renderer/kernels/resolve-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <int kSamples>
void colorTile(const TileJob& job, TileMemory& memory, FrameStats& stats) {
  const ScopedTimer timer(stats.rasterMs);
  TileRasterizer<kSamples> rasterizer(job, memory, stats);
  rasterizer.findVisible();
  rasterizer.shade();
}

void drawTile(const TileJob& job, TileMemory& memory, Image& image, FrameStats& stats) {
  if (!job.runs.empty()) {
    const double shadingBefore = stats.shadingMs;
    (job.frame.viewport.samples == 1 ? colorTile<1> : colorTile<4>)(job, memory, stats);
    stats.rasterMs -= stats.shadingMs - shadingBefore;
  }
  const ScopedTimer timer(stats.resolveMs);
  if (job.runs.empty() && streamBackground(job, image)) return;
  if (resolveTile(job, job.runs.empty() ? nullptr : memory.sums, image)) stats.anyVisible = true;
}

void drawShadowTile(const TileJob& job, TileMemory& memory, ShadowMap& map) {
  FrameStats unused;
  if (!job.runs.empty()) TileRasterizer<1>(job, memory, unused).findVisible();
  resolveMoments(job, job.runs.empty() ? nullptr : memory.depths, map);
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(drawTile);
HWY_EXPORT(drawShadowTile);

void drawTile(const TileJob& job, TileMemory& memory, Image& image, FrameStats& stats) {
  HWY_DYNAMIC_DISPATCH(drawTile)(job, memory, image, stats);
}

void drawShadowTile(const TileJob& job, TileMemory& memory, ShadowMap& map) {
  HWY_DYNAMIC_DISPATCH(drawShadowTile)(job, memory, map);
}

}  // namespace meshkiln::render
#endif
