#pragma once

#include <filesystem>
#include <string_view>

namespace meshkiln {

/// Finds a program or module that comes with meshkiln, such as "meshkiln-assimp", from the program or library that
/// holds this code: beside it in a build tree, or in libexec/meshkiln once installed. Throws a Fault::System.
std::filesystem::path helperPath(std::string_view name);

}  // namespace meshkiln
