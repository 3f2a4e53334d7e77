#include "renderer/frame/bins.hpp"

#include <tbb/parallel_for.h>

namespace meshkiln::render {
namespace {

constexpr uint32_t kChunkTriangles = 4096;

/// A rectangle of tiles, inclusive.
struct TileRect {
  uint8_t left, top, right, bottom;

  template <class Visit>
  void forEach(int tilesAcross, Visit visit) const {
    if (left == right && top == bottom) return visit(top * tilesAcross + left);
    for (int y = top; y <= bottom; ++y)
      for (int x = left; x <= right; ++x) visit(y * tilesAcross + x);
  }
};
static_assert(kMaxFrameSide / kTileSide <= 256);

TileRect tilesTouched(const ScreenTriangle& triangle, const Viewport& viewport) {
  const PixelRect pixels = pixelsTouched(triangle, viewport.samples);
  const auto tileOf = [](int pixel, int size) { return uint8_t(std::clamp(pixel, 0, size - 1) >> kTileBits); };
  return {tileOf(pixels.left, viewport.width), tileOf(pixels.top, viewport.height),
          tileOf(pixels.right, viewport.width), tileOf(pixels.bottom, viewport.height)};
}

}  // namespace

void Bins::Chunk::sortIntoTiles(const Viewport& viewport) {
  runs.clear();
  if (triangles.empty()) return;
  const int tilesAcross = viewport.tilesAcross();
  Buffer<TileRect> rects(triangles.size());
  std::vector<uint32_t> cursors(viewport.tileCount());
  std::vector<int> touched;
  size_t total = 0;
  for (size_t i = 0; i < triangles.size(); ++i) {
    rects[i] = tilesTouched(triangles[i], viewport);
    rects[i].forEach(tilesAcross, [&](int tile) {
      if (cursors[tile]++ == 0) touched.push_back(tile);
      ++total;
    });
  }
  order.resize(total);
  uint32_t start = 0;
  for (const int tile : touched) {
    const uint32_t count = std::exchange(cursors[tile], start);
    runs.push_back({tile, {triangles.data(), {order.data() + start, count}}});
    start += count;
  }
  for (uint32_t i = 0; i < triangles.size(); ++i)
    rects[i].forEach(tilesAcross, [&](int tile) { order[cursors[tile]++] = i; });
}

size_t Bins::planChunks(std::span<const PassDraw> draws) {
  size_t used = 0;
  uint32_t room = 0;
  for (uint32_t draw = 0; draw < draws.size(); ++draw) {
    const auto total = static_cast<uint32_t>(draws[draw].source->geometry->triangleCount());
    for (uint32_t first = 0; first < total;) {
      if (room < kMaxLanes) {
        if (++used > chunks_.size()) chunks_.emplace_back();
        chunks_[used - 1].ranges.clear();
        room = kChunkTriangles;
      }
      const uint32_t count = std::min(room, total - first);
      chunks_[used - 1].ranges.push_back({draw, first, count});
      first += count;
      room -= std::max<uint32_t>(count, kMaxLanes);
    }
  }
  return used;
}

void Bins::fill(std::span<const PassDraw> draws, const Viewport& viewport, FrameStats& stats) {
  const size_t chunkCount = planChunks(draws);
  tbb::parallel_for(size_t{0}, chunkCount, [&](size_t index) {
    Chunk& chunk = chunks_[index];
    chunk.milliseconds = 0;
    const ScopedTimer timer(chunk.milliseconds);
    chunk.triangles.clear();
    for (const TriangleRange& range : chunk.ranges) setUpTriangles(draws[range.draw], range, viewport, chunk.triangles);
    chunk.sortIntoTiles(viewport);
  });
  tiles_.resize(viewport.tileCount());
  for (auto& runs : tiles_) runs.clear();
  for (const Chunk& chunk : std::span(chunks_).first(chunkCount)) {
    for (const auto& [tile, run] : chunk.runs) tiles_[tile].push_back(run);
    stats.rasterized += chunk.triangles.size();
    stats.geometryMs += chunk.milliseconds;
  }
}

}  // namespace meshkiln::render
