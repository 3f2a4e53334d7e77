// Clips from one file, played on the model of another.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// The clips of `motion`, for `model`: as they are if the skeletons match, and retargeted if both are humanoids.
/// Ends the import if neither can give a sound pose.
std::vector<Clip> bindMotion(const Document& motion, Document& model, ImportContext& context);

}  // namespace meshkiln
