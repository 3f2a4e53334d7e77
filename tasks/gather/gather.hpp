// The last step of a sharded run.
#pragma once

#include "tasks/run/task_context.hpp"

namespace meshkiln {

/// Joins the shards' manifests, then writes the animations, gallery and contact sheet that the run asked for.
/// `place` is a manifest's path or a folder of them. Reports each missing shard or frame and each failed model, and
/// returns false if there is any. The shards' own files are removed once nothing is missing.
bool gatherShards(const std::filesystem::path& place, TaskContext& context);

}  // namespace meshkiln
