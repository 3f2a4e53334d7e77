// A vertex's colour on a display: its sRGB level times an ambient and a directional light.
#pragma once

#include <cstdint>

#include "meshkiln/math.hpp"

namespace meshkiln::g3 {

/// The defaults are those of `meshkiln render --shading gouraud`.
struct GouraudLight {
  vec3f direction = {-0.4804f, 0.7006f, 0.5276f};  ///< Towards the light, in view space, of unit length.
  float ambient = 0.4f;
  float diffuse = 0.6f;
};

namespace detail {

/// sRGB levels by the square root of linear light, along which they rise almost evenly.
struct SrgbTable {
  uint8_t levels[256] = {};

  constexpr SrgbTable() {
    for (int i = 1; i < 256; ++i) {
      const double root = i / 255.0;
      double sixth = 1;  // Of `root`, by Newton's method.
      for (int step = 0; step < 16; ++step) sixth -= (sixth - root / (sixth * sixth * sixth * sixth * sixth)) / 6;
      const double level = root * root < 0.0031308 ? 12.92 * root * root : 1.055 * root / sixth - 0.055;
      levels[i] = static_cast<uint8_t>((level * 510 + 1) / 2);
    }
  }
};
inline constexpr SrgbTable kSrgbTable;

/// From 0 to 255.
inline float displayLevel(float linear) {
  if (!(linear > 0)) return 0;
  if (!(linear < 1)) return 255.0f;
  const int nearest = static_cast<int>(std::sqrt(linear) * 510 + 1) / 2;
  return kSrgbTable.levels[nearest];
}

}  // namespace detail
}  // namespace meshkiln::g3
