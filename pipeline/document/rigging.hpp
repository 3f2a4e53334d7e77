// What moves a model besides its clips' own keys. Importing bakes it into the clips.
// Positions are in the space of the node that they belong to, and times in seconds.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "meshkiln/appearance.hpp"

namespace meshkiln {

/// In place of an index into one of the Document's arrays.
inline constexpr int kNone = -1;

/// A node that takes a share of another's turn, as MMD's append bones do.
struct Follower {
  int node = kNone;
  int source = kNone;
  float ratio = 1;
};

struct RigidBody {
  enum class Shape : uint8_t { Sphere, Box, Capsule };
  /// `Turned` is simulated, but gives its node only the rotation.
  enum class Drive : uint8_t { ByNode, Simulated, Turned };

  int node = kNone;
  g3::Transform nodeFromBody;
  Shape shape = Shape::Sphere;
  g3::vec3f size{};  ///< A radius; half sides; or a radius and the length between the caps, along Y.
  Drive drive = Drive::ByNode;
  float mass = 1, linearDamping = 0, angularDamping = 0, restitution = 0, friction = 0;
  uint16_t group = 1, collidesWith = 0xFFFF;  ///< Bits.
};

/// Limits and springs along and about three axes.
struct BodyJoint {
  std::array<int, 2> bodies{};
  std::array<g3::Transform, 2> bodyFromJoint;
  g3::vec3f lowest{}, highest{}, leastTurn{}, mostTurn{};
  g3::vec3f stiffness{}, turnStiffness{};
};

/// A sphere, or a capsule from `from` to `to`.
struct SpringCollider {
  int node = kNone;
  g3::vec3f from{}, to{};
  float radius = 0;
};

/// One bone of VRM's spring chains. Parents come before their children.
struct SpringBone {
  int node = kNone;
  g3::vec3f tail{};
  float stiffness = 1, drag = 0.5f, radius = 0;
  g3::vec3f gravity{};  ///< In world space.
  int centre = kNone;   ///< The node whose motion gives the bone no inertia.
  std::vector<int> colliders;
};

/// What a VRM character's face does at a weight of 1.
struct Expression {
  struct MorphBind {
    int node, morph;
    float weight;
  };
  struct ColorBind {
    int material;
    g3::Parameter parameter;
    std::array<float, 4> value;
  };

  std::string name;  ///< As VRM 1.0 spells those that it defines.
  std::vector<MorphBind> morphs;
  std::vector<ColorBind> colors;
  int driver = kNone;  ///< In a motion file, the node whose X is the weight.
};

struct Rigging {
  std::vector<Follower> followers;  ///< In the order in which they apply.
  std::vector<RigidBody> bodies;
  std::vector<BodyJoint> joints;
  float bodyUnit = 1;  ///< The length for which masses and stiffnesses were tuned, in the nodes' units.
  std::vector<SpringCollider> colliders;
  std::vector<SpringBone> springs;
  std::vector<Expression> expressions;
};

}  // namespace meshkiln
