// What the rasterizer hands to a shader.
#pragma once

#include "renderer/film/packed_color.hpp"
#include "renderer/raster/triangle.hpp"

namespace meshkiln::render {

/// One shaded value: a triangle's part of a pixel. It packs the pixel's place in its tile (row-major), a mask of the
/// samples and the triangle's slot in the batch.
struct Fragment {
  static constexpr int kMaskShift = 2 * kTileBits;
  static constexpr int kSlotShift = 16;
  static constexpr uint32_t pixel(uint32_t fragment) { return fragment & (kTilePixels - 1); }
  static constexpr uint32_t mask(uint32_t fragment) { return fragment >> kMaskShift & 15; }
  static constexpr uint32_t slot(uint32_t fragment) { return fragment >> kSlotShift; }
};

/// Where a ray met a triangle. It stands in for a fragment's place on the screen.
struct RayHit {
  g3::vec4f weights;  ///< Barycentric, of corners 1 and 2, then the width of the ray's cone in metres.
  g3::vec4f direction;
};

/// Fragments of one draw in one tile, ordered by slot. Every slot has at least one, so the lanes of a vector of
/// fragments find their triangles within one vector of slots.
struct Batch {
  static constexpr int kMaxTriangles = 128;
  static constexpr int kFullFragments = 1024;                        ///< No block is added past this.
  static constexpr int kCapacity = kFullFragments + 12 * kMaxLanes;  ///< With room for all of a cluster's triangle.

  const SweepDraw* draw = nullptr;
  int tileX = 0, tileY = 0;  ///< In pixels.
  int triangleCount = 0;
  int fragmentCount = 0;
  const RayHit* rayHits = nullptr;    ///< From the tracer: one for each slot, which has one fragment, at pixel 0.
  uint32_t triangles[kMaxTriangles];  ///< For each slot, the triangle's index in its geometry.
  alignas(64) uint32_t fragments[kCapacity];
  alignas(64) PackedColor colors[kCapacity];  ///< The shader's result.
  alignas(64) g3::vec4f light[kCapacity];     ///< In place of `colors`, for the plane of linear light.
};

}  // namespace meshkiln::render
