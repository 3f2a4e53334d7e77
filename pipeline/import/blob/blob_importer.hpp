#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Reads a .mkb blob. One that was made for another engine's conventions comes back in glTF's.
Document importBlob(Bytes file, ImportContext& context);

}  // namespace meshkiln
