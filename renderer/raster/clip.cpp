// Sutherland-Hodgman clipping against the near plane and the guard band.
#include <cmath>

#include "renderer/raster/bins.hpp"

namespace meshkiln::render {
namespace {

struct ClipPoint {
  double x, y, z, w;
};

constexpr int kClipPlanes = 5;

struct ClipPolygon {
  ClipPoint points[3 + 2 * kClipPlanes];  // Rounding may leave it slightly concave, and then a plane adds two.
  int count = 0;
};

/// Not negative on the side that is kept.
double distanceToPlane(const ClipPoint& p, int plane) {
  const double band = kGuardBand * p.w;
  const double distances[kClipPlanes] = {p.w - p.z, band - p.x, band + p.x, band - p.y, band + p.y};
  return distances[plane];
}

/// Always measured from the inner end, so both triangles along an edge get the very same point.
ClipPoint crossing(const ClipPoint& inner, const ClipPoint& outer, int plane) {
  const double t = distanceToPlane(inner, plane) / (distanceToPlane(inner, plane) - distanceToPlane(outer, plane));
  ClipPoint point{inner.x + (outer.x - inner.x) * t, inner.y + (outer.y - inner.y) * t,
                  inner.z + (outer.z - inner.z) * t, inner.w + (outer.w - inner.w) * t};
  if (plane == 0 && inner.z == outer.z) point.w = point.z;  // In perspective z is constant, and w may cancel to noise.
  return point;
}

ClipPolygon clipToPlane(const ClipPolygon& polygon, int plane) {
  ClipPolygon kept;
  for (int i = 0; i < polygon.count && kept.count + 2 <= std::ssize(kept.points); ++i) {
    const ClipPoint& from = polygon.points[i];
    const ClipPoint& to = polygon.points[(i + 1) % polygon.count];
    const bool fromInside = distanceToPlane(from, plane) >= 0, toInside = distanceToPlane(to, plane) >= 0;
    if (fromInside) kept.points[kept.count++] = from;
    if (fromInside != toInside)
      kept.points[kept.count++] = fromInside ? crossing(from, to, plane) : crossing(to, from, plane);
  }
  return kept;
}

struct SnappedPoint {
  int32_t x, y;
  double exactX, exactY, depth;  ///< Before snapping.
};

/// The same operations as the vector code's, so an unclipped vertex lands on the same subpixel in both.
SnappedPoint snap(const ClipPoint& point, const Viewport& viewport) {
  const float inverseW = 1.0f / static_cast<float>(point.w);
  const auto coordinate = [&](double clip, int size) {
    const float subpixels = std::fmin(std::fmax(static_cast<float>(clip) * inverseW, -kGuardBand), kGuardBand);
    return static_cast<int32_t>(std::lrintf(subpixels)) + size * (kSubpixels / 2);
  };
  return {coordinate(point.x, viewport.width), coordinate(point.y, viewport.height),
          point.x / point.w + viewport.width * (kSubpixels / 2.0),
          point.y / point.w + viewport.height * (kSubpixels / 2.0), point.z / point.w};
}

int64_t doubleArea(const SnappedPoint& a, const SnappedPoint& b, const SnappedPoint& c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{c.x - a.x} * (b.y - a.y);
}

/// Depths lie on the plane through the corners as they were before snapping, which would tilt it. A sliver that
/// snapping has changed by half its area takes the snapped corners, or its slopes could be anything.
void setDepthPlane(SnappedPoint a, SnappedPoint b, SnappedPoint c, ScreenTriangle& triangle) {
  const auto snappedArea = static_cast<double>(doubleArea(a, b, c));
  double area = (b.exactX - a.exactX) * (c.exactY - a.exactY) - (c.exactX - a.exactX) * (b.exactY - a.exactY);
  if (!(std::fabs(area - snappedArea) < snappedArea / 2)) {
    area = snappedArea;
    for (SnappedPoint* point : {&a, &b, &c})
      *point = {point->x, point->y, double(point->x), double(point->y), point->depth};
  }
  const double toB = b.depth - a.depth, toC = c.depth - a.depth, bias = triangle.back != 0 ? kBackFaceDepth : 1;
  const double perX = (toB * (c.exactY - a.exactY) - toC * (b.exactY - a.exactY)) / area;
  const double perY = (toC * (b.exactX - a.exactX) - toB * (c.exactX - a.exactX)) / area;
  triangle.depth = static_cast<float>((a.depth + perX * (a.x - a.exactX) + perY * (a.y - a.exactY)) * bias);
  triangle.depthPerX = static_cast<float>(perX * bias);
  triangle.depthPerY = static_cast<float>(perY * bias);
}

}  // namespace

void clipTriangle(const g3::vec4f (&clip)[3], const SweepDraw& draw, uint32_t drawIndex, uint32_t index,
                  const Viewport& viewport, Buffer<ScreenTriangle>& out) {
  ClipPolygon polygon;
  for (const g3::vec4f& p : clip) {
    if (!std::isfinite(double{p.x} + p.y + p.z + p.w)) return;
    polygon.points[polygon.count++] = {p.x, p.y, p.z, p.w};
  }
  for (int plane = 0; plane < kClipPlanes; ++plane) polygon = clipToPlane(polygon, plane);

  for (int i = 2; i < polygon.count; ++i) {
    const SnappedPoint a = snap(polygon.points[0], viewport);
    SnappedPoint b = snap(polygon.points[i - 1], viewport), c = snap(polygon.points[i], viewport);
    const int64_t area = doubleArea(a, b, c);
    // Screen y points down, so a counter-clockwise triangle has a negative area.
    if (area == 0 || !((area < 0) != draw.mirrored ? draw.keepFront : draw.keepBack)) continue;
    if (area < 0) std::swap(b, c);
    ScreenTriangle triangle{
        {a.x, b.x, c.x}, {a.y, b.y, c.y}, 0, 0, 0, drawIndex, 0, (area < 0) == draw.mirrored, index};
    setDepthPlane(a, b, c, triangle);
    if (findTiles(triangle, viewport)) out.push_back(triangle);
  }
}

}  // namespace meshkiln::render
