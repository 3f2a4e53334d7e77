// How the pictures of a sheet lie, and what a game needs to know of them.
#pragma once

#include "base/encode/sheet.hpp"
#include "tasks/render/output_plan.hpp"

namespace meshkiln {

/// `file` is a sheet or its atlas. Unless `columns` says otherwise, shots of one length get a row each.
SheetGrid gridOf(const OutputPlan& plan, const PlannedFile& file, std::optional<int> columns);

/// With a tag for each shot, and the model's foot point as each frame's pivot.
Atlas atlasOf(const OutputPlan& plan, const PlannedFile& file);

}  // namespace meshkiln
