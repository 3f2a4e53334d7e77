// One task clears, rasterizes and shades a tile, in memory that stays in its core's cache.
#pragma once

#include "renderer/raster/batch.hpp"
#include "renderer/raster/layers.hpp"
#include "renderer/raster/tile_queue.hpp"

namespace meshkiln::render {

/// A thread's working memory.
struct TileMemory {
  /// A block in which a triangle passed the depth test.
  struct Candidate {
    uint32_t triangle;  ///< In `queue`.
    uint32_t block;
  };

  /// Where a cluster's samples lie in `passedSamples`.
  struct DrawnCluster {
    uint32_t place, first, count;
  };

  TileQueue queue;
  // The visibility buffer, by block, then sample, then lane.
  alignas(64) float depths[kTilePixels * 4];
  alignas(64) int32_t ids[kTilePixels * 4] = {};  ///< As idOf() gives them.
  int32_t firstId = 1;                            ///< It only grows, so `ids` seldom needs clearing.
  Buffer<Candidate> candidates;
  Buffer<Candidate> wholeBlocks;  ///< Likewise, where it covered every sample and nothing had been drawn.
  std::vector<DrawnCluster> drawnClusters;
  Buffer<uint32_t> passedSamples;  ///< Of the depth test, each as a ClusterSample.
  Batch batch;
  Layers layers;
  alignas(64) PackedColor sums[kTilePixels];  ///< Four samples' worth for each pixel.
  alignas(64) float depthRows[kTilePixels];

  /// Ids are in the order of submission. A cluster's triangles count on from that of its place in `queue`.
  int32_t idOf(uint32_t place) const { return firstId + static_cast<int32_t>(place << Cluster::kTriangleBits); }
};

struct TileJob {
  const Viewport& viewport;
  const FrameUniforms& frame;  ///< Only shaders look into it.
  std::span<const SweepDraw> draws;
  std::span<const TileRun> runs;
  int x, y;  ///< Of the tile's top left pixel.
  ShadeFunction alphaTest;
  bool timeShading;
};

/// What a tile is drawn for, and where in TileMemory it is left, row by row.
enum class TileOutput : uint8_t {
  Colors,    ///< `sums`.
  Light,     ///< `layers.light()`.
  Depths,    ///< `depthRows`. The viewport has one sample.
  Surfaces,  ///< Nowhere: the shaders get one fragment for each pixel whose centre is covered.
};

/// The job has at least one run.
void drawTile(const TileJob& job, TileOutput output, TileMemory& memory, FrameStats& stats);

}  // namespace meshkiln::render
