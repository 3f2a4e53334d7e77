// Blended fragments of one tile. They are ordered for each sample, so surfaces that cross blend correctly, and added
// from the front, so that what they hide need not be drawn.
#pragma once

#include "renderer/raster/batch.hpp"

namespace meshkiln::render {

/// A triangle's depth over one tile.
struct DepthPlane {
  Four atSample;  ///< In the tile's first pixel.
  float perPixelX, perPixelY;
  uint32_t place;  ///< In the tile's queue, which settles ties.

  DepthPlane() = default;
  DepthPlane(const ScreenTriangle& triangle, uint32_t placeInQueue, int tileX, int tileY, int samples)
      : atSample{},
        perPixelX(triangle.depthPerX * kSubpixels),
        perPixelY(triangle.depthPerY * kSubpixels),
        place(placeInQueue) {
    for (int sample = 0; sample < 4; ++sample) {
      const SamplePosition at = samplePosition(samples, sample);
      atSample[sample] = triangle.depth + (triangle.depthPerX * float(tileX * kSubpixels + at.x - triangle.x[0]) +
                                           triangle.depthPerY * float(tileY * kSubpixels + at.y - triangle.y[0]));
    }
  }

  Four at(uint32_t pixel) const {
    const uint32_t x = pixel % kTileSide, y = pixel / kTileSide;
    return (perPixelX * float(x) + perPixelY * float(y)) + atSample;
  }
};

class Layers {
 public:
  /// Batches give their `light` if it is linear, and else their `colors`.
  enum class Source : uint8_t { Colors, Light };

  void clear(int samples, Source source);

  /// Takes a shaded batch, with a plane for each of its slots.
  void addBlended(const Batch& batch, std::span<const DepthPlane> planes);

  /// Composites the layers that are nearer than `depth`, which no later one may be.
  void foldNearerThan(float depth);
  void foldAll() { foldNearerThan(-Box::kHuge); }

  /// Bits for the samples of a pixel that nothing more can be seen through.
  uint32_t hiddenSamples(uint32_t pixel) const;

  /// After foldAll(), puts a shaded batch behind the layers.
  void addOpaque(const Batch& batch);

  /// Each pixel's mean, premultiplied, in the units of the source.
  const g3::vec4f* light() const { return reinterpret_cast<const g3::vec4f*>(sums_); }

 private:
  static constexpr int32_t kEnd = -1;

  struct Layer {
    Four color;
    uint32_t plane;  ///< Index into `planes_`.
    uint32_t mask;
    int32_t earlier;  ///< The pixel's previous layer.
  };

  /// A layer of the pixel that is being folded.
  struct Placed {
    Four depths;
    float key;  ///< One of `depths`.
    uint32_t place;
    const Layer* layer;
  };

  Four colorOf(const Batch& batch, int fragment) const;
  void blend(uint32_t pixel, Four color, uint32_t mask);
  void sortPlaced();
  bool samplesAgree() const;
  void foldPixel(uint32_t pixel, float depth);

  Source source_ = Source::Colors;
  float inverseOne_ = 1;  ///< Of the source's unit.
  int samples_ = 1;
  Four sums_[kTilePixels];
  Four through_[kTilePixels];  ///< The weight in its pixel of what lies behind each sample's folded layers.
  int32_t latest_[kTilePixels];
  Buffer<Layer> layers_, kept_;
  Buffer<DepthPlane> planes_;
  std::vector<Placed> placed_;
};

}  // namespace meshkiln::render
