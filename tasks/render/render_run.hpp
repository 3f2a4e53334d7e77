// Every model of a run, to its outputs.
#pragma once

#include "tasks/render/frame_pump.hpp"
#include "tasks/render/render_settings.hpp"

namespace meshkiln {

struct RunObserver {
  DiagnosticSink report;  ///< Warnings, and the error of each model that fails in a batch.
  std::function<void(double shareDone, size_t framesDone)> progress;  ///< One call at a time.
  const std::atomic<bool>& stop;                                      ///< Ends the run early, with no partial file.
};

struct RunResult {
  size_t rendered = 0, current = 0, failed = 0;  ///< Models.
  RunStats stats;
};

/// Throws the Error of a lone model, and any fault of the settings or the system.
RunResult runRender(const RenderSettings& settings, const RunObserver& observer);

/// A line for each model: what it is, and where it would go.
std::string describeRender(const RenderSettings& settings);

}  // namespace meshkiln
