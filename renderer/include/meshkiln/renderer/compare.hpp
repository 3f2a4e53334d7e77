// How far apart two images are. Both must have the same size.
#pragma once

#include "meshkiln/renderer/image.hpp"

namespace meshkiln::render {

struct Difference {
  /// Over premultiplied red, green and blue of the pixels that either image covers, in 8-bit steps squared.
  /// Where alpha differs, the worse of a black and a white page counts.
  double squaredError = 0;
  double similarity = 0;  ///< The sum of SSIM over 8x8 windows of luma on a grey page, for windows that either covers.
  size_t pixels = 0;
  size_t windows = 0;

  double psnr() const;  ///< In decibels; infinite for equal images.
  double ssim() const;
  Difference& operator+=(const Difference& other);
};

Difference compareImages(const Image& a, const Image& b);

/// `a`, `b` and a heat map of their difference, from left to right.
Image sideBySide(const Image& a, const Image& b);

}  // namespace meshkiln::render
