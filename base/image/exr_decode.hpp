#pragma once

#include <array>
#include <string>

#include "base/file/input_file.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln {

bool startsAsExr(Bytes file);

/// Linear red, green and blue of an OpenEXR image. Throws a Fault::Asset for the file `name`.
Plane<std::array<float, 3>> decodeExr(Bytes file, const std::string& name);

}  // namespace meshkiln
