// The verdict on one model.
#pragma once

#include "pipeline/import/import.hpp"
#include "pipeline/validate/profile.hpp"

namespace meshkiln {

struct ModelReport {
  std::filesystem::path path;
  std::vector<Finding> findings;  ///< Gravest first.
  size_t known = 0;               ///< Findings left out because a baseline has them.

  std::vector<std::filesystem::path> sources;  ///< The files that were read.

  size_t countOf(Severity severity) const;
};

/// Every fault of the model, unreadable or not, is a finding. Textures are only tested for damage unless
/// `decodeTextures` is set or a budget needs their pixels.
ModelReport validateModel(const std::filesystem::path& path, const ImportSettings& settings, const Rules& rules,
                          bool decodeTextures = false);

}  // namespace meshkiln
