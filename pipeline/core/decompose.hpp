#pragma once

#include "meshkiln/math.hpp"

namespace meshkiln {

using g3::decompose;

}  // namespace meshkiln
