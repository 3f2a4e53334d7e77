#include "pipeline/import/mmd/solver.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace meshkiln::mmd {
namespace {

constexpr vec3f kUnitAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
constexpr int kMostIterations = 256;

/// A distance in MMD's units, or the sine of an angle, below which IK has nothing to do.
constexpr float kNegligible = 1e-4f;

vec3f axisOf(quatf q) { return {q.x, q.y, q.z}; }

double signedAngleOf(quatf q) {
  return 2 * std::atan2(double{length(axisOf(q))}, std::fabs(double{q.w})) * (q.w < 0 ? -1 : 1);
}

/// The only axis that the limits leave free, if there is just one.
std::optional<vec3f> hingeOf(const AngleLimits& limits) {
  std::optional<vec3f> hinge;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (limits.low[axis] == 0 && limits.high[axis] == 0) continue;
    if (hinge) return std::nullopt;
    hinge = kUnitAxes[axis];
  }
  return hinge;
}

/// With `reflect`, an angle past a limit comes back by as much, which gets a straight leg to bend.
quatf withinLimits(quatf rotation, const AngleLimits& limits, bool reflect) {
  // The middle of three Euler angles reaches only a quarter turn, so it is one whose limits stay within that.
  const auto isNarrow = [&](size_t axis) { return limits.low[axis] > -g3::kPi / 2 && limits.high[axis] < g3::kPi / 2; };
  using Order = std::array<int, 3>;
  const Order order = isNarrow(0) ? Order{1, 0, 2} : isNarrow(1) ? Order{2, 1, 0} : Order{0, 2, 1};
  const mat4f matrix = mat4f::rotation(rotation);
  const auto at = [&](size_t row, size_t column) { return double{matrix.m[order[column] * 4 + order[row]]}; };
  constexpr double kSteepest = 0.99939;  // The sine of 88 degrees; beyond it the outer angles are ill defined.
  const double angles[] = {std::atan2(at(1, 2), at(2, 2)), std::asin(std::clamp(-at(0, 2), -kSteepest, kSteepest)),
                           std::atan2(at(0, 1), at(0, 0))};
  quatf result = quatf::identity();
  for (size_t i = 0; i < 3; ++i) {
    const double low = limits.low[order[i]], high = limits.high[order[i]];
    const double clamped = std::fmin(std::fmax(angles[i], low), high), reflected = 2 * clamped - angles[i];
    result =
        result * turnAbout(kUnitAxes[order[i]], reflect && reflected >= low && reflected <= high ? reflected : clamped);
  }
  return result;
}

/// One frame's work.
class Skeleton {
 public:
  Skeleton(const Model& model, const std::vector<BonePose>& animated)
      : bones_(model.bones), animated_(animated), appended_(animated), ik_(animated.size(), quatf::identity()) {}

  BonePose poseOf(int bone) const { return {appended_[bone].translation, ik_[bone] * appended_[bone].rotation}; }

  void append(int bone) {
    const Append& rule = bones_[bone].append;
    if (rule.source == kNone || rule.source == bone) return;
    BonePose taken = rule.local ? worldOf(rule.source) : poseOf(rule.source);
    if (rule.local) taken.translation = taken.translation - bones_[rule.source].position;
    if (rule.rotation) appended_[bone].rotation = animated_[bone].rotation * scaleRotation(taken.rotation, rule.ratio);
    if (rule.translation) appended_[bone].translation = animated_[bone].translation + taken.translation * rule.ratio;
  }

  /// Cyclic coordinate descent.
  void reach(const IkChain& chain) {
    for (const IkLink& link : chain.links) {
      if (link.bone == kNone) continue;
      ik_[link.bone] = quatf::identity();
      append(link.bone);
    }
    append(chain.effector);
    const vec3f goal = worldOf(chain.goal).translation;
    const int iterations = std::min(chain.iterations, kMostIterations);
    for (int round = 0; round < iterations && length(worldOf(chain.effector).translation - goal) >= kNegligible;
         ++round)
      for (size_t i = 0; i < chain.links.size(); ++i)
        if (chain.links[i].bone != kNone)
          turnLink(chain.links[i], worldOf(chain.effector).translation, goal, chain.maxStep * static_cast<float>(i + 1),
                   round < iterations / 2);
  }

 private:
  /// The bone's position and rotation in the model's space. For kNone, the model's own.
  BonePose worldOf(int bone) const {
    BonePose world;
    for (; bone != kNone; bone = bones_[bone].parent) {
      const BonePose local = poseOf(bone);
      const int parent = bones_[bone].parent;
      const vec3f rest = bones_[bone].position - (parent == kNone ? vec3f{} : bones_[parent].position);
      world = {rest + local.translation + rotate(local.rotation, world.translation), local.rotation * world.rotation};
    }
    return world;
  }

  void turnLink(const IkLink& link, vec3f effector, vec3f goal, float maxStep, bool early) {
    if (link.limits && link.limits->low == link.limits->high && link.limits->low == std::array<float, 3>{}) return;
    const BonePose world = worldOf(link.bone);
    const vec3f from = normalize(effector - world.translation), to = normalize(goal - world.translation);
    const vec3f turn = cross(from, to);
    if (!(length(turn) >= kNegligible)) return;
    vec3f axis =
        normalize(rotate(poseOf(link.bone).rotation * conjugate(world.rotation), turn));  // In the parent's space.
    if (const std::optional<vec3f> hinge = link.limits && early ? hingeOf(*link.limits) : std::nullopt)
      axis = dot(axis, *hinge) < 0 ? -*hinge : *hinge;
    const double angle = std::fmin(maxStep, std::atan2(double{length(turn)}, double{dot(from, to)}));
    quatf& ik = ik_[link.bone];
    ik = normalize(turnAbout(axis, angle) * ik);
    const quatf own = appended_[link.bone].rotation;
    if (link.limits) ik = withinLimits(ik * own, *link.limits, early) * conjugate(own);
  }

  const std::vector<Bone>& bones_;
  const std::vector<BonePose>& animated_;
  std::vector<BonePose> appended_;
  std::vector<quatf> ik_;  ///< Applies after the appended rotation.
};

}  // namespace

quatf turnAbout(vec3f unitAxis, double radians) {
  const vec3f v = unitAxis * static_cast<float>(std::sin(radians / 2));
  return {v.x, v.y, v.z, static_cast<float>(std::cos(radians / 2))};
}

quatf scaleRotation(quatf rotation, float ratio) {
  return ratio == 1 ? rotation : turnAbout(normalize(axisOf(rotation)), signedAngleOf(rotation) * ratio);
}

quatf turnOnlyAbout(vec3f axis, quatf rotation) {
  if (!std::isnormal(length(axis))) return rotation;
  return turnAbout(normalize(axis), signedAngleOf(rotation) * (dot(axis, axisOf(rotation)) < 0 ? -1 : 1));
}

Solver::Solver(const Model& model) : model_(model) {
  for (int bone = 0; bone < std::ssize(model.bones); ++bone)
    if (model.bones[bone].append.source != kNone) steps_.push_back({bone, kNone});
  for (int chain = 0; chain < std::ssize(model.chains); ++chain)
    if (model.chains[chain].goal != kNone && model.chains[chain].effector != kNone) steps_.push_back({kNone, chain});
  std::ranges::stable_sort(steps_, {}, [&](const Step& step) {
    return step.chain == kNone ? std::pair(model.bones[step.appendBone].layer, step.appendBone)
                               : std::pair(model.chains[step.chain].layer, model.chains[step.chain].index);
  });
  // PMD has no layers. A bone that follows another may carry an IK chain, or follow one of its links.
  for (int bone = 0; model.format == "pmd" && bone < std::ssize(model.bones); ++bone)
    if (model.bones[bone].append.source != kNone) steps_.push_back({bone, kNone});
}

uint64_t Solver::mostTurns() const {
  uint64_t turns = steps_.size();
  for (const IkChain& chain : model_.chains)
    turns += std::clamp(chain.iterations, 1, kMostIterations) * (chain.links.size() + 1);
  return turns;
}

std::vector<BonePose> Solver::solve(const std::vector<BonePose>& animated, const std::vector<bool>& chainsOn) const {
  Skeleton skeleton(model_, animated);
  for (const Step& step : steps_) {
    if (step.chain == kNone)
      skeleton.append(step.appendBone);
    else if (chainsOn[step.chain])
      skeleton.reach(model_.chains[step.chain]);
  }
  std::vector<BonePose> poses;
  for (int bone = 0; bone < std::ssize(animated); ++bone) poses.push_back(skeleton.poseOf(bone));
  return poses;
}

}  // namespace meshkiln::mmd
