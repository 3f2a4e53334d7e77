// What a baked model costs on a target.
#pragma once

#include <array>

#include "pipeline/bake/baked_model.hpp"

namespace meshkiln {

/// In bytes.
struct ModelSizes {
  size_t flash = 0;  ///< The size of the blob.
  size_t ram = 0;    ///< poseRam + jointRam.
  std::array<size_t, kPartCount> flashByPart{};
  size_t poseRam = 0;   ///< One g3::Pose.
  size_t jointRam = 0;  ///< The matrices of the largest skin.

  void addFlash(Part part, size_t bytes) {
    flashByPart[static_cast<size_t>(part)] += bytes;
    flash += bytes;
  }
};

ModelSizes measureSizes(const BakedModel& baked);

/// Such as "vertices".
const char* nameOf(Part part);

}  // namespace meshkiln
