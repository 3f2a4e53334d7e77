#pragma once

#include "pipeline/import/import.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {

/// The options of every command that reads a model.
Options importOptions(ImportSettings& settings);

}  // namespace meshkiln
