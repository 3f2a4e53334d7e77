#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace meshkiln {

/// A name for each model: its path below the input folder that holds it, less its extension. Names that would clash,
/// in any letter case, keep the extension, and then get a number. None can lead out of an output folder.
std::vector<std::string> nameModels(std::span<const std::filesystem::path> models,
                                    std::span<const std::filesystem::path> inputs);

}  // namespace meshkiln
