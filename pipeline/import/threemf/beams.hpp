#pragma once

#include "pipeline/import/threemf/package.hpp"

namespace meshkiln::threemf {

/// Replaces the object's beams and balls with triangles.
void tessellateBeams(Object& object, ImportContext& context);

}  // namespace meshkiln::threemf
