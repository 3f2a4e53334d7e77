// Every model of a run, to its outputs.
#pragma once

#include "tasks/render/frame_pump.hpp"
#include "tasks/render/render_settings.hpp"
#include "tasks/run/task_context.hpp"

namespace meshkiln {

struct RenderResult {
  size_t rendered = 0, current = 0, failed = 0;  ///< Models.
  bool outputRefused = false;                    ///< One failed because of where its files would have gone.
  RunStats stats;
};

/// Throws the Error of a lone model, and any fault of the settings or the system.
RenderResult runRender(const RenderSettings& settings, TaskContext& context);

/// Prints a line for each file that runRender() would write, and writes none. It reads the models, but not their
/// textures. Returns how many of them failed.
size_t describeRender(const RenderSettings& settings, TaskContext& context);

}  // namespace meshkiln
