// What the stages of one pass over a frame hand to each other.
#pragma once

#include <algorithm>
#include <chrono>
#include <tuple>

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln::render {

inline constexpr int kMaxLanes = 16;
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

struct Batch;
struct FrameUniforms;
using ShadeFunction = void (*)(const FrameUniforms& frame, Batch& batch);

enum class Coverage : uint8_t { Opaque, Masked, Blended };

/// A draw whose vertices are posed.
struct PosedDraw {
  const Draw* source = nullptr;
  const g3::vec4f* positions = nullptr;
  const g3::vec4f* normals = nullptr;
  const g3::vec4f* tangents = nullptr;  ///< May be null.
  const g3::vec4f* colors = nullptr;    ///< May be null.
  Box bounds;                           ///< Of `positions`; empty if they have moved, and it is not known.
  bool mirrored = false;                ///< Front faces wind clockwise.
};

/// A posed draw as one pass sees it.
struct PassDraw : PosedDraw {
  g3::mat4f viewFromLocal;
  bool keepFront = true;
  bool keepBack = false;
  Coverage coverage = Coverage::Opaque;
  float alphaCutoff = 0.5f;
  ShadeFunction shade = nullptr;
};

/// A rectangle of tiles, inclusive.
struct TileRect {
  uint8_t left, top, right, bottom;
};
static_assert(kMaxFrameSide / kTileSide <= 256);

/// Wound so that its edge functions are positive inside. Kernels load it as three groups of four words.
struct ScreenTriangle {
  int32_t x[3], y[3];          ///< Subpixels from the frame's top left corner.
  float depth;                 ///< At vertex 0.
  float depthPerX, depthPerY;  ///< For each subpixel.
  uint32_t draw : 31;
  uint32_t back : 1;  ///< Its back is seen, so it is likely to be hidden.
  uint32_t index;     ///< Of the triangle in its geometry.
  TileRect tiles;
};

/// From a pixel's edge to its nearest sample, in subpixels.
constexpr int sampleMargin(int samples) { return samples == 1 ? 128 : 32; }

/// Pixels that may have a sample inside a triangle, inclusive.
struct PixelRect {
  int left, top, right, bottom;
};

constexpr PixelRect pixelsTouched(const ScreenTriangle& triangle, int samples) {
  const auto& [x, y] = std::tie(triangle.x, triangle.y);
  const int margin = sampleMargin(samples);
  return {(std::min({x[0], x[1], x[2]}) + margin - 1) >> kSubpixelBits,
          (std::min({y[0], y[1], y[2]}) + margin - 1) >> kSubpixelBits,
          (std::max({x[0], x[1], x[2]}) - margin) >> kSubpixelBits,
          (std::max({y[0], y[1], y[2]}) - margin) >> kSubpixelBits};
}

/// One shaded value: a triangle's part of a pixel. It packs the pixel's place in its tile (row-major), a mask of the
/// samples and the triangle's slot in the batch.
struct Fragment {
  static constexpr int kMaskShift = 2 * kTileBits;
  static constexpr int kSlotShift = 16;
  static constexpr uint32_t pixel(uint32_t fragment) { return fragment & (kTilePixels - 1); }
  static constexpr uint32_t mask(uint32_t fragment) { return fragment >> kMaskShift & 15; }
  static constexpr uint32_t slot(uint32_t fragment) { return fragment >> kSlotShift; }
};

/// A display colour, premultiplied, in 16 bits each for red, blue, green and alpha. Four of them can be summed.
using PackedColor = uint64_t;
inline constexpr int kColorOne = 255 * 16;

/// Fragments of one draw in one tile, ordered by slot. Every slot has at least one, so the lanes of a vector of
/// fragments find their triangles within one vector of slots.
struct Batch {
  static constexpr int kMaxTriangles = 128;
  static constexpr int kFullFragments = 1024;  ///< No block is added past this.
  static constexpr int kCapacity = kFullFragments + 2 * kMaxLanes;

  const PassDraw* draw = nullptr;
  int tileX = 0, tileY = 0;  ///< In pixels.
  int triangleCount = 0;
  int fragmentCount = 0;
  const ScreenTriangle* triangles[kMaxTriangles];
  alignas(64) uint32_t fragments[kCapacity];
  alignas(64) PackedColor colors[kCapacity];  ///< The shader's result.
};

/// Adds the time from its making to its end to a total, in milliseconds.
class ScopedTimer {
 public:
  explicit ScopedTimer(double& total, bool enabled = true) : total_(enabled ? &total : nullptr) {
    if (enabled) start_ = Clock::now();
  }
  ~ScopedTimer() {
    if (total_ != nullptr) *total_ += std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }
  ScopedTimer(const ScopedTimer&) = delete;
  ScopedTimer& operator=(const ScopedTimer&) = delete;

 private:
  using Clock = std::chrono::steady_clock;
  double* total_;
  Clock::time_point start_;
};

}  // namespace meshkiln::render
