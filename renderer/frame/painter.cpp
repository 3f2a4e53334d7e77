#include "renderer/frame/painter.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cassert>

#include "renderer/film/resolve.hpp"
#include "renderer/material/shaders.hpp"
#include "renderer/scene/scoped_timer.hpp"

namespace meshkiln::render {
namespace {

/// A tile's task starts no other, so a thread never needs two.
TileMemory& tileMemory() {
  static thread_local const std::unique_ptr<TileMemory> memory(new TileMemory);
  return *memory;
}

FilmTile filmTileOf(const TileJob& job) { return {job.x, job.y, job.viewport.width, job.viewport.height}; }

/// The surroundings behind a tile, from one array of the shader's results. Empty unless they are the background.
template <class Value>
Buffer<Value> skyBehind(const TileJob& job, Value (Batch::*results)[Batch::kCapacity]) {
  Buffer<Value> sky(job.frame.background.environment ? kTilePixels : 0);
  Batch& batch = tileMemory().batch;
  for (int y = 0; y < filmTileOf(job).height() && !sky.empty(); ++y) {
    shadeSky(job.frame, job.x, job.y + y, batch);
    std::copy_n(batch.*results, kTileSide, &sky[y * kTileSide]);
  }
  return sky;
}

/// `sums` are of four samples.
void putOver(const Plane<PackedColor>& under, const FilmTile& tile, PackedColor* sums) {
  for (int pixel = 0; pixel < tile.height() * kTileSide; ++pixel) {
    const PackedColor color = under.at(tile.x + pixel % kTileSide, tile.y + pixel / kTileSide),
                      through = kFullSum - (sums[pixel] >> 48);
    for (int shift = 0; shift < 64; shift += 16)
      sums[pixel] += (color >> shift & 0xFFFF) * through / kColorOne << shift;
  }
}

void paintColors(const TileJob& job, const Underlay* underlay, std::span<Rgba8> plane, FrameStats& stats) {
  TileMemory& memory = tileMemory();
  if (!job.runs.empty()) drawTile(job, TileOutput::Colors, memory, stats);
  const ScopedTimer timer(stats.resolveMs, job.timeShading);
  if (underlay != nullptr) {
    if (job.runs.empty()) std::ranges::fill(memory.sums, 0);
    putOver(underlay->colors, filmTileOf(job), memory.sums);
  }
  const Buffer<PackedColor> sky = skyBehind(job, &Batch::colors);
  if (resolveTile(filmTileOf(job), job.runs.empty() && underlay == nullptr ? nullptr : memory.sums,
                  sky.empty() ? nullptr : sky.data(), job.frame.background, plane.data()))
    stats.anyVisible = true;
}

void paintLight(const TileJob& job, const Underlay* underlay, std::span<g3::vec4f> plane, FrameStats& stats) {
  TileMemory& memory = tileMemory();
  if (!job.runs.empty()) drawTile(job, TileOutput::Light, memory, stats);
  const ScopedTimer timer(stats.resolveMs, job.timeShading);
  const g3::vec4f* light = job.runs.empty() ? nullptr : memory.layers.light();
  Buffer<g3::vec4f> both(underlay != nullptr ? filmTileOf(job).height() * kTileSide : 0);
  for (int pixel = 0; pixel < std::ssize(both); ++pixel) {
    const g3::vec4f front = light != nullptr ? light[pixel] : g3::vec4f{};
    both[pixel] = front + underlay->light.at(job.x + pixel % kTileSide, job.y + pixel / kTileSide) * (1 - front.w);
  }
  const Buffer<g3::vec4f> sky = skyBehind(job, &Batch::light);
  if (resolveLinearTile(filmTileOf(job), both.empty() ? light : both.data(), sky.empty() ? nullptr : sky.data(),
                        job.frame.background, plane.data()))
    stats.anyVisible = true;
}

void paintSurfaces(const TileJob& job, const Film& film, FrameStats& stats) {
  clearGeometry(filmTileOf(job), film);
  if (job.runs.empty()) return;
  const size_t before = stats.fragments;
  drawTile(job, TileOutput::Surfaces, tileMemory(), stats);
  if (film.color.empty() && film.linear.empty() && stats.fragments > before) stats.anyVisible = true;
}

}  // namespace

FrameStats Painter::forEachTile(const SweepPlan& plan, const FrameUniforms& frame, const std::function<void()>& planned,
                                const std::function<void(TileJob job, FrameStats& stats)>& visit) {
  FrameStats total;
  const Viewport& viewport = frame.viewport;
  {
    const ScopedTimer timer(total.geometryMs);
    sweep_.plan(plan, viewport);
    if (planned) planned();
  }
  bins_.fill(sweep_.draws(), viewport, total);
  tbb::enumerable_thread_specific<FrameStats> stats;
  const int across = viewport.tilesAcross();
  tbb::parallel_for(0, viewport.tileCount(), [&](int tile) {
    visit({viewport, frame, sweep_.draws(), bins_.runsOf(tile), tile % across * kTileSide, tile / across * kTileSide,
           shadeAlphaTest, frame.settings->timeStages},
          stats.local());
  });
  for (const FrameStats& part : stats) total += part;
  return total;
}

FrameStats Painter::paint(const SweepPlan& plan, const FrameUniforms& given, const Film& film, PixelRect wanted,
                          const Underlay* underlay) {
  FrameUniforms frame = given;
  frame.film = &film;
  frame.viewport.withCentres = film.hasGeometry();
  FrameUniforms linear = frame;
  linear.linear = true;
  std::vector<SweepDraw> surfaces;
  const auto planSurfaces = [&] {
    if (frame.viewport.withCentres) surfaces = sweep_.surfaces();
  };
  return forEachTile(plan, frame, planSurfaces, [&](TileJob job, FrameStats& stats) {
    if (job.x + kTileSide <= wanted.left || job.x > wanted.right || job.y + kTileSide <= wanted.top ||
        job.y > wanted.bottom)
      job.runs = {};
    if (!film.color.empty()) paintColors(job, underlay, film.color, stats);
    if (!film.linear.empty())
      paintLight({job.viewport, linear, job.draws, job.runs, job.x, job.y, job.alphaTest, job.timeShading}, underlay,
                 film.linear, stats);
    job.draws = surfaces;
    if (frame.viewport.withCentres) paintSurfaces(job, film, stats);
  });
}

FrameStats Painter::paintDepths(const SweepPlan& plan, const FrameUniforms& frame,
                                const std::function<void(const float* depths, int x, int y)>& take) {
  assert(frame.viewport.samples == 1);
  return forEachTile(plan, frame, nullptr, [&](const TileJob& job, FrameStats& stats) {
    TileMemory& memory = tileMemory();
    if (!job.runs.empty()) drawTile(job, TileOutput::Depths, memory, stats);
    const ScopedTimer timer(stats.resolveMs);
    take(job.runs.empty() ? nullptr : memory.depthRows, job.x, job.y);
  });
}

}  // namespace meshkiln::render
