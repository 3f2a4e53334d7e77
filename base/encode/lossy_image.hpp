#pragma once

#include <string>

#include "meshkiln/plane.hpp"

namespace meshkiln {

// `quality` runs from 1 to 100.
std::string encodeLossyWebP(const Plane<Rgba8>& image, int quality);
/// Alpha is left out.
std::string encodeTextureJpeg(const Plane<Rgba8>& image, int quality);

}  // namespace meshkiln
