// Outlines and creases, found in the planes of geometry.
#pragma once

#include "renderer/scene/viewport.hpp"

namespace meshkiln::render {

/// Darkens `colors` along silhouettes, steps in depth and creases of more than 28 degrees. The planes are those of
/// `viewport`, which has `scale` pixels across each of the picture's.
void inkEdges(const Plane<float>& depths, const Plane<g3::vec3f>& normals, const Viewport& viewport, int scale,
              std::span<Rgba8> colors);

}  // namespace meshkiln::render
