#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Reads FBX 6 and 7, binary or ASCII. Pivots, layers and curves are baked into plain nodes and linear tracks.
Document importFbx(Bytes file, ImportContext& context);

}  // namespace meshkiln
