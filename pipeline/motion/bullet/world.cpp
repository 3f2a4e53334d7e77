// The simulation runs in the unit for which the model's masses and springs were tuned.
#include <btBulletDynamicsCommon.h>

#include <memory>

#include "pipeline/motion/rigid_world.hpp"

namespace meshkiln {
namespace {

constexpr float kGravity = 98;  ///< MMD's, in its units.
constexpr int kSubsteps = 2;

class BulletWorld : public RigidWorld {
 public:
  BulletWorld(const Rigging& rigging, std::span<const g3::Transform> places) : unit_(rigging.bodyUnit) {
    world_.setGravity({0, -kGravity, 0});
    for (size_t i = 0; i < places.size(); ++i) addBody(rigging.bodies[i], places[i]);
    for (const BodyJoint& joint : rigging.joints) addJoint(joint);
  }

  ~BulletWorld() override {
    for (const auto& joint : joints_) world_.removeConstraint(joint.get());
    for (const auto& body : bodies_) world_.removeRigidBody(body.get());
  }

  void step(float seconds, std::span<g3::Transform> places) override {
    for (int left = kSubsteps; left > 0; --left) {
      for (size_t i = 0; i < places.size(); ++i) {
        if (!bodies_[i]->isKinematicObject()) continue;
        const btTransform now = bodies_[i]->getWorldTransform(), goal = toBullet(places[i]);
        const float share = 1 / static_cast<float>(left);
        bodies_[i]->setWorldTransform(btTransform(now.getRotation().slerp(goal.getRotation(), share),
                                                  now.getOrigin().lerp(goal.getOrigin(), share)));
      }
      world_.stepSimulation(seconds / kSubsteps, 0);
    }
    for (size_t i = 0; i < places.size(); ++i) {
      const btVector3 origin = bodies_[i]->getWorldTransform().getOrigin() * unit_;
      const btQuaternion turn = bodies_[i]->getWorldTransform().getRotation();
      places[i] = {{origin.x(), origin.y(), origin.z()}, {turn.x(), turn.y(), turn.z(), turn.w()}};
    }
  }

 private:
  static btVector3 toBullet(g3::vec3f v) { return {v.x, v.y, v.z}; }

  btTransform toBullet(const g3::Transform& place) const {
    return btTransform({place.rotation.x, place.rotation.y, place.rotation.z, place.rotation.w},
                       toBullet(place.translation / unit_));
  }

  std::unique_ptr<btCollisionShape> shapeOf(const RigidBody& body) const {
    const btVector3 size = toBullet(body.size / unit_);
    if (body.shape == RigidBody::Shape::Box) return std::make_unique<btBoxShape>(size);
    if (body.shape == RigidBody::Shape::Capsule) return std::make_unique<btCapsuleShape>(size.x(), size.y());
    return std::make_unique<btSphereShape>(size.x());
  }

  void addBody(const RigidBody& source, const g3::Transform& place) {
    btCollisionShape* shape = shapes_.emplace_back(shapeOf(source)).get();
    const float mass = source.drive == RigidBody::Drive::ByNode ? 0 : source.mass;
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape);
    if (mass > 0) shape->calculateLocalInertia(mass, info.m_localInertia);
    info.m_startWorldTransform = toBullet(place);
    info.m_linearDamping = source.linearDamping;
    info.m_angularDamping = source.angularDamping;
    info.m_restitution = source.restitution;
    info.m_friction = source.friction;
    btRigidBody& body = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
    if (mass == 0) body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    body.setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(&body, source.group, source.collidesWith);
  }

  void addJoint(const BodyJoint& source) {
    btRigidBody &first = *bodies_[source.bodies[0]], &second = *bodies_[source.bodies[1]];
    if (first.isKinematicObject() && second.isKinematicObject()) return;
    auto& joint = *joints_.emplace_back(std::make_unique<btGeneric6DofSpringConstraint>(
        first, second, toBullet(source.bodyFromJoint[0]), toBullet(source.bodyFromJoint[1]), true));
    joint.setUseFrameOffset(false);  // As in the Bullet that MMD has, for which models are tuned.
    joint.setLinearLowerLimit(toBullet(source.lowest / unit_));
    joint.setLinearUpperLimit(toBullet(source.highest / unit_));
    joint.setAngularLowerLimit(toBullet(source.leastTurn));
    joint.setAngularUpperLimit(toBullet(source.mostTurn));
    for (int axis = 0; axis < 6; ++axis) {
      const float stiffness = toBullet(axis < 3 ? source.stiffness : source.turnStiffness)[axis % 3];
      joint.enableSpring(axis, stiffness > 0);
      joint.setStiffness(axis, stiffness);
    }
    world_.addConstraint(&joint);
  }

  float unit_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  std::vector<std::unique_ptr<btGeneric6DofSpringConstraint>> joints_;
};

}  // namespace

[[gnu::visibility("default")]] RigidWorld* meshkilnMakeRigidWorld(const Rigging& rigging,
                                                                  std::span<const g3::Transform> places) {
  return new BulletWorld(rigging, places);
}

}  // namespace meshkiln
