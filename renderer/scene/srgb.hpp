// The sRGB curve for single numbers. Kernels have their own for vectors.
#pragma once

#include <cmath>

namespace meshkiln::render {

inline float linearOfSrgb(float encoded) {
  return encoded < 0.04045f ? encoded / 12.92f : static_cast<float>(std::pow((encoded + 0.055) / 1.055, 2.4));
}

}  // namespace meshkiln::render
