#include <bit>

#include "pipeline/import/mmd/solver.hpp"

namespace meshkiln::mmd {
namespace {

vec3f mirrored(vec3f v) { return {v.x, v.y, -v.z}; }

/// Turned about Z, then X, then Y.
g3::Transform placeOf(vec3f position, vec3f angles, float metresPerUnit) {
  return {mirrored(position) * metresPerUnit,
          turnAbout({0, 1, 0}, -angles.y) * turnAbout({1, 0, 0}, -angles.x) * turnAbout({0, 0, 1}, angles.z)};
}

template <class Values>
Values readTame(Cursor& in) {
  constexpr float kLargest = 1e15f;
  auto numbers = in.read<std::array<float, sizeof(Values) / sizeof(float)>>();
  for (float& number : numbers) number = std::isnan(number) ? 0 : std::clamp(number, -kLargest, kLargest);
  return std::bit_cast<Values>(numbers);
}

}  // namespace

Body readBody(Cursor& in, int bone) {
  return {bone,
          in.read<uint8_t>(),
          in.read<uint16_t>(),
          in.read<uint8_t>(),
          readTame<vec3f>(in),
          readTame<vec3f>(in),
          readTame<vec3f>(in),
          readTame<std::array<float, 5>>(in),
          in.read<uint8_t>()};
}

Joint readJoint(Cursor& in, std::array<int, 2> bodies) {
  const auto [position, angles, lowest, highest, leastTurn, mostTurn, stiffness, turnStiffness] =
      readTame<std::array<vec3f, 8>>(in);
  return {bodies, position, angles, lowest, highest, leastTurn, mostTurn, stiffness, turnStiffness};
}

Rigging riggingOf(const Model& model, float metresPerUnit) {
  Rigging rigging{.bodyUnit = metresPerUnit};
  for (int bone = 0; bone < std::ssize(model.bones); ++bone)
    if (const Append& append = model.bones[bone].append;
        append.rotation && append.source != kNone && std::isfinite(append.ratio))
      rigging.followers.push_back({bone, append.source, append.ratio});

  for (const Body& body : model.bodies) {
    const int bone = static_cast<size_t>(body.bone) < model.bones.size() ? body.bone : kNone;
    const auto [mass, linearDamping, angularDamping, restitution, friction] = body.massDampingsRestitutionFriction;
    rigging.bodies.push_back(
        {bone,
         placeOf(body.position - (bone == kNone ? vec3f{} : model.bones[bone].position), body.angles, metresPerUnit),
         static_cast<RigidBody::Shape>(body.shape % 3), componentMax(body.size, {1e-3f, 1e-3f, 1e-3f}) * metresPerUnit,
         mass > 0 ? static_cast<RigidBody::Drive>(body.drive % 3) : RigidBody::Drive::ByNode, mass, linearDamping,
         angularDamping, restitution, friction, static_cast<uint16_t>(1 << (body.group & 15)), body.collidesWith});
  }
  for (const Joint& joint : model.joints) {
    if (joint.bodies[0] == joint.bodies[1] ||
        std::ranges::any_of(joint.bodies, [&](size_t body) { return body >= model.bodies.size(); }))
      continue;
    const auto seenFrom = [&](int index) {
      const Body& body = model.bodies[index];
      return decompose(affineInverse(placeOf(body.position, body.angles, metresPerUnit).matrix()) *
                       placeOf(joint.position, joint.angles, metresPerUnit).matrix());
    };
    // A mirror in Z reverses travel along it, and turns about the other two axes.
    const vec3f &low = joint.lowest, &high = joint.highest, &least = joint.leastTurn, &most = joint.mostTurn;
    rigging.joints.push_back({joint.bodies,
                              {seenFrom(joint.bodies[0]), seenFrom(joint.bodies[1])},
                              vec3f{low.x, low.y, -high.z} * metresPerUnit,
                              vec3f{high.x, high.y, -low.z} * metresPerUnit,
                              {-most.x, -most.y, least.z},
                              {-least.x, -least.y, most.z},
                              joint.stiffness,
                              joint.turnStiffness});
  }
  return rigging;
}

}  // namespace meshkiln::mmd
