#include "renderer/light/lighting.hpp"

#include <algorithm>
#include <cmath>

#include "renderer/light/studio.hpp"

namespace meshkiln::render {
namespace {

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

/// Past a comfortable level, more light from the lamps only approaches twice that level.
void tameLamps(FrameUniforms& frame, const Box& bounds) {
  constexpr float kComfortable = 1.2f;  // With the studio's, it brings a white surface to about the display's white.
  const float irradiance = irradianceOn(bounds, frame.lights, frame.viewport.viewFromWorld) * frame.exposure;
  if (!(irradiance > kComfortable)) return;
  const float share = kComfortable / irradiance;
  for (ViewLight& light : frame.lights) light.intensity = light.intensity * (share * (2 - share));
}

LampSpheres reachOf(std::span<const ViewLight> lights) {
  constexpr float kSlack = 1.001f;  // For rounding, so that a light that is left out would have added exactly nothing.
  LampSpheres spheres;
  for (size_t i = 0; i < lights.size() || i % kMaxLanes != 0; ++i) {
    const ViewLight light = i < lights.size() ? lights[i] : ViewLight{};
    const bool ranged = light.type != g3::LightType::Directional && light.inverseRangeSquared > 0;
    spheres.x.push_back(light.position.x);
    spheres.y.push_back(light.position.y);
    spheres.z.push_back(light.position.z);
    spheres.radiusSquared.push_back(i >= lights.size() ? -1 : ranged ? kSlack / light.inverseRangeSquared : Box::kHuge);
  }
  return spheres;
}

}  // namespace

float irradianceOn(const Box& bounds, std::span<const ViewLight> lights, const g3::mat4f& viewFromWorld) {
  std::array<float, 27> onGrid{};
  const float nearest =
      bounds.radius() / 4;  // A lamp inside the box is near some point of it, but lights little there.
  for (int i = 0; i < std::ssize(onGrid); ++i) {
    const auto along = [](float low, float high, int step) {
      return low + (high - low) * static_cast<float>(step % 3) / 2;
    };
    const g3::vec3f point =
        viewFromWorld.transformPoint({along(bounds.low.x, bounds.high.x, i), along(bounds.low.y, bounds.high.y, i / 3),
                                      along(bounds.low.z, bounds.high.z, i / 9)});
    for (const ViewLight& light : lights) {
      const float distance2 = std::max(g3::dot(light.position - point, light.position - point), nearest * nearest),
                  far = distance2 * light.inverseRangeSquared;
      const float falloff = light.type == g3::LightType::Directional ? 1 : std::max(1 - far * far, 0.0f) / distance2;
      const float irradiance = std::max({light.intensity.x, light.intensity.y, light.intensity.z}) * falloff;
      if (irradiance > 0) onGrid[i] += irradiance;
    }
  }
  std::ranges::sort(onGrid);
  return onGrid[onGrid.size() * 7 / 8];
}

FrameUniforms makeUniforms(const DrawList& list, const Camera& camera, const Viewport& viewport,
                           const Settings& settings, const Box& bounds) {
  FrameUniforms frame{&settings, viewport, settings.toneMap, settings.exposure, settings.background, settings.fog};
  frame.worldFromView = camera.worldFromCamera;
  frame.skyFromView = g3::mat4f::rotation(-settings.lightTurn, {0, 1, 0}) * skyFromViewOf(camera, settings);
  frame.viewFromSky = g3::transpose(frame.skyFromView);
  frame.keyDirection = frame.viewFromSky.transformDir(
      settings.environment ? settings.environment->keyDirection : rigOf(settings.studio).softboxes[0].direction);
  for (const PlacedLight& light : list.lights) frame.lights.push_back(lightInView(light, viewport.viewFromWorld));
  frame.reach = reachOf(frame.lights);
  if (bounds.hasExtent()) {
    if (settings.tameLamps && !frame.lights.empty()) tameLamps(frame, bounds);
    const float centre = -viewport.viewFromWorld.transformPoint(bounds.centre()).z;
    frame.nearestDepth = centre - bounds.radius();
    frame.farthestDepth = centre + bounds.radius();
  }
  return frame;
}

}  // namespace meshkiln::render
