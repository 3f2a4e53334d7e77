// Skinning that keeps a limb's volume where it bends or twists: MMD's SDEF and QDEF.
#pragma once

#include <cstdint>

#include "meshkiln/geometry.hpp"

namespace meshkiln::g3 {
namespace detail {

/// A joint's matrix, taken to be a rotation and one scale, which is negative if it mirrors.
struct RigidJoint {
  quatf rotation;
  float scale;

  explicit RigidJoint(const mat4f& matrix) {
    const Transform parts = decompose(matrix);
    // A mirror in X is a half turn about X and a mirror through the origin.
    rotation = parts.scale.x < 0 ? parts.rotation * quatf{1, 0, 0, 0} : parts.rotation;
    scale = parts.scale.x;
  }
};

inline quatf addScaled(quatf sum, quatf q, float weight) {
  return {sum.x + q.x * weight, sum.y + q.y * weight, sum.z + q.z * weight, sum.w + q.w * weight};
}

inline mat4f blendSpherically(const SkinBlend& blend, const mat4f& first, const mat4f& second, float share) {
  const RigidJoint from(first), to(second);
  const float scale = from.scale + (to.scale - from.scale) * share;
  Transform result{lerp(first.transformPoint(blend.centre), second.transformPoint(blend.centre), share),
                   slerp(from.rotation, to.rotation, share),
                   {scale, scale, scale}};
  result.translation += (first.transformDir(blend.spread) - second.transformDir(blend.spread)) * (share * (1 - share)) -
                        rotate(result.rotation, blend.centre) * scale;
  return result.matrix();
}

/// Kavan et al., "Skinning with Dual Quaternions", 2007.
template <class InfluenceAt>
mat4f blendDualQuaternions(uint32_t count, InfluenceAt influenceAt, const mat4f* joints) {
  quatf real{}, dual{};
  float scale = 0;
  for (uint32_t slot = 0; slot < count; ++slot) {
    const auto influence = influenceAt(slot);
    if (influence.weight == 0) continue;
    const RigidJoint joint(joints[influence.joint]);
    const vec3f origin = joints[influence.joint].column(3);
    const float weight = dot(real, joint.rotation) < 0 ? -influence.weight : influence.weight;
    real = addScaled(real, joint.rotation, weight);
    dual = addScaled(dual, quatf{origin.x, origin.y, origin.z, 0} * joint.rotation, weight);
    scale += joint.scale * influence.weight;
  }
  const quatf moved = dual * conjugate(real);
  const float size = dot(real, real) > 0 ? dot(real, real) : 1;
  return Transform{vec3f{moved.x, moved.y, moved.z} / size, normalize(real), {scale, scale, scale}}.matrix();
}

}  // namespace detail

/// World from mesh for a vertex whose method is not SkinMethod::Linear. `influenceAt(slot)` gives a joint and a weight
/// for each slot below `count`, which is at least 2.
template <class InfluenceAt>
mat4f blendRigidly(const SkinBlend& blend, uint32_t count, InfluenceAt influenceAt, const mat4f* joints) {
  if (blend.method == SkinMethod::DualQuaternion) return detail::blendDualQuaternions(count, influenceAt, joints);
  const auto first = influenceAt(0), second = influenceAt(1);
  if (second.weight == 0) return joints[first.joint];
  return detail::blendSpherically(blend, joints[first.joint], joints[second.joint], second.weight);
}

}  // namespace meshkiln::g3
