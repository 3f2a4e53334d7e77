// A motion's keys, matched by name to a model's bones, morphs and IK chains.
#pragma once

#include "pipeline/import/mmd/motion.hpp"
#include "pipeline/import/mmd/solver.hpp"

namespace meshkiln::mmd {

/// Both the model and the motion must outlive it.
class Binding {
 public:
  /// Reports keys that move something that the model lacks, and refuses a motion that has nothing for it.
  Binding(const Model& model, const Motion& motion, ImportContext& context);

  /// For each of the model's morphs, with what group and flip morphs pass on.
  std::vector<float> weightsAt(uint32_t frame) const;

  /// For each bone, what the keys and the bone morphs give it.
  std::vector<BonePose> bonesAt(uint32_t frame, const std::vector<float>& weights) const;

  std::vector<bool> chainsOnAt(uint32_t frame) const;

 private:
  const Model& model_;
  std::vector<const std::vector<BoneKey>*> boneKeys_;  ///< Null where there are none, here and below.
  std::vector<const std::vector<ValueKey>*> morphKeys_;
  std::vector<const std::vector<ValueKey>*> switchKeys_;  ///< For each bone.
};

}  // namespace meshkiln::mmd
