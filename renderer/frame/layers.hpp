// Blended fragments of one tile. They are ordered for each sample, so surfaces that cross blend correctly.
#pragma once

#include "renderer/frame/frame.hpp"

namespace meshkiln::render {

/// A triangle's depth over one tile.
struct DepthPlane {
  float perPixelX, perPixelY;
  float atSample[4];  ///< In the tile's first pixel.

  DepthPlane() = default;
  DepthPlane(const ScreenTriangle& triangle, int tileX, int tileY, int samples)
      : perPixelX(triangle.depthPerX * kSubpixels), perPixelY(triangle.depthPerY * kSubpixels) {
    for (int sample = 0; sample < samples; ++sample) {
      const SamplePosition at = samplePosition(samples, sample);
      atSample[sample] = triangle.depth + (triangle.depthPerX * float(tileX * kSubpixels + at.x - triangle.x[0]) +
                                           triangle.depthPerY * float(tileY * kSubpixels + at.y - triangle.y[0]));
    }
  }

  float at(uint32_t pixel, int sample) const {
    const uint32_t x = pixel % kTileSide, y = pixel / kTileSide;
    return (perPixelX * float(x) + perPixelY * float(y)) + atSample[sample];
  }
};

class Layers {
 public:
  void clear(int samples);

  /// Both take a shaded batch. Every opaque one comes first.
  void addOpaque(const Batch& batch);
  void addBlended(const Batch& batch);

  /// Writes four samples' worth of colour for each pixel.
  void composite(PackedColor (&sums)[kTilePixels]);

 private:
  static constexpr int32_t kEnd = -1;

  struct Layer {
    PackedColor color;
    uint32_t plane;  ///< Index into `planes_`.
    uint32_t mask;
    int32_t earlier;  ///< The pixel's previous layer.
  };

  PackedColor compositeSample(uint32_t pixel, int sample);

  int samples_ = 1;
  PackedColor opaque_[kTilePixels][4];
  int32_t latest_[kTilePixels];
  Buffer<Layer> layers_;
  Buffer<DepthPlane> planes_;
  std::vector<std::pair<float, int32_t>> order_;  ///< Depth and layer, for one sample.
};

}  // namespace meshkiln::render
