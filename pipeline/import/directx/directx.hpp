#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// DirectX .x, as text or binary, compressed or not.
Document importDirectX(Bytes file, ImportContext& context);

}  // namespace meshkiln
