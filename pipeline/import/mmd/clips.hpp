// Bakes VMD motions into ordinary clips, a key a frame, so that nothing after the importer needs a solver.
#pragma once

#include "pipeline/import/mmd/model.hpp"

namespace meshkiln::mmd {

struct Stage {
  const Model& model;
  float metresPerUnit;
  size_t boneLevels;
  int meshNode;  ///< The document's nodes before it are the model's bones.
};

/// Adds a clip for each .vmd among the context's motions, and a camera if one has keys for it. Axes are MMD's.
void addClips(const Stage& stage, Document& document, ImportContext& context);

}  // namespace meshkiln::mmd
