// What the paths of each pixel add up to, and how that becomes a picture.
#pragma once

#include "renderer/film/packed_color.hpp"
#include "renderer/light/uniforms.hpp"

namespace meshkiln::render {

/// Planes of floats with a margin of zeros all around, so that a filter may read a vector anywhere near the picture.
template <size_t kPlanes>
class PaddedPlanes {
 public:
  static constexpr int kMargin = 16;

  void reset(int width, int height) {
    stride_ = (width + kMaxLanes - 1) / kMaxLanes * kMaxLanes + 2 * kMargin;
    for (Buffer<float>& plane : planes_) plane.assign(static_cast<size_t>(stride_) * (height + 2 * kMargin), 0.0f);
  }

  ptrdiff_t stride() const { return stride_; }
  ptrdiff_t indexOf(int x, int y) const { return (y + kMargin) * stride_ + x + kMargin; }
  float* operator[](size_t plane) { return planes_[plane].data(); }
  const float* operator[](size_t plane) const { return planes_[plane].data(); }

  /// Into three planes from `first` on.
  void set(size_t first, ptrdiff_t index, g3::vec3f value) {
    (*this)[first][index] = value.x;
    (*this)[first + 1][index] = value.y;
    (*this)[first + 2][index] = value.z;
  }

 private:
  ptrdiff_t stride_ = 0;
  std::array<Buffer<float>, kPlanes> planes_;
};

/// Red, green and blue, then the variance of their mean.
using NoisyPlanes = PaddedPlanes<4>;
inline constexpr size_t kVariance = 3;

/// Means over the paths that met a surface, but for the last two.
struct TracedFilm {
  enum Guide : size_t { kAlbedo = 0, kNormal = 3, kGlow = 6, kDepth = 9, kCoverage, kGround, kGuides };
  /// Light is filtered without the albedo, which has no noise. A black surface still has a gloss.
  static constexpr float kDarkestAlbedo = 0.04f;

  static constexpr float kKnee = 2;

  int width = 0, height = 0;
  PaddedPlanes<kGuides> guides;
  /// Exposed, over the albedo plus kDarkestAlbedo, and compressed from kKnee to at most twice that, so that
  /// a sparkle is filtered as the white dot that it shows as.
  NoisyPlanes light;
  NoisyPlanes uncovered;  ///< Only with glass before a page.
  NoisyPlanes shadow;     ///< Only with a ground: from 0 to 1, for the paths that met it.
  bool hasGlass = false, hasGround = false;
};

struct FilterRound {
  const TracedFilm& film;
  int step;                         ///< Between taps, in pixels.
  float tolerance;                  ///< A squared difference of this many variances halves a neighbour's weight.
  float stepPerDepth, stepInDepth;  ///< So does a difference in depth of the first times the depth, plus the second.
  bool onGround;
};

/// Filters the noise out of the film's planes.
void denoise(TracedFilm& film, const Viewport& viewport);

/// Writes one row, premultiplied and without the background, to each array that is not null. They have room for a whole
/// number of vectors.
void developRow(const TracedFilm& film, const FrameUniforms& frame, int y, PackedColor* colors, g3::vec4f* light);

}  // namespace meshkiln::render
