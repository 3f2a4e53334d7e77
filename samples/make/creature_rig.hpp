// The creature's skeleton and clips. It faces +Z, so its left is +X.
#pragma once

#include "pipeline/document/document.hpp"

namespace meshkiln::samples {

/// Each is the index of a node. A right limb's joint is its left one's plus kLimbJoints.
enum Joint { kHips, kChest, kHead, kTail1, kTail2, kTail3, kThigh, kShin, kFoot, kArm, kWing };
inline constexpr int kLimbJoints = 5;
inline constexpr int kJointCount = kWing + kLimbJoints + 1;

enum CreatureMorph { kBlink, kGrin };

/// `side` is 1 for the left and -1 for the right.
constexpr int limb(Joint joint, float side) { return side > 0 ? joint : joint + kLimbJoints; }

vec3f restPosition(int joint);

/// Adds the joints as the document's first nodes, then a node for mesh 0, with the skin, scene and clips.
void addCreatureRig(Document& document);

}  // namespace meshkiln::samples
