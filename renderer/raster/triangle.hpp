// Draws and triangles as one sweep sees them. A sweep draws the scene once, for a picture or for a shadow map.
#pragma once

#include <algorithm>

#include "renderer/scene/posed_scene.hpp"
#include "renderer/scene/viewport.hpp"

namespace meshkiln::render {

struct Batch;
struct FrameUniforms;
using ShadeFunction = void (*)(const FrameUniforms& frame, Batch& batch);

enum class Coverage : uint8_t { Opaque, Masked, Blended, Absent };

inline Coverage coverageOf(const Draw& draw) {
  const g3::Appearance& surface = draw.material->appearance;
  const Texture* texture = draw.material->map(g3::MapRole::BaseColor).texture.get();
  const bool solid =
      surface.baseColor.a >= 1 && !draw.geometry->translucentColors && (texture == nullptr || texture->opaque);
  if (draw.material->additive || (surface.alphaMode == g3::AlphaMode::Blend && !solid)) return Coverage::Blended;
  if (surface.alphaMode == g3::AlphaMode::Mask && !(solid && surface.alphaCutoff <= 1)) return Coverage::Masked;
  return Coverage::Opaque;
}

/// A posed draw as one sweep sees it.
struct SweepDraw : PosedDraw {
  g3::mat4f viewFromLocal;
  bool keepFront = true;
  bool keepBack = false;
  Coverage coverage = Coverage::Opaque;
  float alphaCutoff = 0.5f;
  ShadeFunction shade = nullptr;
  bool decoration = false;           ///< An outline or the ground, which is no surface of the scene.
  bool stippled = false;             ///< Glass in a shadow map, which the alpha test keeps a share of.
  bool farWall = false;              ///< The back of glass in the backdrop, which is blended whatever its alpha.
  float pointSide = 0;               ///< For points: in pixels, or 0 to follow Geometry::pointSpacing.
  std::span<const uint32_t> points;  ///< Those of a dense cloud that may be seen. Empty for all.

  /// Of triangles, or of points.
  size_t elementCount() const {
    const Geometry& geometry = *source->geometry;
    return geometry.shape != Shape::Points ? geometry.triangleCount()
           : points.empty()                ? geometry.positions.size()
                                           : points.size();
  }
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
  uint32_t draw : 30;
  /// It stands for a whole cluster that the tile will set up: the first two corners are those of its box on the screen,
  /// `depth` is its nearest, and `index` is its first triangle's.
  uint32_t cluster : 1;
  uint32_t back : 1;  ///< Its back is seen, so it is likely to be hidden.
  uint32_t index;     ///< Of the triangle in its geometry.
  TileRect tiles;
};

/// The pixels that may have a sample inside a triangle.
[[gnu::always_inline]] constexpr PixelRect pixelsTouched(const ScreenTriangle& triangle, int samples) {
  const auto& [x, y] = std::tie(triangle.x, triangle.y);
  const int margin = sampleMargin(samples);
  return {(std::min({x[0], x[1], x[2]}) + margin - 1) >> kSubpixelBits,
          (std::min({y[0], y[1], y[2]}) + margin - 1) >> kSubpixelBits,
          (std::max({x[0], x[1], x[2]}) - margin) >> kSubpixelBits,
          (std::max({y[0], y[1], y[2]}) - margin) >> kSubpixelBits};
}

/// Sets the triangle's `tiles`. Returns false if it has no sample in the frame.
constexpr bool findTiles(ScreenTriangle& triangle, const Viewport& viewport) {
  const PixelRect pixels = pixelsTouched(triangle, viewport.samples);
  const PixelRect inside{std::max(pixels.left, 0), std::max(pixels.top, 0), std::min(pixels.right, viewport.width - 1),
                         std::min(pixels.bottom, viewport.height - 1)};
  triangle.tiles = {uint8_t(inside.left >> kTileBits), uint8_t(inside.top >> kTileBits),
                    uint8_t(inside.right >> kTileBits), uint8_t(inside.bottom >> kTileBits)};
  return inside.left <= inside.right && inside.top <= inside.bottom;
}

/// In pixels: the largest triangle of a cluster that is drawn as one. Its edge functions are then exact in floats.
constexpr int largestClusteredTriangle(int samples) { return samples == 1 ? 10 : 7; }

/// Multiplies the depth of a back face. Of two faces that lie back to back, the one that faces the camera then wins,
/// although each has its own rounding. It is a millimetre at a kilometre.
inline constexpr float kBackFaceDepth = 1 - 0x1p-20f;

}  // namespace meshkiln::render
