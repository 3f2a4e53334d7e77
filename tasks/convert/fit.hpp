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
Fitted fitToBudget(Document document, const ConvertSettings& settings, const std::filesystem::path& output,
                   const LimitReporter& limits);

/// Gives `settings` the mildest simplification that meets its counts of vertices and triangles. Throws a Fault::Asset
/// if none does.
void simplifyToCounts(const Document& document, ConvertSettings& settings, const Recipe& recipe,
                      const LimitReporter& limits);

}  // namespace meshkiln
