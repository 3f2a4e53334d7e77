// Samples and blends clips into memory that the caller owns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "meshkiln/model.hpp"

namespace meshkiln::g3 {

struct Pose {
  Transform* local;  ///< Parent from node, for each node.
  mat4f* world;      ///< World from node, for each node.
  float* weights;    ///< Morph weights; a node's start at NodeRecord::firstWeight.
  /// For each node, 0 if it is shown. Null if no clip of the model hides or shows one.
  uint8_t* hidden = nullptr;
};

constexpr bool animatesVisibility(const Model& model) {
  for (const PropertyTrackRecord& track : model.propertyTracks)
    if (track.property == Property::NodeVisible) return true;
  return false;
}

constexpr size_t poseBytes(const Model& model) {
  return model.nodes.size() * (sizeof(Transform) + sizeof(mat4f)) + model.restWeights.size() * sizeof(float) +
         (animatesVisibility(model) ? (size_t{model.nodes.size()} + 3) / 4 * 4 : 0);
}

/// Lays a pose out in poseBytes(model) bytes that are aligned for float.
inline Pose poseIn(const Model& model, void* memory) {
  auto* local = static_cast<Transform*>(memory);
  auto* world = static_cast<mat4f*>(static_cast<void*>(local + model.nodes.size()));
  auto* weights = static_cast<float*>(static_cast<void*>(world + model.nodes.size()));
  auto* hidden = static_cast<uint8_t*>(static_cast<void*>(weights + model.restWeights.size()));
  return {local, world, weights, animatesVisibility(model) ? hidden : nullptr};
}

/// Whether the node, or one of its ancestors, is hidden in a pose whose `world` is up to date.
constexpr bool isHidden(const Model& model, const Pose& pose, size_t node) {
  return (pose.hidden != nullptr ? pose.hidden[node] : model.nodes[node].hidden) != 0;
}

/// A track at one time: the keys on either side, and how far the time lies between them.
class TrackSample {
 public:
  template <class AnyTrackRecord>
  TrackSample(const Model& model, const AnyTrackRecord& track, float seconds)
      : TrackSample(model.view(track.times), model.view(track.values), track.keyCount, track.interpolation, seconds) {}

  TrackSample(const StreamView& times, const StreamView& values, uint32_t keyCount, Interpolation interpolation,
              float seconds)
      : values_(values), cubic_(interpolation == Interpolation::Cubic) {
    for (uint32_t after = keyCount; after - key_ > 1;) {
      const uint32_t middle = key_ + (after - key_) / 2;
      (times.number(middle) <= seconds ? key_ : after) = middle;
    }
    const float start = times.number(key_);
    if (interpolation == Interpolation::Step || key_ + 1 == keyCount || !(seconds > start)) return;
    span_ = times.number(key_ + 1) - start;
    fraction_ = (seconds - start) / span_;
  }

  float number(uint32_t component) const {
    const size_t element = cubic_ ? size_t{key_} * 3 + 1 : key_;
    const float from = values_.number(element, component), t = fraction_;
    if (t == 0) return from;
    if (!cubic_) return from + (values_.number(element + 1, component) - from) * t;
    const float leaving = values_.number(element + 1, component) * span_;
    const float arriving = values_.number(element + 2, component) * span_;
    const float to = values_.number(element + 3, component);
    return from + (to - from) * (t * t * (3 - 2 * t)) + (leaving * (1 - t) - arriving * t) * (t * (1 - t));
  }

  vec3f vec3() const { return {number(0), number(1), number(2)}; }

  quatf rotation() const {
    if (cubic_ || fraction_ == 0) return normalize(quatf{number(0), number(1), number(2), number(3)});
    return slerp(rotationAt(key_), rotationAt(key_ + 1), fraction_);
  }

 private:
  quatf rotationAt(size_t key) const {
    const vec4f value = values_.vec4(key);
    return normalize(quatf{value.x, value.y, value.z, value.w});
  }

  StreamView values_;
  bool cubic_;
  uint32_t key_ = 0;  ///< The last key not after the time, or the first key.
  float span_ = 0;    ///< Seconds to the next key.
  float fraction_ = 0;
};

/// Sets `local` and `weights` to the rest pose.
inline void resetPose(const Model& model, const Pose& pose) {
  for (uint32_t i = 0; i < model.nodes.size(); ++i) pose.local[i] = model.nodes[i].rest;
  for (uint32_t i = 0; i < model.restWeights.size(); ++i) pose.weights[i] = model.restWeights[i];
  for (uint32_t i = 0; pose.hidden != nullptr && i < model.nodes.size(); ++i)
    pose.hidden[i] = static_cast<uint8_t>(model.nodes[i].hidden);
}

/// Overwrites the parts of `local` and `weights` that the clip moves. Time holds at the clip's ends.
inline void applyClip(const Model& model, const ClipRecord& clip, float seconds, const Pose& pose) {
  for (const TrackRecord& track : model.tracks[clip.tracks]) {
    const TrackSample sample(model, track, seconds);
    Transform& local = pose.local[track.node];
    switch (track.target) {
      case TrackTarget::Translation:
        local.translation = sample.vec3();
        break;
      case TrackTarget::Rotation:
        local.rotation = sample.rotation();
        break;
      case TrackTarget::Scale:
        local.scale = sample.vec3();
        break;
      case TrackTarget::MorphWeights:
        for (uint32_t morph = 0; morph < track.values.components; ++morph)
          pose.weights[model.nodes[track.node].firstWeight + morph] = sample.number(morph);
        break;
      case TrackTarget::FieldOfView:  // No part of a pose: see lensAt().
        break;
    }
  }
  if (pose.hidden == nullptr) return;
  for (const PropertyTrackRecord& track : model.propertyTracks)
    if (track.property == Property::NodeVisible && &model.clips[static_cast<size_t>(track.clip)] == &clip)
      pose.hidden[track.object] = TrackSample(model, track, seconds).number(0) != 0 ? 0 : 1;
}

/// Sets `local` and `weights` to a clip at a time, or to the rest pose if `clip` is kAbsent.
inline void sampleClip(const Model& model, int32_t clip, float seconds, const Pose& pose) {
  resetPose(model, pose);
  if (clip != kAbsent) applyClip(model, model.clips[static_cast<size_t>(clip)], seconds, pose);
}

/// Moves `local` and `weights` of `pose` towards those of `other`: not at all for an `amount` of 0, all the way for 1.
inline void blendPose(const Model& model, const Pose& pose, const Pose& other, float amount) {
  for (uint32_t i = 0; i < model.nodes.size(); ++i) {
    const Transform &from = pose.local[i], &to = other.local[i];
    pose.local[i] = {lerp(from.translation, to.translation, amount), slerp(from.rotation, to.rotation, amount),
                     lerp(from.scale, to.scale, amount)};
  }
  for (uint32_t i = 0; i < model.restWeights.size(); ++i)
    pose.weights[i] += (other.weights[i] - pose.weights[i]) * amount;
}

/// Computes `world` from `local`.
inline void updateWorld(const Model& model, const Pose& pose) {
  for (const int32_t index : model.nodeOrder) {
    const NodeRecord& node = model.nodes[static_cast<size_t>(index)];
    const mat4f local =
        node.matrix == kAbsent ? pose.local[index].matrix() : model.matrix(static_cast<size_t>(node.matrix));
    pose.world[index] = node.parent == kAbsent ? local : pose.world[node.parent] * local;
    if (pose.hidden != nullptr && pose.hidden[index] != 1)
      pose.hidden[index] = node.parent != kAbsent && pose.hidden[node.parent] != 0 ? kHiddenByAncestor : 0;
  }
}

/// Fills all of `pose` for a clip at a time, or for the rest pose if `clip` is kAbsent.
inline void evaluatePose(const Model& model, int32_t clip, float seconds, const Pose& pose) {
  sampleClip(model, clip, seconds, pose);
  updateWorld(model, pose);
}

}  // namespace meshkiln::g3
