#pragma once

#include "meshkiln/math.hpp"

namespace meshkiln {

/// The translation, rotation and scale whose product is `matrix`, if it has no shear. A mirror goes to the X scale.
g3::Transform decompose(const g3::mat4f& matrix);

}  // namespace meshkiln
