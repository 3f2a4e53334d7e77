// Ties MMD's rigid bodies to their bones.
#include "base/system/helper_path.hpp"
#include "base/system/shared_library.hpp"
#include "pipeline/motion/physics.hpp"
#include "pipeline/motion/rigid_world.hpp"

namespace meshkiln {
namespace {

class Bodies : public Simulation {
 public:
  Bodies(const Rigging& rigging, const NodePoses& poses)
      : bodies_(rigging.bodies), bodyOfNode_(poses.world.size(), kNone) {
    static const SharedLibrary kModule(helperPath("meshkiln-physics.so"), "Install meshkiln again, with Bullet");
    for (const RigidBody& body : bodies_) {
      if (body.drive != RigidBody::Drive::ByNode && body.node != kNone) {
        bodyOfNode_[body.node] = static_cast<int>(places_.size());
        turned.push_back(body.node);
      }
      places_.push_back(placeOf(body, poses));
    }
    // A bone that a joint pins keeps its length, however the joint stretches under load. Others move freely.
    for (const int node : turned)
      if (bodies_[bodyOfNode_[node]].drive == RigidBody::Drive::Simulated && isLoose(bodyOfNode_[node], rigging))
        moved.push_back(node);
    world_.reset(kModule.find<decltype(meshkilnMakeRigidWorld)>("meshkilnMakeRigidWorld")(rigging, places_));
  }

  void step(NodePoses& poses) override {
    for (size_t i = 0; i < bodies_.size(); ++i)
      if (bodies_[i].drive == RigidBody::Drive::ByNode) places_[i] = placeOf(bodies_[i], poses);
    world_->step(1 / kStepsPerSecond, places_);
    for (const int node : poses.hierarchy.order) {
      poses.update(node);
      const int body = bodyOfNode_[node];
      if (body == kNone) continue;
      const mat4f world = places_[body].matrix() * affineInverse(bodies_[body].nodeFromBody.matrix());
      poses.turnTo(node, world);
      if (std::ranges::count(moved, node) > 0) poses.moveTo(node, world.column(3));
    }
  }

 private:
  static g3::Transform placeOf(const RigidBody& body, const NodePoses& poses) {
    return body.node == kNone ? body.nodeFromBody : decompose(poses.world[body.node] * body.nodeFromBody.matrix());
  }

  /// Whether no joint pins the body at its bone's own position.
  bool isLoose(int body, const Rigging& rigging) const {
    constexpr float kSlackUnits = 0.3f;
    return std::ranges::none_of(rigging.joints, [&](const BodyJoint& joint) {
      const size_t end = joint.bodies[1] == body ? 1 : 0;
      const vec3f pivot = bodies_[body].nodeFromBody.matrix().transformPoint(joint.bodyFromJoint[end].translation);
      return joint.bodies[end] == body && joint.lowest == joint.highest &&
             length(pivot) < kSlackUnits * rigging.bodyUnit;
    });
  }

  const std::vector<RigidBody>& bodies_;
  std::vector<int> bodyOfNode_;
  std::vector<g3::Transform> places_;
  std::unique_ptr<RigidWorld> world_;
};

}  // namespace

std::unique_ptr<Simulation> simulateBodies(const Rigging& rigging, const NodePoses& poses) {
  return std::make_unique<Bodies>(rigging, poses);
}

}  // namespace meshkiln
