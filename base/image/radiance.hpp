#pragma once

#include <array>
#include <string>

#include "base/file/input_file.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln {

/// Linear red, green and blue. Throws a Fault::Asset for the file `name`.
Plane<std::array<float, 3>> decodeRadiance(Bytes file, std::string name);

}  // namespace meshkiln
