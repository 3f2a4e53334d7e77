// A g3::Pose with its own memory.
#pragma once

#include <vector>

#include "meshkiln/properties.hpp"
#include "meshkiln/skinning.hpp"

namespace meshkiln {

struct HostPose {
  std::vector<g3::Transform> local;
  std::vector<g3::mat4f> world;
  std::vector<float> weights;
  std::vector<uint8_t> hidden;

  /// A clip at a time, or the rest pose if `clip` is g3::kAbsent.
  explicit HostPose(const g3::Model& model, int clip = g3::kAbsent, float seconds = 0)
      : local(model.nodes.size()),
        world(model.nodes.size()),
        weights(model.restWeights.size()),
        hidden(model.nodes.size()) {
    g3::evaluatePose(model, clip, seconds, view());
  }

  g3::Pose view() { return {local.data(), world.data(), weights.data(), hidden.data()}; }
};

/// Calls `visit(const g3::PosedPrimitive&)` for each primitive that a scene shows at a clip's time.
template <class Visit>
void forEachPosedPrimitive(const g3::Model& model, size_t scene, int clip, float seconds, Visit&& visit) {
  HostPose pose(model, clip, seconds);
  std::vector<g3::mat4f> joints(g3::maxJointCount(model));
  g3::forEachPosedPrimitive(model, model.scenes[scene], pose.view(), joints.data(), visit);
}

}  // namespace meshkiln
