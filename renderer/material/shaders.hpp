// The shaders, for whichever instruction set is in use.
#pragma once

#include "renderer/light/uniforms.hpp"
#include "renderer/raster/batch.hpp"

namespace meshkiln::render {

/// The shader of a mode in shadingModes().
ShadeFunction shaderOf(int mode);

/// Leaves a colour of 0 for the fragments that the draw's alpha cutoff discards.
void shadeAlphaTest(const FrameUniforms& frame, Batch& batch);
void shadeOutline(const FrameUniforms& frame, Batch& batch);
void shadeGround(const FrameUniforms& frame, Batch& batch);

/// Transparent, but for a wireframe.
void shadeHoldout(const FrameUniforms& frame, Batch& batch);

/// Writes the planes of geometry that FrameUniforms::film has. A fragment must be the only one of its pixel.
void shadePlanes(const FrameUniforms& frame, Batch& batch);

/// Leaves in `batch` the surroundings as seen along one row of a tile, from pixel (x, y) on.
void shadeSky(const FrameUniforms& frame, int x, int y, Batch& batch);

}  // namespace meshkiln::render
