// One humanoid's clip, played by another of other axes, rest pose and proportions.
#pragma once

#include "pipeline/motion/humanoid.hpp"

namespace meshkiln {

/// A skeleton at rest. The humanoid lacks no bone that is needed.
struct Body {
  Body(const Document& document, const Humanoid& bones);

  int node(size_t bone) const { return humanoid.nodes[bone]; }
  /// Between the hip joints.
  vec3f pelvis(const NodePoses& poses) const {
    return (poses.position(node(kUpperLeg + kSides[0])) + poses.position(node(kUpperLeg + kSides[1]))) / 2;
  }

  Humanoid humanoid;
  NodePoses rest;
  float legLength = 0;
  vec3f left{};  ///< Level, and of unit length.
};

/// Adds tracks for the bones of `model` to `clip`, with a key for each of `times`. Each bone turns as its counterpart
/// does, limbs point the same way, the pelvis travels in proportion to the legs, and planted feet stay planted.
void retarget(const Clip& source, const Body& from, const Body& to, std::span<const float> times, Document& model,
              Clip& clip);

}  // namespace meshkiln
