#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// 3MF, with its materials, production and beam lattice extensions.
Document import3mf(Bytes file, ImportContext& context);

}  // namespace meshkiln
