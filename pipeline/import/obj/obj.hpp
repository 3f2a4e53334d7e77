#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Wavefront OBJ, with its MTL libraries.
Document importObj(Bytes file, ImportContext& context);

}  // namespace meshkiln
