// Vector loops over rows of texels.
#pragma once

#include <span>

#include <cstdint>

namespace meshkiln::render {

/// Whether every one of `count` Rgba8 has an alpha of 255.
bool allOpaque(const uint32_t* texels, int count);

/// Multiplies each Rgba8 texel's colour by its alpha.
void premultiplyRow(const uint32_t* texels, int count, uint32_t* out);

/// Averages 2x2 squares of two rows of Rgba8 into `count` texels.
void halveRows(const uint32_t* upper, const uint32_t* lower, int count, bool srgb, uint32_t* out);

}  // namespace meshkiln::render
