// VRM's spring bones, as VRMC_springBone 1.0 gives them: Verlet integration of each bone's tail.
#include "pipeline/motion/physics.hpp"

namespace meshkiln {
namespace {

class Springs : public Simulation {
 public:
  Springs(const Rigging& rigging, const NodePoses& poses)
      : rigging_(rigging), restLocal_(poses.local), springOfNode_(poses.world.size(), kNone) {
    for (const SpringBone& bone : rigging.springs) {
      const vec3f tail =
          affineInverse(spaceOf(bone, poses)).transformPoint(poses.world[bone.node].transformPoint(bone.tail));
      springOfNode_[bone.node] = static_cast<int>(tails_.size());
      tails_.push_back({tail, tail});
      turned.push_back(bone.node);
    }
  }

  void step(NodePoses& poses) override {
    for (const int node : poses.hierarchy.order) {
      const int spring = springOfNode_[node];
      if (spring != kNone) poses.local[node].rotation = restLocal_[node].rotation;
      poses.update(node);
      if (spring != kNone) swing(rigging_.springs[spring], tails_[spring], poses);
    }
  }

 private:
  /// In the space of the bone's centre.
  struct Tail {
    vec3f now, before;
  };

  static mat4f spaceOf(const SpringBone& bone, const NodePoses& poses) {
    return bone.centre == kNone ? mat4f::identity() : poses.world[bone.centre];
  }

  /// Out of a sphere or a capsule, by the shortest way.
  static vec3f pushedOut(vec3f point, float radius, const SpringCollider& collider, const mat4f& world) {
    const vec3f from = world.transformPoint(collider.from), axis = world.transformPoint(collider.to) - from;
    const vec3f nearest =
        from + axis * (dot(axis, axis) > 0 ? std::clamp(dot(point - from, axis) / dot(axis, axis), 0.0f, 1.0f) : 0);
    const float least = radius + collider.radius * length(world.column(1));
    return length(point - nearest) < least ? nearest + normalize(point - nearest) * least : point;
  }

  void swing(const SpringBone& bone, Tail& tail, NodePoses& poses) const {
    const mat4f space = spaceOf(bone, poses);
    const vec3f head = poses.position(bone.node), atRest = poses.world[bone.node].transformPoint(bone.tail) - head;
    const float scale = length(poses.world[bone.node].column(1));
    const auto atLength = [&](vec3f point) { return head + normalize(point - head) * length(atRest); };
    const vec3f now = space.transformPoint(tail.now),
                inertia = (now - space.transformPoint(tail.before)) * (1 - std::clamp(bone.drag, 0.0f, 1.0f));
    vec3f next =
        atLength(now + inertia + (normalize(atRest) * bone.stiffness + bone.gravity) * (scale / kStepsPerSecond));
    for (const int index : bone.colliders)
      next = atLength(
          pushedOut(next, bone.radius * scale, rigging_.colliders[index], poses.world[rigging_.colliders[index].node]));
    if (!std::isfinite(dot(next, next))) next = head + atRest;
    tail = {affineInverse(space).transformPoint(next), tail.now};
    poses.turnBy(bone.node, turnBetween(atRest, next - head));
  }

  const Rigging& rigging_;
  std::vector<g3::Transform> restLocal_;
  std::vector<int> springOfNode_;
  std::vector<Tail> tails_;
};

}  // namespace

std::unique_ptr<Simulation> simulateSprings(const Rigging& rigging, const NodePoses& poses) {
  return std::make_unique<Springs>(rigging, poses);
}

}  // namespace meshkiln
