#pragma once

#include <filesystem>

#include "meshkiln/plane.hpp"

namespace meshkiln {

/// Throws an Error that names the file.
Plane<Rgba8> loadImage(const std::filesystem::path& path);

}  // namespace meshkiln
