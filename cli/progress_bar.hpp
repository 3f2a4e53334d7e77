#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <string>
#include <utility>

#include "base/system/stopwatch.hpp"

namespace meshkiln::cli {

/// One line on stderr, if that is a terminal. It is erased at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void show(double share, size_t frames) {
    constexpr int kWidth = 30;
    constexpr double kInterval = 0.1;  // Seconds.
    if (share >= 1) return erase();
    const double now = stopwatch_.seconds();
    if (!onTerminal_ || share <= 0 || now < shownAt_ + kInterval) return;
    shownAt_ = now;
    const auto left = static_cast<long>(now * (1 - share) / share + 0.99);
    fmt::print(stderr, "\r[{:<{}}] {:3.0f}%  {} frames  {}:{:02} left\033[K",
               std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, 100 * share, frames, left / 60,
               left % 60);
  }

 private:
  void erase() {
    if (std::exchange(shownAt_, -1) >= 0) std::fputs("\r\033[K", stderr);
    stopwatch_ = {};
  }

  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
  Stopwatch stopwatch_;
  double shownAt_ = -1;
};

}  // namespace meshkiln::cli
