// Bakes VMD motions into ordinary clips, a key a frame, so that nothing after the importer needs a solver.
#pragma once

#include "pipeline/import/mmd/model.hpp"
#include "pipeline/import/mmd/motion.hpp"

namespace meshkiln::mmd {

struct Stage {
  const Model& model;
  float metresPerUnit;
  size_t boneLevels;
  int meshNode;  ///< The document's nodes before it are the model's bones.
};

/// Adds a clip for each .vmd among the context's motions, and a camera if one has keys for it. Axes are MMD's.
void addClips(const Stage& stage, Document& document, ImportContext& context);

/// Adds tracks for the motion's camera and light keys, and a camera and a light if the document lacks them.
void addCameraAndLight(const Motion& motion, float metresPerUnit, Document& document, Clip& clip);

inline float secondsAt(uint32_t frame) { return static_cast<float>(frame) / kFramesPerSecond; }

}  // namespace meshkiln::mmd
