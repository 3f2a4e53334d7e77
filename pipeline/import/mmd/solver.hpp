// Works out a skeleton as MMD does: append bones and IK chains, layer by layer.
#pragma once

#include "pipeline/import/mmd/model.hpp"

namespace meshkiln::mmd {

/// Relative to the parent and to the bone's rest position.
struct BonePose {
  vec3f translation{};
  quatf rotation = quatf::identity();
};

/// Trigonometry is done in double and rounded, so that maths libraries agree on the result.
quatf turnAbout(vec3f unitAxis, double radians);

/// The same axis, and `ratio` times the angle of the shorter way round.
quatf scaleRotation(quatf rotation, float ratio);

/// The rotation's whole angle, about `axis` instead of its own.
quatf turnOnlyAbout(vec3f axis, quatf rotation);

class Solver {
 public:
  explicit Solver(const Model& model);

  /// The most links that one solve() can turn.
  uint64_t mostTurns() const;

  /// Takes what a motion gives each bone, and whether each chain is on. It may run on several threads at once.
  std::vector<BonePose> solve(const std::vector<BonePose>& animated, const std::vector<bool>& chainsOn) const;

 private:
  /// One of the two is kNone.
  struct Step {
    int appendBone;
    int chain;
  };

  const Model& model_;
  std::vector<Step> steps_;
};

}  // namespace meshkiln::mmd
