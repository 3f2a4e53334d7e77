#include <algorithm>
#include <cmath>

#include "renderer/scene/viewport.hpp"

namespace meshkiln::render {

Camera Camera::lookingAt(g3::vec3f eye, g3::vec3f target, const g3::Lens& lens) {
  const g3::vec3f back = g3::normalize(eye - target);
  const bool vertical = std::fabs(back.x) + std::fabs(back.z) < 1e-6f;
  const g3::vec3f right = vertical ? g3::vec3f{1, 0, 0} : g3::normalize(g3::cross({0, 1, 0}, back));
  return {g3::mat4f::fromColumns(right, g3::cross(back, right), back, eye), lens};
}

float groundRadius(const Box& bounds) {
  constexpr float kReach = 0.7f;  // Of the bounds' diagonal or height, which leaves room for the shadow's soft rim.
  const g3::vec3f size = bounds.high - bounds.low;
  return kReach * std::max(std::hypot(size.x, size.z), size.y);
}

g3::vec3f groundCentre(const Box& bounds) {
  const float clearance = 1e-4f * groundRadius(bounds);  // A flat underside must stay in front.
  return {bounds.centre().x, bounds.low.y - clearance, bounds.centre().z};
}

Viewport::Viewport(const Camera& camera, int frameWidth, int frameHeight, int sampleCount)
    : width(frameWidth),
      height(frameHeight),
      samples(sampleCount),
      orthographic(camera.lens.orthographic),
      zNear(camera.lens.zNear),
      zFar(camera.lens.zFar),
      viewFromWorld(g3::affineInverse(camera.worldFromCamera)) {
  const g3::Lens& lens = camera.lens;
  const float halfHeight = orthographic ? lens.halfHeight : std::tan(lens.fovY / 2);
  scaleY = static_cast<float>(height) / 2 / halfHeight;
  scaleX = lens.aspect > 0 ? static_cast<float>(width) / 2 / (halfHeight * lens.aspect) : scaleY;
}

g3::mat4f Viewport::clipFromView() const {
  const float x = scaleX * kSubpixels, y = -scaleY * kSubpixels;
  if (!orthographic) return {{x, 0, 0, 0, 0, y, 0, 0, 0, 0, 0, -1, 0, 0, zNear, 0}};
  return {{x, 0, 0, 0, 0, y, 0, 0, 0, 0, 1 / (zFar - zNear), 0, 0, 0, zFar / (zFar - zNear), 1}};
}

}  // namespace meshkiln::render
