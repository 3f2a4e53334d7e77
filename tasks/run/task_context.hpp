// What every task is given besides its settings.
#pragma once

#include <atomic>

#include "base/file/output_guard.hpp"
#include "meshkiln/diagnostic.hpp"
#include "pipeline/import/find_models.hpp"

namespace meshkiln {

/// The tasks of one job file share one, so that none replaces what another has read or written.
struct TaskContext {
  /// Warnings, and the error of each model that fails among several.
  DiagnosticSink report = [](const Diagnostic&) {};
  /// Takes what the command line puts on standard output: reports, and frames for the output "-".
  std::function<void(std::string_view bytes)> print = [](std::string_view) {};
  bool printsInColor = false;
  /// Takes lines for people that are neither results nor faults, such as a run's totals.
  std::function<void(std::string_view lines)> inform = [](std::string_view) {};
  /// Optional. One call at a time; the last has a share of 1.
  std::function<void(double shareDone, size_t framesDone)> progress;
  OutputGuard guard{isAnyModelFile};

  /// While a task holds `heedsStop`, setting `stop` ends it early with its records in order. A signal handler may.
  std::atomic<bool> heedsStop = false, stop = false;

  bool isStopped() const { return stop; }
};

}  // namespace meshkiln
