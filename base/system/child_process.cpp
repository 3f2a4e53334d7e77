#include "base/system/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

/// Runs in the child, which shares our memory until it has started the program. Returns only if it cannot.
void becomeProgram(char* const* arguments, const ChildStreams& streams, pid_t parent) {
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action {};
    // What our own caller had us ignore, as nohup does, stays ignored.
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_DFL) continue;
    if (action.sa_handler == SIG_IGN && signal != SIGPIPE && signal != SIGXFSZ) continue;
    action.sa_handler = SIG_DFL;
    sigaction(signal, &action, nullptr);
  }
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) return;
  // All are moved out of the way first, as one may have the number that another is to get.
  int sources[] = {streams.input, streams.output, streams.errors, streams.extra};
  for (int& source : sources)
    if (source >= 0 && (source = fcntl(source, F_DUPFD_CLOEXEC, 4)) < 0) return;
  for (int target = 0; target < 4; ++target)
    if (sources[target] >= 0 && dup2(sources[target], target) < 0) return;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvp(arguments[0], arguments);
}

/// posix_spawn cannot tie a child's life to ours, and fork would copy the page tables of a large model.
[[gnu::noinline]] pid_t startProgram(char* const* arguments, const ChildStreams& streams, volatile int& failure) {
  const pid_t parent = getpid(), child = vfork();
  if (child == 0) {
    becomeProgram(arguments, streams, parent);
    failure = errno;
    _exit(127);
  }
  if (child < 0) failure = errno;
  return child;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> arguments, const ChildStreams& streams) {
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);

  sigset_t all, before;  // No handler of ours may run in the child.
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  volatile int failure = 0;
  id_ = startProgram(pointers.data(), streams, failure);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (failure == 0) return;
  if (id_ > 0) wait();
  throw systemError("", "cannot run " + arguments[0], failure);
}

ChildProcess::~ChildProcess() {
  if (id_ <= 0) return;
  kill(id_, SIGKILL);
  wait();
}

ChildExit ChildProcess::wait() {
  const pid_t id = std::exchange(id_, -1);
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? ChildExit{.signal = WTERMSIG(status)} : ChildExit{.status = WEXITSTATUS(status)};
}

}  // namespace meshkiln
