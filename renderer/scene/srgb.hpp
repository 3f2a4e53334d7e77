// The sRGB curve for single numbers. Kernels have their own for vectors.
#pragma once

#include <cmath>

#include "meshkiln/math.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln::render {

inline float linearOfSrgb(float encoded) {
  return encoded < 0.04045f ? encoded / 12.92f : static_cast<float>(std::pow((encoded + 0.055) / 1.055, 2.4));
}

inline g3::vec3f linearOfSrgb(g3::vec3f encoded) {
  return {linearOfSrgb(encoded.x), linearOfSrgb(encoded.y), linearOfSrgb(encoded.z)};
}

/// Still encoded, from 0 to 1.
inline g3::vec3f unitColorOf(Rgba8 color) { return g3::vec3f{float(color.r), float(color.g), float(color.b)} / 255; }

}  // namespace meshkiln::render
