#pragma once

#include <string>

#include "meshkiln/plane.hpp"

namespace meshkiln {

inline constexpr size_t kPaletteBytes = size_t{256} * 3;
inline constexpr int kTransparentIndex = 255;

/// kPaletteBytes of RGB, then an index for each pixel. Pixels less than half opaque get kTransparentIndex.
/// The dither is ordered, so it does not crawl from frame to frame.
std::string reduceToPalette(const Plane<Rgba8>& image);

}  // namespace meshkiln
