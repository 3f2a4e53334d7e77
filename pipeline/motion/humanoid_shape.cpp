// Finds a humanoid that stands upright: two legs that reach lowest, two arms that branch from the spine, and a head.
#include <tuple>

#include "pipeline/motion/humanoid.hpp"

namespace meshkiln {
namespace {

using Chain = std::vector<int>;

class ShapeReader {
 public:
  ShapeReader(const NodePoses& rest, std::span<const int> joints) : rest_(rest), childCounts_(rest.world.size()) {
    for (const int node : joints)
      if (const int parent = rest.hierarchy.parents[node]; parent != kNone) ++childCounts_[parent];
    for (const int node : joints)
      if (childCounts_[node] == 0 && pathTo(node).size() >= kLeastDepth) tips_.push_back(node);
  }

  Humanoid read() {
    humanoid_.foundBy = "shape";
    return findLegs() && findArms() ? humanoid_ : Humanoid();
  }

 private:
  static constexpr size_t kLeastDepth = 4, kMostDepth = 64, kMostTips = 400;

  vec3f at(int node) const { return rest_.position(node); }
  float distance(int a, int b) const { return length(at(a) - at(b)); }

  /// From the root.
  Chain pathTo(int node) const {
    Chain path;
    for (; node != kNone && path.size() < kMostDepth; node = rest_.hierarchy.parents[node])
      path.insert(path.begin(), node);
    return path;
  }

  struct Fork {
    int stem = kNone;
    std::array<Chain, 2> branches;
  };

  Fork forkOf(int first, int second) const {
    const Chain a = pathTo(first), b = pathTo(second);
    const auto [inA, inB] = std::ranges::mismatch(a, b);
    return {inA == a.begin() ? kNone : inA[-1], {Chain(inA, a.end()), Chain(inB, b.end())}};
  }

  float lengthOf(const Chain& chain) const {
    float sum = 0;
    for (size_t i = 1; i < chain.size(); ++i) sum += distance(chain[i - 1], chain[i]);
    return sum;
  }

  /// Of the pairs of tips on like branches of three joints or more, the one that `rate` likes best.
  template <class Rate>
  Fork bestPair(const Rate& rate) const {
    constexpr float kLeastLikeness = 0.8f;
    Fork best;
    float bestRating = -HUGE_VALF;
    for (size_t i = 0; i < tips_.size() && tips_.size() <= kMostTips; ++i) {
      for (size_t j = 0; j < i; ++j) {
        const Fork fork = forkOf(tips_[i], tips_[j]);
        const auto& [first, second] = fork.branches;
        if (fork.stem == kNone || first.size() < 3 || second.size() < 3) continue;
        if (std::min(lengthOf(first), lengthOf(second)) <= kLeastLikeness * std::max(lengthOf(first), lengthOf(second)))
          continue;
        if (const float rating = rate(fork); rating > bestRating) std::tie(best, bestRating) = std::pair(fork, rating);
      }
    }
    return best;
  }

  /// Names the first and last of `limb`, and the joint nearest to its middle.
  void setLimb(std::span<const int> limb, size_t firstBone) {
    const auto imbalance = [&](int node) {
      return std::fabs(distance(limb.front(), node) - distance(node, limb.back()));
    };
    humanoid_.nodes[firstBone] = limb.front();
    humanoid_.nodes[firstBone + 1] = std::ranges::min(limb.subspan(1, limb.size() - 2), {}, imbalance);
    humanoid_.nodes[firstBone + 2] = limb.back();
  }

  void putLeftFirst(Fork& fork) const {
    if (dot(at(fork.branches[0].back()) - at(fork.branches[1].back()), left_) < 0)
      std::swap(fork.branches[0], fork.branches[1]);
  }

  bool findLegs() {
    constexpr float kHighestAnkle = 0.25f, kShortestToes = 0.05f;  // Of the leg's height.
    Fork legs =
        bestPair([&](const Fork& fork) { return -at(fork.branches[0].back()).y - at(fork.branches[1].back()).y; });
    if (legs.stem == kNone) return false;
    humanoid_.nodes[kHips] = legs.stem;

    std::array<std::span<const int>, 2> limbs;
    vec3f toes{};
    for (size_t i = 0; i < 2; ++i) {
      const Chain& leg = legs.branches[i];
      const float ground = at(leg.back()).y, height = at(leg[0]).y - ground;
      size_t first = 0, ankle = 2;
      while (first + 3 < leg.size() &&
             at(leg[first]).y - at(leg[first + 1]).y < 0.5f * distance(leg[first], leg[first + 1]))
        ++first;
      for (ankle = first + 2; ankle + 1 < leg.size() && at(leg[ankle]).y - ground > kHighestAnkle * height;) ++ankle;
      if (!(at(leg[first]).y - at(leg[ankle]).y > 0.7f * distance(leg[first], leg[ankle]))) return false;
      limbs[i] = std::span(leg).subspan(first, ankle + 1 - first);
      toes += (at(leg.back()) - at(leg[ankle])) / height;
    }
    toes.y = 0;
    left_ = cross(vec3f{0, 1, 0}, length(toes) > kShortestToes ? toes : vec3f{0, 0, 1});
    const size_t leftLeg = dot(at(limbs[0][0]) - at(limbs[1][0]), left_) >= 0 ? 0 : 1;
    for (size_t i = 0; i < 2; ++i) {
      const size_t side = kSides[i == leftLeg ? 0 : 1];
      setLimb(limbs[i], kUpperLeg + side);
      if (limbs[i].back() != legs.branches[i].back())
        humanoid_.nodes[kToes + side] = *std::next(std::ranges::find(legs.branches[i], limbs[i].back()));
    }
    return true;
  }

  bool findArms() {
    auto& nodes = humanoid_.nodes;
    const auto standsOverHips = [&](int node) {
      return at(node).y - at(nodes[kHips]).y > 0.7f * distance(node, nodes[kHips]);
    };
    Fork arms = bestPair([&](const Fork& fork) {
      const float reach = std::fabs(dot(at(fork.branches[0].back()) - at(fork.branches[1].back()), normalize(left_)));
      return standsOverHips(fork.stem) ? reach : -HUGE_VALF;
    });
    if (arms.stem == kNone) return false;
    putLeftFirst(arms);
    for (size_t i = 0; i < 2; ++i) {
      Chain& arm = arms.branches[i];
      // The hand is where fingers branch, or else the last joint after a bone of a limb's length.
      const auto palm = std::find_if(arm.begin() + 2, arm.end(), [&](int node) { return childCounts_[node] >= 3; });
      const bool hasFingers = palm != arm.end();
      if (hasFingers) arm.erase(palm + 1, arm.end());
      while (!hasFingers && arm.size() > 3 && distance(arm.back(), arm[arm.size() - 2]) < 0.2f * lengthOf(arm))
        arm.pop_back();
      const bool hasShoulder = arm.size() > 3 && distance(arm[0], arm[1]) < 0.3f * lengthOf(arm);
      if (hasShoulder) nodes[kShoulder + kSides[i]] = arm[0];
      setLimb(std::span(arm).subspan(hasShoulder ? 1 : 0), kUpperArm + kSides[i]);
    }

    const Chain spine = forkOf(arms.stem, nodes[kHips]).branches[0];
    if (!spine.empty()) nodes[kSpine] = spine.front();
    if (spine.size() > 1) nodes[kChest] = spine[spine.size() / 2];
    if (spine.size() > 2) nodes[kUpperChest] = spine.back();
    findHead(arms);
    return true;
  }

  void findHead(const Fork& arms) {
    int highest = kNone;
    for (const int tip : tips_) {
      const bool isOnArm = rest_.isAbove(arms.branches[0][0], tip) || rest_.isAbove(arms.branches[1][0], tip);
      if (!isOnArm && rest_.isAbove(arms.stem, tip) && (highest == kNone || at(tip).y > at(highest).y)) highest = tip;
    }
    if (highest == kNone) return;
    const Chain neck = forkOf(highest, arms.stem).branches[0];
    if (neck.size() > 1) humanoid_.nodes[kNeck] = neck[0];
    if (!neck.empty()) humanoid_.nodes[kHead] = neck[neck.size() > 1 ? 1 : 0];
  }

  const NodePoses& rest_;
  std::vector<int> childCounts_, tips_;
  vec3f left_{};
  Humanoid humanoid_;
};

}  // namespace

Humanoid humanoidByShape(const NodePoses& rest, std::span<const int> joints) {
  return ShapeReader(rest, joints).read();
}

}  // namespace meshkiln
