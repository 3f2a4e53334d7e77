#pragma once

#include "renderer/raster/bins.hpp"

namespace meshkiln::render {

/// As setUpTriangles(), for a range that starts at a cluster. A cluster that is out of view is left out, and one of
/// small opaque triangles is appended whole, as one ScreenTriangle.
void setUpClusters(const SweepDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out);

}  // namespace meshkiln::render
