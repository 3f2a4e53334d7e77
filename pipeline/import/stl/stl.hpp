#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// STL, as text or binary, with the facet colours of Magics and VisCAM. Z is up.
Document importStl(Bytes file, ImportContext& context);

}  // namespace meshkiln
