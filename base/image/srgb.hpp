#pragma once

#include <cmath>

namespace meshkiln {

/// Linear light from an sRGB level between 0 and 1.
inline float linearFromSrgb(double level) {
  return static_cast<float>(level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4));
}

}  // namespace meshkiln
