// Aims and filters shadow maps. Each is drawn with 2x2 pixels for a texel.
#pragma once

#include "renderer/light/uniforms.hpp"

namespace meshkiln::render {

/// Sizes and aims `map` at `bounds`, from a direction in world space, and returns the view to draw it from.
Viewport aimShadowMap(ShadowMap& map, int side, g3::vec3f towardsLight, const Box& bounds, const FrameUniforms& frame);

/// The same for a point or spot light, with a view for each face.
std::vector<Viewport> aimLampShadow(LampShadow& shadow, const ViewLight& light, const Box& bounds,
                                    const FrameUniforms& frame);

void blurShadowMap(ShadowMap& map, Buffer<g3::vec4f>& scratch);

/// One of `count` directions that spread evenly over the sphere.
g3::vec3f spreadDirection(int index, int count);

}  // namespace meshkiln::render
