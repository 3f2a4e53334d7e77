#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Stanford PLY: meshes, point clouds, and Gaussian splats as points.
Document importPly(Bytes file, ImportContext& context);

}  // namespace meshkiln
