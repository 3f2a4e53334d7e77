// The grid of tiles, pixels and samples that a camera sees a scene through.
#pragma once

#include "meshkiln/renderer/renderer.hpp"
#include "renderer/simd/width.hpp"

namespace meshkiln::render {

inline constexpr int kTileBits = 6;
inline constexpr int kTileSide = 1 << kTileBits;
inline constexpr int kTilePixels = kTileSide * kTileSide;
inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

/// How far from the frame's centre a vertex may lie, in subpixels. It keeps an edge function in 32 bits within a tile.
inline constexpr float kGuardBand = 16000.0f * kSubpixels;

struct SamplePosition {
  int x, y;  ///< Subpixels from the pixel's top left corner.
};

/// The pixel's centre, or the rotated grid that OpenGL drivers use, whose y runs up.
constexpr SamplePosition samplePosition(int samples, int index) {
  constexpr SamplePosition kRotatedGrid[] = {{96, 224}, {224, 160}, {32, 96}, {160, 32}};
  return samples == 1 ? SamplePosition{128, 128} : kRotatedGrid[index];
}

/// From view space to the sample grid. Screen x and y run right and down; depth runs from 1 (near) to 0 (far).
struct Viewport {
  int width = 0;
  int height = 0;
  int samples = 1;
  bool withCentres = false;  ///< Pixel centres are sampled too, for the planes of geometry.
  bool orthographic = false;
  float scaleX = 1, scaleY = 1;  ///< Pixels for a metre (at a distance of one metre, in perspective).
  float zNear = 0, zFar = 0;
  g3::mat4f viewFromWorld;

  Viewport() = default;
  Viewport(const Camera& camera, int frameWidth, int frameHeight, int sampleCount);

  /// Clip x and y over w are subpixels from the frame's centre, and z over w is depth.
  g3::mat4f clipFromView() const;
  float farDepth() const { return orthographic || zFar <= 0 ? 0 : zNear / zFar; }
  int tilesAcross() const { return (width + kTileSide - 1) >> kTileBits; }
  int tileCount() const { return tilesAcross() * ((height + kTileSide - 1) >> kTileBits); }
};

/// From a pixel's edge to its nearest sample, in subpixels.
constexpr int sampleMargin(int samples) { return samples == 1 ? 128 : 32; }

/// Both ends are part of it.
struct PixelRect {
  int left, top, right, bottom;
};

}  // namespace meshkiln::render
