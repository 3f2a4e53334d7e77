#include "pipeline/import/mmd/motion.hpp"

#include <algorithm>
#include <cmath>

namespace meshkiln::mmd {
namespace {

template <class Key>
struct Interval {
  const Key& from;
  const Key& to;
  float fraction;
};

template <class Key>
Interval<Key> intervalAt(const std::vector<Key>& keys, uint32_t frame) {
  const auto to = std::ranges::upper_bound(keys, frame, {}, &Key::frame);
  if (to == keys.begin()) return {*to, *to, 0};
  if (to == keys.end()) return {to[-1], to[-1], 0};
  return {to[-1], *to, static_cast<float>(frame - to[-1].frame) / static_cast<float>(to->frame - to[-1].frame)};
}

vec3f easeEach(vec3f from, vec3f to, const Curve* curves, float fraction) {
  return from + (to - from) * vec3f{curves[0](fraction), curves[1](fraction), curves[2](fraction)};
}

}  // namespace

float Curve::operator()(float fraction) const {
  if (fraction == 0 || (x1 == y1 && x2 == y2)) return fraction;
  const auto bezier = [](double first, double second, double t) {
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) / 127 + t * t * t;
  };
  double t = 0.5, step = 0.25;  // x never falls, so halving finds the t of the fraction.
  for (int i = 0; i < 24; ++i, step /= 2) t += bezier(x1, x2, t) < fraction ? step : -step;
  return static_cast<float>(bezier(y1, y2, t));
}

BoneKey boneAt(const std::vector<BoneKey>& keys, uint32_t frame) {
  const auto [from, to, fraction] = intervalAt(keys, frame);
  return {frame, easeEach(from.translation, to.translation, to.curves.data(), fraction),
          from.rotation == to.rotation ? from.rotation : slerp(from.rotation, to.rotation, to.curves[3](fraction))};
}

CameraKey cameraAt(const std::vector<CameraKey>& keys, uint32_t frame) {
  const auto [from, to, fraction] = intervalAt(keys, frame);
  return {.frame = frame,
          .distance = std::lerp(from.distance, to.distance, to.curves[4](fraction)),
          .target = easeEach(from.target, to.target, to.curves.data(), fraction),
          .angles = lerp(from.angles, to.angles, to.curves[3](fraction)),
          .fovDegrees = std::lerp(from.fovDegrees, to.fovDegrees, to.curves[5](fraction)),
          .orthographic = from.orthographic};
}

float weightAt(const std::vector<ValueKey>& keys, uint32_t frame) {
  const auto [from, to, fraction] = intervalAt(keys, frame);
  return std::lerp(from.value, to.value, fraction);
}

bool isSwitchedOn(const std::vector<ValueKey>& keys, uint32_t frame) {
  return keys.empty() || frame < keys[0].frame || intervalAt(keys, frame).from.value != 0;
}

}  // namespace meshkiln::mmd
