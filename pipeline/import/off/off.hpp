#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Geomview's Object File Format as text, with normals, colours and texture coordinates.
Document importOff(Bytes file, ImportContext& context);

}  // namespace meshkiln
