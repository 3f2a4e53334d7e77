// One task clears, rasterizes, shades and resolves a tile, in memory that stays in its core's cache.
#pragma once

#include "renderer/frame/bins.hpp"
#include "renderer/frame/layers.hpp"
#include "renderer/frame/tile_queue.hpp"
#include "renderer/frame/uniforms.hpp"

namespace meshkiln::render {

/// A thread's working memory.
struct TileMemory {
  /// A block in which a triangle passed the depth test.
  struct Candidate {
    uint32_t triangle;  ///< In `queue`.
    uint32_t block;
  };

  TileQueue queue;

  // The visibility buffer, by block, then sample, then lane.
  alignas(64) float depths[kTilePixels * 4];
  alignas(64) int32_t ids[kTilePixels * 4] = {};  ///< `firstId` plus the triangle's place in `queue`.
  int32_t firstId = 1;                            ///< It only grows, so `ids` seldom needs clearing.
  Buffer<Candidate> candidates;

  Batch batch;
  alignas(64) PackedColor sums[kTilePixels];  ///< Four samples' worth for each pixel.
  Layers layers;
};

struct TileJob {
  const FrameUniforms& frame;
  std::span<const PassDraw> draws;  ///< Blended draws come last.
  std::span<const TileRun> runs;
  int x, y;  ///< Of the tile's top left pixel.
};

void drawTile(const TileJob& job, TileMemory& memory, Image& image, FrameStats& stats);

/// Writes the unblurred moments of a tile, which has 2x2 pixels for each texel.
void drawShadowTile(const TileJob& job, TileMemory& memory, ShadowMap& map);

/// The shader of a mode in shadingModes().
ShadeFunction shaderOf(int mode);

/// Leaves a colour of 0 for the fragments that the draw's alpha cutoff discards.
void shadeAlphaTest(const FrameUniforms& frame, Batch& batch);
void shadeOutline(const FrameUniforms& frame, Batch& batch);
void shadeGround(const FrameUniforms& frame, Batch& batch);

/// The surroundings as seen along one row of a tile.
void shadeSky(const FrameUniforms& frame, int x, int y, PackedColor (&row)[kTileSide]);

}  // namespace meshkiln::render
