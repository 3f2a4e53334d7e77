// Skeletons of other builds, names and axes, made in code.
#pragma once

#include "pipeline/motion/posing.hpp"

namespace meshkiln::test {

struct Build {
  std::array<const char*, 9>
      names;  ///< Hips, spine, head, three for an arm and three for a leg. A side's mark goes first.
  float leg = 0.45f, hipWidth = 0.1f;
  float armDroop = 0;                   ///< Radians below the level.
  quatf jointAxes = quatf::identity();  ///< Of every joint, in the world.
};

inline Document figureOf(const Build& build) {
  Document document{.scenes = {{"", {0}}}};
  std::vector<vec3f> places;
  const auto add = [&](std::string name, int parent, vec3f offset) {
    places.push_back((parent == kNone ? vec3f{} : places[parent]) + offset);
    const g3::Transform own = parent == kNone ? g3::Transform{offset, build.jointAxes}
                                              : g3::Transform{rotate(conjugate(build.jointAxes), offset)};
    document.nodes.push_back({std::move(name), own});
    if (parent != kNone) document.nodes[parent].children.push_back(static_cast<int>(places.size() - 1));
    return static_cast<int>(places.size() - 1);
  };
  const int hips = add(build.names[0], kNone, {0, 2 * build.leg + 0.08f, 0}),
            spine = add(build.names[1], hips, {0, 0.4f, 0});
  add(build.names[2], spine, {0, 0.2f, 0});
  for (const auto& [side, x] : {std::pair<std::string, float>("Left", 1), {"Right", -1}}) {
    const vec3f along = vec3f{x * std::cos(build.armDroop), -std::sin(build.armDroop), 0} * 0.3f;
    add(side + build.names[5], add(side + build.names[4], add(side + build.names[3], spine, {0.2f * x, 0, 0}), along),
        along);
    add(side + build.names[8],
        add(side + build.names[7], add(side + build.names[6], hips, {build.hipWidth * x, 0, 0}), {0, -build.leg, 0}),
        {0, -build.leg, 0});
  }
  return document;
}

inline constexpr std::array<const char*, 9> kMixamoNames = {"Hips", "Spine", "Head", "Arm", "ForeArm",
                                                            "Hand", "UpLeg", "Leg",  "Foot"};
inline constexpr std::array<const char*, 9> kUnrealNames = {"pelvis", "spine_01", "head",  "_upperarm", "_lowerarm",
                                                            "_hand",  "_thigh",   "_calf", "_foot"};
inline constexpr std::array<const char*, 9> kNoNames = {"a", "b", "c", "D", "E", "Fx", "G", "H", "I"};

inline Track turning(int node, vec3f axis, float radians) {
  const vec3f part = axis * std::sin(radians / 2);
  return {node,
          TrackTarget::Rotation,
          Interpolation::Linear,
          {0, 1},
          {0, 0, 0, 1, part.x, part.y, part.z, std::cos(radians / 2)}};
}

}  // namespace meshkiln::test
