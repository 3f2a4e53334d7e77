#pragma once

#include <span>

#include "pipeline/import/import.hpp"

namespace meshkiln {

/// For a hook that is handed every changed file. Keeps the folders and the models among `files`, and puts in place of
/// each texture, buffer or material library the models below the working directory that use it. Any other file, such as
/// a linker script that ends in .x or an object file that ends in .obj, is dropped.
std::vector<std::filesystem::path> withUsersOfFiles(std::span<const std::filesystem::path> files,
                                                    const ImportSettings& import);

}  // namespace meshkiln
