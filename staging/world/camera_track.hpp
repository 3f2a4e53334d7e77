#pragma once

#include <algorithm>

#include "meshkiln/renderer/renderer.hpp"
#include "staging/world/easing.hpp"

namespace meshkiln {

struct CameraKey {
  double time = 0;
  g3::vec3f eye{}, lookAt{};
  float fov = 35;  ///< Vertical, in degrees.
  Easing easing;   ///< Of the move that ends at this key.
};

/// Holds before the first key and after the last. There must be a key, and times must ascend.
inline render::Camera cameraAlong(std::span<const CameraKey> keys, double seconds) {
  const auto next = std::ranges::upper_bound(keys, seconds, {}, &CameraKey::time);
  const CameraKey& from = next == keys.begin() ? *next : next[-1];
  const CameraKey& to = next == keys.end() ? from : *next;
  const auto share = static_cast<float>(&from == &to ? 0 : to.easing((seconds - from.time) / (to.time - from.time)));
  const g3::vec3f eye = g3::lerp(from.eye, to.eye, share), target = g3::lerp(from.lookAt, to.lookAt, share);
  const float fov = std::clamp(from.fov + (to.fov - from.fov) * share, 0.01f, 179.0f);
  return render::Camera::lookingAt(eye, target,
                                   {.fovY = fov * (g3::kPi / 180), .zNear = g3::length(eye - target) * 1e-4f});
}

}  // namespace meshkiln
