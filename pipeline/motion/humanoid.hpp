// Which of a skeleton's joints are which parts of a human body.
#pragma once

#include "pipeline/motion/posing.hpp"

namespace meshkiln {

/// The bones of the trunk, then those of the left side and of the right.
enum HumanBone : uint8_t {
  kHips,
  kSpine,
  kChest,
  kUpperChest,
  kNeck,
  kHead,
  kShoulder,
  kUpperArm,
  kLowerArm,
  kHand,
  kUpperLeg,
  kLowerLeg,
  kFoot,
  kToes,
  kFirstFinger,  ///< Three joints for each, from the thumb.
};

inline constexpr size_t kBonesOnSide = kFirstFinger + 15 - kShoulder, kHumanBoneCount = kShoulder + 2 * kBonesOnSide;
inline constexpr std::array<size_t, 2> kSides = {0, kBonesOnSide};  ///< Added to a bone: left, right.

/// As VRM 1.0 spells it, such as "leftUpperArm".
std::string nameOfHumanBone(size_t bone);
/// The bone next toward the hips, in a skeleton that has them all. The hips are their own.
size_t parentOfHumanBone(size_t bone);

struct Humanoid {
  Humanoid() { nodes.fill(kNone); }

  std::array<int, kHumanBoneCount> nodes;
  std::string_view foundBy;  ///< "vrm", "names", "shape", or "map" once a user has corrected it.

  /// The names of those bones that retargeting needs, and this lacks.
  std::vector<std::string> missing() const;
};

/// From the file's own map, else from the joints' names, else from the skeleton's shape. If none gives a whole
/// humanoid, the result has what the map or the names gave.
Humanoid findHumanoid(const Document& document);

// The steps of that. `joints` are the nodes that may be bones, parents first.
Humanoid humanoidByNames(const Document& document, const NodePoses& rest, std::span<const int> joints);
Humanoid humanoidByShape(const NodePoses& rest, std::span<const int> joints);

}  // namespace meshkiln
