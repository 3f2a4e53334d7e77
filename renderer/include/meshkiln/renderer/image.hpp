// A picture as a display shows it.
#pragma once

#include "meshkiln/plane.hpp"

namespace meshkiln::render {

using meshkiln::Rgba8;

/// sRGB with straight alpha.
using Image = Plane<Rgba8>;

/// Averages squares of `factor` pixels a side, weighted by their alpha. `factor` divides both sides of `source`.
void shrink(const Image& source, int factor, Image& target);

}  // namespace meshkiln::render
