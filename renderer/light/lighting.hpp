// Places the lights for one frame.
#pragma once

#include "renderer/light/uniforms.hpp"

namespace meshkiln::render {

/// Everything but the maps, which the sweeps fill in.
FrameUniforms makeUniforms(const DrawList& list, const Camera& camera, const Viewport& viewport,
                           const Settings& settings, const Box& bounds);

/// Roughly how much light the brighter parts of a box in world space get, on a surface that faces it.
float irradianceOn(const Box& bounds, std::span<const ViewLight> lights, const g3::mat4f& viewFromWorld);

}  // namespace meshkiln::render
