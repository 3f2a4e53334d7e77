// The search for the best-looking conversion within a number of bytes.
#pragma once

#include "tasks/convert/convert.hpp"
#include "tasks/convert/recipe.hpp"

namespace meshkiln {

struct Fitted {
  Product product;
  FitOutcome outcome;
  std::string picture;  ///< A PNG file, if the settings ask for one.
};

/// Throws a Fault::Asset if nothing fits, or nothing that fits reaches the floor of quality.
Fitted fitToBudget(Document document, const ConvertSettings& settings, const LimitReporter& limits);

}  // namespace meshkiln
