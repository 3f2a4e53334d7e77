// The JSON file with which a user corrects a humanoid.
#pragma once

#include "pipeline/motion/humanoid.hpp"

namespace meshkiln {

/// findHumanoid(), with the corrections of the file's `section`, "model" or "motion". An empty path gives none.
/// Throws a Fault::Call for a file that names what does not exist.
Humanoid correctedHumanoid(const Document& document, const std::filesystem::path& boneMap, std::string_view section);

}  // namespace meshkiln
