#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "pipeline/document/leverage.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

using Value = std::span<const float>;

quatf asRotation(Value value) { return normalize(quatf{value[0], value[1], value[2], value[3]}); }

/// How far `actual` lies from the value that the runtime gives at `fraction` of the way from `from` to `to`.
float deviation(TrackTarget target, Value actual, Value from, Value to, float fraction) {
  if (target == TrackTarget::Rotation) {
    const quatf turn = conjugate(asRotation(actual)) * slerp(asRotation(from), asRotation(to), fraction);
    return length(vec3f{turn.x, turn.y, turn.z});
  }
  float squares = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    const float difference = from[i] + (to[i] - from[i]) * fraction - actual[i];
    squares += difference * difference;
  }
  return std::sqrt(squares);
}

Value keyValue(const Track& track, size_t key) {
  const size_t width = valueWidth(track);
  return Value(track.values).subspan((track.interpolation == Interpolation::Cubic ? key * 3 + 1 : key) * width, width);
}

bool staysNear(const Track& track, Value value, float tolerance) {
  const size_t width = value.size();
  for (size_t key = 0; key < track.times.size(); ++key) {
    if (deviation(track.target, keyValue(track, key), value, value, 0) > tolerance) return false;
    if (track.interpolation != Interpolation::Cubic) continue;
    for (const size_t tangent : {key * 3, key * 3 + 2})
      if (std::ranges::count(Value(track.values).subspan(tangent * width, width), 0.0f) != std::ssize(value))
        return false;
  }
  return true;
}

std::vector<float> restValue(const Document& document, const Track& track) {
  const Node& node = document.nodes[track.node];
  const auto& [translation, rotation, scale] = node.transform;
  if (track.target == TrackTarget::Translation) return {translation.x, translation.y, translation.z};
  if (track.target == TrackTarget::Rotation) return {rotation.x, rotation.y, rotation.z, rotation.w};
  if (track.target == TrackTarget::Scale) return {scale.x, scale.y, scale.z};
  if (track.target == TrackTarget::FieldOfView) return {document.cameras[node.camera].lens.fovY};
  return restWeightsOf(document, node);
}

/// Douglas and Peucker's method: a span is divided at its worst key until every key is within the tolerance.
std::vector<bool> linearKeysNeeded(const Track& track, float tolerance) {
  std::vector<bool> needed(track.times.size());
  needed.front() = needed.back() = true;
  std::vector<std::pair<size_t, size_t>> spans{{0, track.times.size() - 1}};
  while (!spans.empty()) {
    const auto [first, last] = spans.back();
    spans.pop_back();
    const float duration = track.times[last] - track.times[first];
    size_t worstKey = first;
    float worst = tolerance;
    for (size_t key = first + 1; key < last; ++key) {
      const float fraction = duration > 0 ? (track.times[key] - track.times[first]) / duration : 0;
      const float error =
          deviation(track.target, keyValue(track, key), keyValue(track, first), keyValue(track, last), fraction);
      if (error > worst) std::tie(worst, worstKey) = std::pair(error, key);
    }
    if (worstKey == first) continue;
    if (last - first > 256) worstKey = (first + last) / 2;  // Bounds the time that a long, noisy track takes.
    needed[worstKey] = true;
    spans.insert(spans.end(), {{first, worstKey}, {worstKey, last}});
  }
  return needed;
}

std::vector<bool> stepKeysNeeded(const Track& track, float tolerance) {
  std::vector<bool> needed{true};
  for (size_t key = 1, held = 0; key < track.times.size(); ++key) {
    const Value value = keyValue(track, held);
    needed.push_back(deviation(track.target, keyValue(track, key), value, value, 0) > tolerance);
    if (needed.back()) held = key;
  }
  return needed;
}

Track withKeys(const Track& track, const std::vector<bool>& needed, Interpolation interpolation) {
  Track result{track.node, track.target, interpolation};
  for (size_t key = 0; key < needed.size(); ++key) {
    if (!needed[key]) continue;
    const Value value = keyValue(track, key);
    // q and -q are one rotation; the one nearer the last key packs into fewer bits.
    const bool negate = track.target == TrackTarget::Rotation && !result.values.empty() &&
                        dot(asRotation(value), asRotation(Value(result.values).last(4))) < 0;
    result.times.push_back(track.times[key]);
    for (const float number : value) result.values.push_back(negate ? -number : number);
  }
  return result;
}

Track reduced(const Track& track, float tolerance) {
  if (staysNear(track, keyValue(track, 0), tolerance)) {
    Track constant = withKeys(track, {true}, Interpolation::Step);
    constant.times = {0};
    return constant;
  }
  if (track.interpolation == Interpolation::Cubic) return track;
  const auto keysNeeded = track.interpolation == Interpolation::Step ? stepKeysNeeded : linearKeysNeeded;
  return withKeys(track, keysNeeded(track, tolerance), track.interpolation);
}

}  // namespace

void reduceKeys(Document& document, float error) {
  const Leverage leverage(document);
  for (Clip& clip : document.clips) {
    std::vector<Track> kept;
    for (const Track& track : clip.tracks) {
      const float tolerance = leverage.ofTrack(track) > 0 ? error / leverage.ofTrack(track) : 0;
      if (!staysNear(track, restValue(document, track), tolerance)) kept.push_back(reduced(track, tolerance));
    }
    clip.tracks = std::move(kept);
  }
}

}  // namespace meshkiln
