// Points are drawn as squares that face the camera, straight from their positions.
#pragma once

#include "renderer/raster/bins.hpp"

namespace meshkiln::render {

/// Appends two triangles for each point of `range` that is in view. Their index is the point's.
void setUpPoints(const SweepDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out);

/// The nearest point of an opaque cloud in each pixel, so that a frame's memory and time follow its pixels. It is never
/// empty. `nearest` is working memory.
void thinPoints(const SweepDraw& draw, const Viewport& viewport, Buffer<uint64_t>& nearest, Buffer<uint32_t>& points);

}  // namespace meshkiln::render
