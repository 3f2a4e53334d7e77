// Validates files and folders.
#pragma once

#include "tasks/options/option.hpp"
#include "pipeline/validate/validate.hpp"

namespace meshkiln {

struct ValidationSettings {
  std::vector<std::filesystem::path> inputs;
  ImportSettings import;
  std::string profile;  ///< A built-in name or a file; empty for no budgets.
  std::vector<IgnoreRule> ignores;
  bool warningsAsErrors = false;
  bool decodeTextures = false;
  std::filesystem::path baseline;
  std::filesystem::path newBaseline;
};

/// All but the inputs.
Options validationOptions(ValidationSettings& settings);

/// Checks the models in parallel, and writes the new baseline if one is asked for. The order is findModels'.
std::vector<ModelReport> runValidation(const ValidationSettings& settings);

}  // namespace meshkiln
