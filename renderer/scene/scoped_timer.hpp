// Times the stages that FrameStats reports.
#pragma once

#include <chrono>

namespace meshkiln::render {

/// Adds the time from its making to its end to a total, in milliseconds.
class ScopedTimer {
 public:
  explicit ScopedTimer(double& total, bool enabled = true) : total_(enabled ? &total : nullptr) {
    if (enabled) start_ = Clock::now();
  }
  ~ScopedTimer() {
    if (total_ != nullptr) *total_ += std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }
  ScopedTimer(const ScopedTimer&) = delete;
  ScopedTimer& operator=(const ScopedTimer&) = delete;

 private:
  using Clock = std::chrono::steady_clock;
  double* total_;
  Clock::time_point start_;
};

}  // namespace meshkiln::render
