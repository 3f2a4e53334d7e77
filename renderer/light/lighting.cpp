#include "renderer/light/lighting.hpp"

#include <algorithm>
#include <cmath>

#include "renderer/light/moments.hpp"
#include "renderer/light/studio.hpp"

namespace meshkiln::render {
namespace {

constexpr int kBlurRadius = 2;  // In texels.

ViewLight lightInView(const PlacedLight& placed, const g3::mat4f& viewFromWorld) {
  const g3::Light& light = placed.light;
  const g3::mat4f viewFromLight = viewFromWorld * placed.worldFromLight;
  const float coneScale = 1 / std::max(std::cos(light.innerConeAngle) - std::cos(light.outerConeAngle), 0.001f);
  return {light.type,
          viewFromLight.column(3),
          g3::normalize(viewFromLight.column(2)),
          light.color * light.intensity,
          light.range > 0 ? 1 / (light.range * light.range) : 0,
          coneScale,
          -std::cos(light.outerConeAngle) * coneScale};
}

/// The studio turns with the camera in every way, so any view is lit alike. An environment keeps its horizon level.
g3::mat4f skyFromViewOf(const Camera& camera, const Settings& settings) {
  const g3::mat4f& world = camera.worldFromCamera;
  const g3::mat4f turn = g3::mat4f::fromColumns(world.column(0), world.column(1), world.column(2), {0, 0, 0});
  if (!settings.lightsFollowCamera) return turn;
  if (!settings.environment) return g3::mat4f::identity();
  return g3::mat4f::rotation(std::atan2(world.column(0).z, world.column(0).x), {0, 1, 0}) * turn;
}

}  // namespace

FrameUniforms makeUniforms(const DrawList& list, const Camera& camera, const Viewport& viewport,
                           const Settings& settings, const Box& bounds) {
  FrameUniforms frame{&settings, viewport, settings.toneMap, settings.exposure, settings.background, settings.fog};
  frame.worldFromView = camera.worldFromCamera;
  frame.skyFromView = g3::mat4f::rotation(-settings.lightTurn, {0, 1, 0}) * skyFromViewOf(camera, settings);
  frame.viewFromSky = g3::transpose(frame.skyFromView);
  frame.keyDirection = frame.viewFromSky.transformDir(settings.environment ? settings.environment->keyDirection
                                                                           : studio::kSoftboxes[0].direction);
  for (const PlacedLight& light : list.lights) frame.lights.push_back(lightInView(light, viewport.viewFromWorld));
  if (!bounds.empty() && bounds.radius() > 0) {
    const float centre = -viewport.viewFromWorld.transformPoint(bounds.centre()).z;
    frame.nearestDepth = centre - bounds.radius();
    frame.farthestDepth = centre + bounds.radius();
  }
  return frame;
}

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

void blurShadowMap(ShadowMap& map, Buffer<g3::vec4f>& scratch) {
  // The map is blurred as one long row, whose ends meet only in the empty border.
  const auto side = static_cast<size_t>(map.side), inner = side * (side - 2 * kBlurRadius);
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
