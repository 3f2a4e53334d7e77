// The facts of an inspection as JSON, from which the text is made too.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "pipeline/bake/baked_model.hpp"
#include "tasks/options/pose_options.hpp"

namespace meshkiln {

using Facts = nlohmann::ordered_json;

/// Adds the facts of the model at this pose to `facts`.
void gatherFacts(const BakedModel& baked, const PoseChoice& pose, Facts& facts);

std::string factsAsText(const Facts& facts);

}  // namespace meshkiln
