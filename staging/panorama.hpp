#pragma once

#include <filesystem>
#include <memory>

#include "meshkiln/renderer/environment.hpp"

namespace meshkiln {

/// Reads and prefilters an equirectangular Radiance or OpenEXR file. Throws an Error.
std::shared_ptr<const render::Environment> loadEnvironment(const std::filesystem::path& path,
                                                           render::EnvironmentUse use = render::EnvironmentUse::Any);

}  // namespace meshkiln
