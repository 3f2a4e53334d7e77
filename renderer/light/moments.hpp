// From depths to the moments that a shadow map holds.
#pragma once

#include "renderer/light/uniforms.hpp"

namespace meshkiln::render {

/// From a perspective view's depth to one that is linear in distance: `offset` - `scale` / depth.
struct DepthStraightening {
  float offset = 0, scale = 0;  ///< A scale of 0 leaves depths as they are.
};

/// Writes the texels of the tile at pixel (x, y), which has 2x2 pixels for each. `depths` are the tile's, row by row,
/// or null if it has no triangle.
void resolveMoments(const float* depths, int x, int y, DepthStraightening straightening, ShadowMap& map);

/// out[i] is the binomial mean of the five values from in[i] on that lie `step` apart.
/// `count` is a multiple of kMaxLanes.
void blurFloats(const float* in, size_t step, size_t count, float* out);

}  // namespace meshkiln::render
