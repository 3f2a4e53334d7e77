#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace meshkiln {

/// Linear light from an sRGB level between 0 and 1.
inline float linearFromSrgb(double level) {
  return static_cast<float>(level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4));
}

/// The other way, for light that is first brought between 0 and 1.
inline float srgbFromLinear(double light) {
  light = light > 0 ? std::fmin(light, 1.0) : 0;
  return static_cast<float>(light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
}

/// linearFromSrgb(level / 255), from a table.
inline float linearFromByte(uint8_t level) {
  static const std::array<float, 256> kTable = [] {
    std::array<float, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) table[i] = linearFromSrgb(static_cast<double>(i) / 255);
    return table;
  }();
  return kTable[level];
}

/// The nearest of 256 levels, for a fraction between 0 and 1.
inline uint8_t toByte(float fraction) {
  return static_cast<uint8_t>(std::lround(std::fmin(std::fmax(fraction, 0.0f), 1.0f) * 255));
}

}  // namespace meshkiln
