// What is done to a whole plane once its tiles are drawn.
#pragma once

#include "meshkiln/math.hpp"
#include "meshkiln/renderer/image.hpp"

namespace meshkiln::render {

/// Both average squares of `factor` pixels a side into `target`, which has room for just those.
void shrinkInto(const Image& source, int factor, std::span<Rgba8> target);
void shrinkInto(const Plane<g3::vec4f>& source, int factor, std::span<g3::vec4f> target);

/// Rounds colours to 5, 6 and 5 bits and widens them again, as a 16-bit display does.
void roundToRgb565(std::span<Rgba8> pixels);

}  // namespace meshkiln::render
