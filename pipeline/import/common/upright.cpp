#include "pipeline/import/common/upright.hpp"

#include "pipeline/document/origin.hpp"

#include <algorithm>
#include <map>
#include <numbers>

namespace meshkiln {

namespace {

/// No node's scale reaches these, so they follow a change of unit here.
void scaleLengthsInMetres(Document& document, float factor) {
  for (Camera& camera : document.cameras)
    for (float* length : {&camera.lens.zNear, &camera.lens.zFar, &camera.lens.halfHeight}) *length *= factor;
  for (Light& entry : document.lights) {
    entry.light.range *= factor;
    if (entry.light.type != g3::LightType::Directional) entry.light.intensity *= factor * factor;
  }
  for (Material& material : document.materials) material.surface.attenuationDistance *= factor;
}

}  // namespace

quatf uprightRotation(UpAxis up) {
  constexpr float kHalf = std::numbers::sqrt2_v<float> / 2;
  if (up == UpAxis::Y) return quatf::identity();
  return up == UpAxis::Z ? quatf{-kHalf, 0, 0, kHalf} : quatf{0, 0, kHalf, kHalf};
}

void placeUpright(Document& document, const ImportSettings& settings, g3::Transform worldFromFile) {
  vec3f& scale = worldFromFile.scale;
  if (settings.up) worldFromFile.rotation = uprightRotation(*settings.up);
  if (const auto unit = settings.unitScale) {
    scaleLengthsInMetres(document, *unit / std::fabs(scale.y));
    scale = {std::copysign(*unit, scale.x), *unit, *unit};
  }
  addRoot(document, worldFromFile);
}

}  // namespace meshkiln
