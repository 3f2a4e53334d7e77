#include "renderer/light/shadow_map.hpp"

#include <algorithm>

#include "renderer/light/moments.hpp"

namespace meshkiln::render {
namespace {

constexpr int kBlurRadius = 2;  // In texels.

}  // namespace

Viewport aimShadowMap(ShadowMap& map, int side, g3::vec3f towardsLight, const Box& bounds, const FrameUniforms& frame) {
  // The border stays empty even after the blur, so whatever lies off the map is lit.
  const float half = static_cast<float>(side) / 2;
  const float radius = bounds.radius() * half / (half - 2 * kBlurRadius - 2), range = 2.2f * radius;
  const g3::Lens lens{.orthographic = true, .halfHeight = radius, .zNear = 0, .zFar = range};
  Camera camera = Camera::lookingAt({0, 0, 0}, -towardsLight, lens);
  camera.worldFromCamera = g3::mat4f::translation(bounds.centre() + towardsLight * radius) * camera.worldFromCamera;
  const Viewport viewport(camera, 2 * side, 2 * side, 1);

  map.side = side;
  map.moments.resize(static_cast<size_t>(side) * side);
  map.texelSize = radius / half;
  map.towardsLight = frame.viewport.viewFromWorld.transformDir(towardsLight);
  map.mapFromView = g3::mat4f::translation(half, half, 1) *
                    g3::mat4f::scaling(viewport.scaleX / 2, -viewport.scaleY / 2, 1 / range) *
                    (viewport.viewFromWorld * frame.worldFromView);
  return viewport;
}

std::vector<Viewport> aimLampShadow(LampShadow& shadow, const ViewLight& light, const Box& bounds,
                                    const FrameUniforms& frame) {
  constexpr int kSingleSide = 320, kCubeFaceSide = 160;
  constexpr float kOutside = 1.3f;  // From this many radii away, one view takes in the scene.
  const g3::vec3f position = frame.worldFromView.transformPoint(light.position);
  const float radius = bounds.radius(), distance = g3::length(bounds.centre() - position);
  const bool outside = distance > kOutside * radius;
  ShadowMap& map = shadow.map;
  shadow.faces = outside ? 1 : 6;
  map.side = outside ? kSingleSide : kCubeFaceSide;
  map.moments.resize(static_cast<size_t>(map.side) * map.side * shadow.faces);
  const float half = static_cast<float>(map.side) / 2;
  shadow.texelsPerSlope =
      (half - 2 * kBlurRadius - 2) * (outside ? std::sqrt(distance * distance - radius * radius) / radius : 1);
  shadow.nearest = outside ? distance - 1.1f * radius : 0;
  shadow.farthest = distance + 1.2f * radius;
  const g3::Lens lens{.fovY = 2 * std::atan(half / shadow.texelsPerSlope),
                      .zNear = outside ? shadow.nearest : radius / 256};
  const Camera first =
      outside ? Camera::lookingAt(position, bounds.centre(), lens) : Camera{g3::mat4f::translation(position), lens};
  map.mapFromView = g3::affineInverse(first.worldFromCamera) * frame.worldFromView;
  if (outside) return {Viewport(first, 2 * map.side, 2 * map.side, 1)};
  constexpr g3::vec3f kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  std::vector<Viewport> faces;
  for (int face = 0; face < 6; ++face) {
    const float sign = face % 2 == 0 ? 1 : -1;
    const int axis = face / 2;
    const Camera camera{
        g3::mat4f::fromColumns(kAxes[(axis + 1) % 3] * sign, kAxes[(axis + 2) % 3], kAxes[axis] * sign, position),
        lens};
    faces.emplace_back(camera, 2 * map.side, 2 * map.side, 1);
  }
  return faces;
}

void blurShadowMap(ShadowMap& map, Buffer<g3::vec4f>& scratch) {
  // The map is blurred as one long row, whose ends meet only in the empty border.
  const auto side = static_cast<size_t>(map.side), inner = map.moments.size() - side * 2 * kBlurRadius;
  scratch.resize(map.moments.size());
  blurFloats(&map.moments[0].x, 4 * side, 4 * inner, &scratch[kBlurRadius].x);
  std::fill_n(scratch.begin(), kBlurRadius, map.moments[0]);
  std::fill_n(&scratch[kBlurRadius + inner], kBlurRadius, map.moments[0]);
  blurFloats(&scratch[0].x, 4, 4 * inner, &map.moments[kBlurRadius * side].x);
}

g3::vec3f spreadDirection(int index, int count) {
  constexpr float kGoldenAngle = 2.3999632f;
  const float height = 1 - static_cast<float>(2 * index + 1) / static_cast<float>(count);
  const float radius = std::sqrt(1 - height * height), angle = kGoldenAngle * static_cast<float>(index);
  return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

}  // namespace meshkiln::render
