#include "renderer/raster/bins.hpp"

#include <tbb/parallel_for.h>

#include "renderer/raster/cluster_binning.hpp"
#include "renderer/raster/points.hpp"
#include "renderer/scene/scoped_timer.hpp"

namespace meshkiln::render {
namespace {

constexpr uint32_t kChunkTriangles = 4096;

template <class Visit>
inline void forEachTile(TileRect rect, int tilesAcross, Visit visit) {
  if (rect.left == rect.right && rect.top == rect.bottom) return visit(rect.top * tilesAcross + rect.left);
  for (int y = rect.top; y <= rect.bottom; ++y)
    for (int x = rect.left; x <= rect.right; ++x) visit(y * tilesAcross + x);
}

}  // namespace

void Bins::Chunk::sortIntoTiles(const Viewport& viewport) {
  runs.clear();
  rasterized = 0;
  if (triangles.empty()) return;
  const int tilesAcross = viewport.tilesAcross();
  std::vector<uint32_t> cursors(viewport.tileCount());
  std::vector<int> touched;
  size_t total = 0;
  for (const ScreenTriangle& triangle : triangles) {
    rasterized += triangle.cluster != 0 ? Cluster::kTriangles : 1;
    forEachTile(triangle.tiles, tilesAcross, [&](int tile) {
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
    forEachTile(triangles[i].tiles, tilesAcross, [&](int tile) { order[cursors[tile]++] = i; });
}

size_t Bins::planChunks(std::span<const SweepDraw> draws) {
  size_t used = 0;
  uint32_t room = 0;
  for (uint32_t draw = 0; draw < draws.size(); ++draw) {
    const auto total = static_cast<uint32_t>(draws[draw].elementCount());
    for (uint32_t first = 0; first < total;) {
      if (room == 0) {
        if (++used > chunks_.size()) chunks_.emplace_back();
        chunks_[used - 1].ranges.clear();
        room = kChunkTriangles;
      }
      const uint32_t count = std::min(room, total - first);
      chunks_[used - 1].ranges.push_back({draw, first, count});
      first += count;
      room -= (count + Cluster::kTriangles - 1) / Cluster::kTriangles * Cluster::kTriangles;
    }
  }
  return used;
}

void Bins::fill(std::span<const SweepDraw> draws, const Viewport& viewport, FrameStats& stats) {
  const size_t chunkCount = planChunks(draws);
  tbb::parallel_for(size_t{0}, chunkCount, [&](size_t index) {
    Chunk& chunk = chunks_[index];
    chunk.milliseconds = 0;
    const ScopedTimer timer(chunk.milliseconds);
    chunk.triangles.clear();
    for (const TriangleRange& range : chunk.ranges) {
      const SweepDraw& draw = draws[range.draw];
      const auto setUp = draw.source->geometry->shape == Shape::Points ? setUpPoints
                         : draw.clusters != nullptr                    ? setUpClusters
                                                                       : setUpTriangles;
      setUp(draw, range, viewport, chunk.triangles);
    }
    chunk.sortIntoTiles(viewport);
  });
  tiles_.resize(viewport.tileCount());
  for (auto& runs : tiles_) runs.clear();
  for (const Chunk& chunk : std::span(chunks_).first(chunkCount)) {
    for (const auto& [tile, run] : chunk.runs) tiles_[tile].push_back(run);
    stats.rasterized += chunk.rasterized;
    stats.geometryMs += chunk.milliseconds;
  }
}

}  // namespace meshkiln::render
