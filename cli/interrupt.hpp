#pragma once

#include <unistd.h>

#include <csignal>

#include "tasks/run/task_context.hpp"

namespace meshkiln::cli {

/// While it lives, Ctrl-C and a scheduler's SIGTERM ask a task that heeds them to stop, so that it can record what it
/// has done. The process dies of the signal when the guard ends, or at once on a second one or with no such task.
class InterruptGuard {
 public:
  explicit InterruptGuard(TaskContext& context) {
    watched = &context;
    struct sigaction action {};
    action.sa_handler = [](int signal) {
      received = signal;
      TaskContext* const task = watched;
      if (task == nullptr || !task->heedsStop || task->stop.exchange(true)) dieOf(signal);
    };
    action.sa_flags = SA_RESTART | SA_NODEFER;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction before {};
      sigaction(signal, nullptr, &before);
      if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // As under nohup.
    }
  }

  ~InterruptGuard() {
    watched = nullptr;
    if (received != 0) dieOf(received);
  }

  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

 private:
  /// The first process of a container cannot die of a signal of its own, so it exits as a shell would report one.
  [[noreturn]] static void dieOf(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    _exit(128 + signal);
  }

  static inline std::atomic<TaskContext*> watched = nullptr;
  static inline std::atomic<int> received = 0;
};

}  // namespace meshkiln::cli
