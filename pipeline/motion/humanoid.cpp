#include "pipeline/motion/humanoid.hpp"

#include <iterator>

namespace meshkiln {
namespace {

/// The joints of skins with their ancestors; or without skins, every node that draws nothing.
std::vector<int> jointsOf(const Document& document, const Hierarchy& hierarchy) {
  std::vector<bool> isJoint(document.nodes.size());
  for (const Skin& skin : document.skins)
    for (const int joint : skin.joints)
      for (int node = joint; node != kNone && !isJoint[node]; node = hierarchy.parents[node]) isJoint[node] = true;
  std::vector<int> joints;
  std::ranges::copy_if(hierarchy.order, std::back_inserter(joints), [&](int index) {
    return document.skins.empty() ? document.nodes[index].camera == kNone && document.nodes[index].light == kNone
                                  : isJoint[index];
  });
  return joints;
}

}  // namespace

std::string nameOfHumanBone(size_t bone) {
  constexpr const char* kNames[] = {"hips",     "spine",    "chest", "upperChest", "neck",     "head", "Shoulder",
                                    "UpperArm", "LowerArm", "Hand",  "UpperLeg",   "LowerLeg", "Foot", "Toes"};
  constexpr const char* kFingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
  constexpr const char* kJoints[] = {"Metacarpal", "Proximal", "Intermediate", "Distal"};
  if (bone < kShoulder) return kNames[bone];
  const std::string side = bone < kShoulder + kBonesOnSide ? "left" : "right";
  bone = kShoulder + (bone - kShoulder) % kBonesOnSide;
  if (bone < kFirstFinger) return side + kNames[bone];
  const size_t finger = (bone - kFirstFinger) / 3, joint = (bone - kFirstFinger) % 3;
  return side + kFingers[finger] + kJoints[finger == 0 && joint < 2 ? joint : joint + 1];
}

size_t parentOfHumanBone(size_t bone) {
  if (bone < kShoulder) return bone == kHips ? bone : bone - 1;
  const size_t side = bone < kShoulder + kBonesOnSide ? kSides[0] : kSides[1], own = bone - side;
  if (own == kShoulder) return kUpperChest;
  if (own == kUpperLeg) return kHips;
  return own >= kFirstFinger && (own - kFirstFinger) % 3 == 0 ? kHand + side : bone - 1;
}

std::vector<std::string> Humanoid::missing() const {
  std::vector<std::string> names;
  if (nodes[kHips] == kNone) names.push_back(nameOfHumanBone(kHips));
  for (const size_t side : kSides)
    for (const size_t bone : {kUpperArm, kLowerArm, kHand, kUpperLeg, kLowerLeg, kFoot})
      if (nodes[bone + side] == kNone) names.push_back(nameOfHumanBone(bone + side));
  return names;
}

Humanoid findHumanoid(const Document& document) {
  Humanoid stated;
  for (int node = 0; node < std::ssize(document.nodes); ++node) {
    if (document.nodes[node].humanBone.empty()) continue;
    stated.foundBy = "vrm";
    for (size_t bone = 0; bone < kHumanBoneCount; ++bone)
      if (document.nodes[node].humanBone == nameOfHumanBone(bone)) stated.nodes[bone] = node;
  }
  if (stated.missing().empty()) return stated;

  const NodePoses rest(document);
  const std::vector<int> joints = jointsOf(document, rest.hierarchy);
  for (const std::span<const int> candidates :
       {std::span<const int>(joints), std::span<const int>(rest.hierarchy.order)})
    if (const Humanoid named = humanoidByNames(document, rest, candidates); named.missing().empty()) return named;
  if (const Humanoid shaped = humanoidByShape(rest, joints); shaped.missing().empty()) return shaped;
  return stated.foundBy.empty() ? humanoidByNames(document, rest, rest.hierarchy.order) : stated;
}

}  // namespace meshkiln
