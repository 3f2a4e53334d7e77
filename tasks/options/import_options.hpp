#pragma once

#include "tasks/options/option.hpp"
#include "pipeline/import/import.hpp"

namespace meshkiln {

/// The options of every command that reads a model.
Options importOptions(ImportSettings& settings);

}  // namespace meshkiln
