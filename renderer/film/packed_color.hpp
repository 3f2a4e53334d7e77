// The colour that shaders give and tiles add up.
#pragma once

#include <cstdint>

namespace meshkiln::render {

/// A display colour, premultiplied, in 16 bits each for red, blue, green and alpha. Four of them can be summed.
using PackedColor = uint64_t;
inline constexpr int kColorOne = 255 * 16;

inline constexpr int kFullSum = 4 * kColorOne;  ///< Of the four samples of a pixel.

}  // namespace meshkiln::render
