#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace meshkiln {

/// The files among `inputs`, and the models at any depth in the folders among them, in name order and each once.
/// Names that start with a dot and links to folders are passed over. A folder that cannot be listed is returned
/// itself, so that reading it reports why. Throws a Fault::Call for a missing input or a folder with no models.
std::vector<std::filesystem::path> findModels(std::span<const std::filesystem::path> inputs);

}  // namespace meshkiln
