// What a frame is drawn onto: planes of one value for each pixel, in memory that the caller owns.
#pragma once

#include <tuple>

#include "meshkiln/math.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln::render {

/// A plane is empty, and then costs nothing, or has width times height values, in rows from the top. All are written.
struct Film {
  std::span<Rgba8> color;       ///< As a display shows it: sRGB with straight alpha.
  std::span<g3::vec4f> linear;  ///< Light times the exposure, before the tone map, premultiplied.

  // The planes of geometry hold the nearest surface's value at the pixel's centre, and 0 where there is none.
  // Glass and blended surfaces count. Fog, outlines, the skeleton and the ground do not.
  std::span<float> depth;          ///< Along the view's axis, in world units.
  std::span<uint16_t> nearness;    ///< 65535 at the front of the sphere around Settings::bounds, 1 at its back.
  std::span<g3::vec3f> normal;     ///< In world space, on the side that is seen, with the normal map.
  std::span<g3::vec3f> position;   ///< In world space.
  std::span<g3::vec3f> albedo;     ///< The base colour, linear.
  std::span<uint32_t> objectId;    ///< Draw::objectId plus 1.
  std::span<uint32_t> materialId;  ///< Draw::materialId plus 1.
  std::span<uint8_t> coverage;     ///< 255.

  template <class Visit>
  void forEachGeometryPlane(const Visit& visit) const {
    std::apply([&](auto... planes) { (visit(planes), ...); },
               std::tuple(depth, nearness, normal, position, albedo, objectId, materialId, coverage));
  }

  bool hasGeometry() const {
    bool any = false;
    forEachGeometryPlane([&](auto plane) { any = any || !plane.empty(); });
    return any;
  }
};

}  // namespace meshkiln::render
