// Places the lights and their shadow maps for one frame.
#pragma once

#include "renderer/light/uniforms.hpp"

namespace meshkiln::render {

/// Everything but the maps, which the sweeps fill in.
FrameUniforms makeUniforms(const DrawList& list, const Camera& camera, const Viewport& viewport,
                           const Settings& settings, const Box& bounds);

/// Sizes and aims `map` at `bounds`, from a direction in world space, and returns the view to draw it from.
Viewport aimShadowMap(ShadowMap& map, int side, g3::vec3f towardsLight, const Box& bounds, const FrameUniforms& frame);

void blurShadowMap(ShadowMap& map, Buffer<g3::vec4f>& scratch);

/// One of `count` directions that spread evenly over the sphere.
g3::vec3f spreadDirection(int index, int count);

}  // namespace meshkiln::render
