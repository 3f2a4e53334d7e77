#include "pipeline/motion/retarget.hpp"

#include <set>

namespace meshkiln {
namespace {

/// What the source does at one moment, turned to face as the model does.
struct Frame {
  std::array<quatf, kHumanBoneCount> turns;  ///< In world space, from rest.
  vec3f pelvis;
  std::array<vec3f, 2> ankles;
};

class Retargeter {
 public:
  Retargeter(const Body& from, const Body& to, std::span<const Follower> followers)
      : from_(from),
        to_(to),
        followers_(followers),
        poses_(to.rest),
        scale_(to.legLength / from.legLength),
        boneOfNode_(to.rest.world.size(), kHumanBoneCount) {
    facing_ = dot(from.left, to.left) < -0.9999f ? quatf{0, 1, 0, 0} : turnBetween(from.left, to.left);
    for (size_t bone = 0; bone < kHumanBoneCount; ++bone) {
      alignments_[bone] = alignmentOf(bone);
      if (to.node(bone) == kNone || from.node(counterpartOf(bone)) == kNone) continue;
      boneOfNode_[to.node(bone)] = bone;
      turned.push_back(to.node(bone));
      if (bone == kHips || !to.rest.isAbove(anchorOf(bone), to.node(bone))) moved.push_back(to.node(bone));
    }
    for (const Follower& follower : followers)
      if (boneOfNode_[follower.node] == kHumanBoneCount) turned.push_back(follower.node);
  }

  void run(const Clip& source, std::span<const float> times, PoseRecorder& recorder) {
    std::vector<Frame> frames = readFrames(source, times);
    std::array<std::vector<vec3f>, 2> goals;
    for (const Frame& frame : frames) {
      pose(frame);
      for (size_t i = 0; i < 2; ++i) goals[i].push_back(at(kFoot + kSides[i]));
    }
    for (size_t i = 0; i < 2; ++i) plantFoot(frames, times, i, goals[i]);
    for (size_t n = 0; n < frames.size(); ++n) {
      pose(frames[n]);
      frames[n].pelvis.y -= std::max(dropToReach(kSides[0], goals[0][n]), dropToReach(kSides[1], goals[1][n]));
      pose(frames[n]);
      for (size_t i = 0; i < 2; ++i) reach(kSides[i], goals[i][n], frames[n]);
      pose(frames[n]);
      for (const Follower& follower : followers_)
        if (boneOfNode_[follower.node] == kHumanBoneCount)
          poses_.local[follower.node].rotation = shareOf(poses_.local[follower.source].rotation, follower.ratio);
      recorder.add(times[n], poses_);
    }
  }

  std::vector<int> turned, moved;

 private:
  vec3f at(size_t bone) const { return poses_.position(to_.node(bone)); }

  static quatf shareOf(quatf turn, float ratio) {
    return slerp(quatf::identity(), ratio < 0 ? conjugate(turn) : turn, std::fabs(ratio));
  }

  /// The top of one spine follows the top of the other, however many joints each has.
  size_t counterpartOf(size_t bone) const {
    if (bone == kHips || bone > kUpperChest) return bone;
    const bool isTop =
        std::all_of(&to_.humanoid.nodes[bone + 1], &to_.humanoid.nodes[kNeck], [](int node) { return node == kNone; });
    if (isTop) bone = kUpperChest;
    while (from_.node(bone) == kNone) --bone;
    return bone;
  }

  /// The node of the nearest bone toward the hips.
  int anchorOf(size_t bone) const {
    do bone = parentOfHumanBone(bone);
    while (to_.node(bone) == kNone);
    return to_.node(bone);
  }

  /// Brings the model's limb from its rest pose to the source's, as from an A to a T. Hands and fingers go with the
  /// forearm; the trunk and the feet keep the model's own build.
  quatf alignmentOf(size_t bone) const {
    if (bone < kShoulder) return quatf::identity();
    const size_t own = kShoulder + (bone - kShoulder) % kBonesOnSide;
    if (own == kHand || own >= kFirstFinger) return alignments_[parentOfHumanBone(bone)];
    if (own == kShoulder || own == kFoot || own == kToes) return quatf::identity();
    const auto direction = [&](const Body& body) {
      return body.rest.position(body.node(bone + 1)) - body.rest.position(body.node(bone));
    };
    const quatf above = alignments_[parentOfHumanBone(bone)];
    return turnBetween(rotate(above, direction(to_)), rotate(facing_, direction(from_))) * above;
  }

  std::vector<Frame> readFrames(const Clip& source, std::span<const float> times) const {
    NodePoses poses = from_.rest;
    std::vector<Frame> frames;
    float lowestAnkle = HUGE_VALF;
    for (const float time : times) {
      poses.sample(source, time);
      Frame& frame = frames.emplace_back();
      for (size_t bone = 0; bone < kHumanBoneCount; ++bone)
        if (const int node = from_.node(counterpartOf(bone)); node != kNone)
          frame.turns[bone] = facing_ * decompose(poses.world[node] * affineInverse(from_.rest.world[node])).rotation *
                              conjugate(facing_) * alignments_[bone];
      frame.pelvis = rotate(facing_, from_.pelvis(poses)) * scale_;
      for (size_t i = 0; i < 2; ++i)
        frame.ankles[i] = rotate(facing_, poses.position(from_.node(kFoot + kSides[i]))) * scale_;
      lowestAnkle = std::min({lowestAnkle, frame.ankles[0].y, frame.ankles[1].y});
    }

    // A BVH skeleton rests with its hips at the origin, so only its motion shows where the ground is.
    const auto ankleHeight = [](const Body& body) {
      return std::min(body.rest.position(body.node(kFoot + kSides[0])).y,
                      body.rest.position(body.node(kFoot + kSides[1])).y);
    };
    const bool restsOnGround = std::fabs(ankleHeight(from_)) < 0.45f * from_.legLength;
    vec3f shift = to_.pelvis(to_.rest) - rotate(facing_, from_.pelvis(from_.rest)) * scale_;
    shift.y = ankleHeight(to_) - (restsOnGround ? ankleHeight(from_) * scale_ : lowestAnkle);
    for (Frame& frame : frames) {
      frame.pelvis += shift;
      for (vec3f& ankle : frame.ankles) ankle += shift;
    }
    return frames;
  }

  void pose(const Frame& frame) {
    poses_.rest();
    for (const int node : poses_.hierarchy.order) {
      if (const size_t bone = boneOfNode_[node]; bone < kHumanBoneCount)
        poses_.turnTo(node, mat4f::rotation(frame.turns[bone]) * to_.rest.world[node]);
      else
        poses_.update(node);
    }
    // Bones that hang from controls, or beside the hips as MMD's spine does, are carried along.
    const auto carry = [&] {
      for (const int node : std::span(moved).subspan(1)) {
        const int anchor = anchorOf(boneOfNode_[node]);
        poses_.moveTo(
            node,
            (poses_.world[anchor] * affineInverse(to_.rest.world[anchor])).transformPoint(to_.rest.position(node)));
        poses_.updateAll();
      }
    };
    carry();
    poses_.moveTo(to_.node(kHips), at(kHips) + frame.pelvis - to_.pelvis(poses_));
    poses_.updateAll();
    carry();
  }

  /// While the source's foot is low and slow, the model's moves just as that does. The correction fades around it.
  void plantFoot(std::span<const Frame> frames, std::span<const float> times, size_t foot,
                 std::vector<vec3f>& goals) const {
    constexpr float kHighest = 0.15f, kFastest = 0.5f, kFadeSeconds = 0.2f;  // In leg lengths, and those a second.
    const float ground = to_.rest.position(to_.node(kFoot + kSides[foot])).y;
    const auto holds = [&](size_t n) {
      const vec3f here = frames[n].ankles[foot];
      return here.y - ground < kHighest * to_.legLength &&
             length(frames[n + 1].ankles[foot] - here) <= kFastest * to_.legLength * (times[n + 1] - times[n]);
    };
    std::vector<std::optional<vec3f>> corrections(frames.size());
    for (size_t first = 0, last = 0; first + 1 < frames.size(); first = ++last) {
      while (last + 1 < frames.size() && holds(last)) ++last;
      if (last == first) continue;
      vec3f offset{};
      for (size_t n = first; n <= last; ++n)
        offset += (goals[n] - frames[n].ankles[foot]) / static_cast<float>(last + 1 - first);
      offset.y = 0;
      for (size_t n = first; n <= last; ++n) corrections[n] = frames[n].ankles[foot] + offset - goals[n];
    }
    for (size_t n = 0, before = 0, after = 0; n < frames.size(); ++n) {
      if (corrections[n]) before = n;
      while (after + 1 < frames.size() && (after < n || !corrections[after])) ++after;
      const float fade = corrections[before] && corrections[after] && after > before
                             ? std::min(kFadeSeconds, times[after] - times[before])
                             : kFadeSeconds;
      for (const size_t held : std::set{before, after})
        if (corrections[held])
          goals[n] += *corrections[held] * std::max(1 - std::fabs(times[n] - times[held]) / fade, 0.0f);
    }
  }

  /// How far the pelvis must sink for a straight leg to reach `goal`.
  float dropToReach(size_t side, vec3f goal) const {
    const vec3f hip = at(kUpperLeg + side), way = goal - hip;
    const float leg = length(at(kLowerLeg + side) - hip) + length(at(kFoot + side) - at(kLowerLeg + side)),
                level = way.x * way.x + way.z * way.z;
    return level < leg * leg ? std::max(-way.y - std::sqrt(leg * leg - level), 0.0f) : 0;
  }

  /// Bends the knee in its own plane, and swings the leg.
  void reach(size_t side, vec3f goal, Frame& frame) const {
    const vec3f hip = at(kUpperLeg + side), thigh = at(kLowerLeg + side) - hip,
                shin = at(kFoot + side) - at(kLowerLeg + side);
    const float upper = length(thigh), lower = length(shin),
                span = std::clamp(length(goal - hip), std::fabs(upper - lower) + 1e-4f * upper, upper + lower);
    const vec3f along = normalize(goal - hip);
    const vec3f forward = rotate(frame.turns[kUpperLeg + side], cross(to_.left, {0, 1, 0}));
    const vec3f bend = rotate(turnBetween(thigh + shin, along), thigh + forward * (0.002f * upper));
    const float toKnee = (upper * upper - lower * lower + span * span) / (2 * span);
    const vec3f knee = along * toKnee + normalize(bend - along * dot(bend, along)) *
                                            std::sqrt(std::max(upper * upper - toKnee * toKnee, 0.0f));
    frame.turns[kUpperLeg + side] = turnBetween(thigh, knee) * frame.turns[kUpperLeg + side];
    frame.turns[kLowerLeg + side] = turnBetween(shin, along * span - knee) * frame.turns[kLowerLeg + side];
  }

  const Body &from_, &to_;
  std::span<const Follower> followers_;
  NodePoses poses_;
  float scale_;
  quatf facing_;
  std::array<quatf, kHumanBoneCount> alignments_{};
  std::vector<size_t> boneOfNode_;  ///< kHumanBoneCount for a node that no bone of the source drives.
};

}  // namespace

Body::Body(const Document& document, const Humanoid& bones) : humanoid(bones), rest(document) {
  const auto at = [&](size_t bone) { return rest.position(node(bone)); };
  for (const size_t side : kSides)
    legLength +=
        (length(at(kLowerLeg + side) - at(kUpperLeg + side)) + length(at(kFoot + side) - at(kLowerLeg + side))) / 2;
  for (const size_t bone : {kUpperLeg, kUpperArm}) left += at(bone + kSides[0]) - at(bone + kSides[1]);
  left = normalize(vec3f{left.x, 0, left.z});
}

void retarget(const Clip& source, const Body& from, const Body& to, std::span<const float> times, Document& model,
              Clip& clip) {
  Retargeter retargeter(from, to, model.rigging.followers);
  PoseRecorder recorder(retargeter.turned, retargeter.moved);
  retargeter.run(source, times, recorder);
  recorder.finish(model, clip);
}

}  // namespace meshkiln
