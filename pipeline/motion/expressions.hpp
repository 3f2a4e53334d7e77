// A VRM character's expressions, as morph weights and colours.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Makes ImportSettings::expressions part of the model's rest state. Throws a Fault::Call for a name that it lacks.
void holdExpressions(Document& model, const ImportContext& context);

/// Adds tracks to `clip` for the expressions that `source`, a clip of `motion`, drives and the model has.
void playExpressions(const Document& motion, const Clip& source, std::span<const float> times, const Document& model,
                     Clip& clip);

}  // namespace meshkiln
