#pragma once

#include "tasks/convert/recipe.hpp"

namespace meshkiln {

/// Reports, as one loss, all that the document has and the recipe's output cannot hold.
void reportLosses(const Document& document, const Recipe& recipe, const LimitReporter& limits);

}  // namespace meshkiln
