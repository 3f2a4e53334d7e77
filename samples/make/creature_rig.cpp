#include "samples/make/creature_rig.hpp"

#include <algorithm>
#include <cmath>

#include "samples/make/shapes.hpp"

namespace meshkiln::samples {
namespace {

struct JointAtRest {
  const char* name;
  int parent;
  vec3f position;
};

constexpr JointAtRest kJoints[] = {
    {"Hips", kNone, {0, 0.36f, 0}},           {"Chest", kHips, {0, 0.52f, 0.02f}},
    {"Head", kChest, {0, 0.7f, 0.04f}},       {"Tail1", kHips, {0, 0.32f, -0.14f}},
    {"Tail2", kTail1, {0, 0.24f, -0.32f}},    {"Tail3", kTail2, {0, 0.24f, -0.48f}},
    {"Thigh", kHips, {0.135f, 0.3f, 0}},      {"Shin", kThigh, {0.15f, 0.18f, 0.04f}},
    {"Foot", kShin, {0.15f, 0.06f, 0}},       {"Arm", kChest, {0.15f, 0.56f, 0.06f}},
    {"Wing", kChest, {0.07f, 0.56f, -0.11f}},
};

struct CreaturePose {
  vec3f hipsShift{};
  std::vector<quatf> turns = std::vector(kJointCount, quatf::identity());
  float blink = 0, grin = 0;
};

quatf euler(float pitch, float yaw, float roll) {
  return quatf::rotation(yaw, {0, 1, 0}) * quatf::rotation(pitch, {1, 0, 0}) * quatf::rotation(roll, {0, 0, 1});
}

/// Bends a leg forwards at the knee so that its ankle lies `shift` from its resting place.
void plantFoot(CreaturePose& pose, float side, vec3f shift, float pitch) {
  const vec3f hip = restPosition(limb(kThigh, side)), knee = restPosition(limb(kShin, side));
  const vec3f ankle = restPosition(limb(kFoot, side)), hips = restPosition(kHips);
  const vec3f goal = rotate(conjugate(pose.turns[kHips]), ankle + shift - hips - pose.hipsShift) + hips - hip;
  const auto reach = [](vec3f v) { return std::hypot(v.y, v.z); };
  const auto lean = [](vec3f v) { return std::atan2(-v.z, -v.y); };
  const auto corner = [](float a, float b, float opposite) {
    return std::acos(std::clamp((a * a + b * b - opposite * opposite) / (2 * a * b), -1.0f, 1.0f));
  };
  const float upper = reach(knee - hip), lower = reach(ankle - knee);
  const float thigh = lean(goal) - corner(upper, reach(goal), lower) - lean(knee - hip);
  const float shin = lean(goal) + corner(lower, reach(goal), upper) - lean(ankle - knee);
  pose.turns[limb(kThigh, side)] = euler(thigh, 0, 0);
  pose.turns[limb(kShin, side)] = euler(shin - thigh, 0, 0);
  pose.turns[limb(kFoot, side)] = conjugate(pose.turns[kHips] * euler(shin, 0, 0)) * euler(pitch, 0, 0);
}

void wagTail(CreaturePose& pose, float phase, float swing) {
  for (const int joint : {kTail1, kTail2, kTail3})
    pose.turns[joint] = euler(0.1f, swing * std::sin(phase - 0.8f * static_cast<float>(joint - kHead)), 0);
}

float blinkAt(float progress, float when) { return ease(0.06f, 0.015f, std::fabs(progress - when)); }

/// Four steps on the spot.
CreaturePose walk(float progress) {
  const float phase = 2 * progress * kTurn, sway = std::sin(phase), stride = std::cos(phase);
  CreaturePose pose{.hipsShift = {0, -0.026f - 0.013f * std::cos(2 * phase), 0}, .blink = blinkAt(progress, 0.7f)};
  pose.turns[kHips] = euler(0.06f, -0.1f * stride, -0.05f * sway);
  pose.turns[kChest] = euler(0.03f * std::cos(2 * phase - 0.7f), 0.15f * stride, -0.03f * sway);
  pose.turns[kHead] = euler(-0.1f + 0.04f * std::cos(2 * phase - 1.5f), -0.04f * stride, 0.1f * std::sin(phase - 0.6f));
  pose.grin = 0.3f - 0.3f * std::cos(progress * kTurn);
  wagTail(pose, phase, 0.3f);
  for (const float side : {1.0f, -1.0f}) {
    const float lift = std::max(0.0f, -side * sway);
    plantFoot(pose, side, {0, 0.075f * lift * lift, 0.11f * side * stride}, -0.5f * lift * side * stride);
    pose.turns[limb(kArm, side)] = euler(0.6f * side * stride, 0, -0.3f * side);
    pose.turns[limb(kWing, side)] = euler(0, side * 0.25f * std::sin(2 * phase), side * 0.15f * std::cos(2 * phase));
  }
  return pose;
}

CreaturePose wave(float progress) {
  const float phase = progress * kTurn, raised = ease(0, 0.2f, progress) * ease(1, 0.8f, progress);
  CreaturePose pose{.hipsShift = {0, -0.012f * raised * (1 + std::sin(3 * phase)), 0},
                    .blink = blinkAt(progress, 0.3f),
                    .grin = raised};
  pose.turns[kChest] = euler(0, 0, -0.1f * raised);
  pose.turns[kHead] = euler(-0.1f * raised, 0, -0.16f * raised);
  pose.turns[limb(kArm, -1)] = euler(0, 0, -raised * (1.05f + 0.35f * std::sin(4 * phase)));
  wagTail(pose, 3 * phase, 0.25f);
  for (const float side : {1.0f, -1.0f}) {
    plantFoot(pose, side, {}, 0);
    pose.turns[limb(kWing, side)] = euler(0, side * 0.35f * raised * std::sin(6 * phase), 0);
  }
  return pose;
}

Clip record(const char* name, int frames, CreaturePose (*poseAt)(float progress)) {
  constexpr float kFramesPerSecond = 30;
  Clip clip{name, static_cast<float>(frames) / kFramesPerSecond};
  for (int joint = 0; joint < kJointCount; ++joint) clip.tracks.push_back({joint, TrackTarget::Rotation});
  clip.tracks.push_back({kHips, TrackTarget::Translation});
  clip.tracks.push_back({kJointCount, TrackTarget::MorphWeights});
  for (int frame = 0; frame <= frames; ++frame) {
    const CreaturePose pose = poseAt(static_cast<float>(frame) / static_cast<float>(frames));
    auto track = clip.tracks.begin();
    const auto key = [&](std::initializer_list<float> value) {
      track->times.push_back(static_cast<float>(frame) / kFramesPerSecond);
      track->values.insert(track->values.end(), value);
      ++track;
    };
    for (const quatf& turn : pose.turns) key({turn.x, turn.y, turn.z, turn.w});
    const vec3f hips = restPosition(kHips) + pose.hipsShift;
    key({hips.x, hips.y, hips.z});
    key({pose.blink, pose.grin});
  }
  return clip;
}

}  // namespace

vec3f restPosition(int joint) {
  return joint <= kWing ? kJoints[joint].position : kJoints[joint - kLimbJoints].position * vec3f{-1, 1, 1};
}

void addCreatureRig(Document& document) {
  Skin& skin = document.skins.emplace_back(Skin{"Skeleton"});
  for (int joint = 0; joint < kJointCount; ++joint) {
    const bool right = joint > kWing;
    const JointAtRest& rest = kJoints[right ? joint - kLimbJoints : joint];
    const int parent = right && rest.parent >= kThigh ? rest.parent + kLimbJoints : rest.parent;
    document.nodes.push_back({std::string(joint < kThigh ? ""
                                          : right        ? "Right"
                                                         : "Left") +
                                  rest.name,
                              {restPosition(joint) - (parent == kNone ? vec3f{} : restPosition(parent))}});
    if (parent != kNone) document.nodes[parent].children.push_back(joint);
    skin.joints.push_back(joint);
    skin.jointFromMesh.push_back(mat4f::translation(-restPosition(joint)));
  }
  document.nodes.push_back({.name = "Creature", .mesh = 0, .skin = 0});
  document.scenes = {{"Creature", {kHips, kJointCount}}};
  document.clips = {record("Walk", 60, walk), record("Wave", 72, wave)};
}

}  // namespace meshkiln::samples
