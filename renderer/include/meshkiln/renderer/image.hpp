#pragma once

#include "meshkiln/plane.hpp"

namespace meshkiln::render {

using Rgba8 = meshkiln::Rgba8;

/// sRGB with straight alpha.
using Image = Plane<Rgba8>;

/// Averages squares of `factor` pixels a side, weighted by their alpha. `factor` divides both sides of `source`.
void shrink(const Image& source, int factor, Image& target);

/// Rounds colours to 5, 6 and 5 bits and widens them again, as a 16-bit display does.
void roundToRgb565(Image& image);

}  // namespace meshkiln::render
