#pragma once

#include <atomic>
#include <csignal>

namespace meshkiln::cli {

/// While it lives, Ctrl-C and a scheduler's SIGTERM only ask the work to stop, so that it can clean up. The process
/// dies of the signal when the guard ends, or at once on a second one.
class InterruptGuard {
 public:
  InterruptGuard() {
    struct sigaction action {};
    action.sa_handler = [](int signal) { received = signal, requested = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (size_t i = 0; i < std::size(kSignals); ++i) {
      sigaction(kSignals[i], nullptr, &before_[i]);
      if (before_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &action, nullptr);  // As under nohup.
    }
  }

  ~InterruptGuard() {
    for (size_t i = 0; i < std::size(kSignals); ++i) sigaction(kSignals[i], &before_[i], nullptr);
    if (requested) std::raise(received);
  }

  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  static const std::atomic<bool>& stop() { return requested; }

 private:
  static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGHUP};
  static inline std::atomic<int> received = 0;
  static inline std::atomic<bool> requested = false;

  struct sigaction before_[std::size(kSignals)] = {};
};

}  // namespace meshkiln::cli
