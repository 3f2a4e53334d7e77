#pragma once

#include <filesystem>

#include "meshkiln/renderer/image.hpp"

namespace meshkiln {

/// Throws an Error that names the file.
render::Image loadImage(const std::filesystem::path& path);

}  // namespace meshkiln
