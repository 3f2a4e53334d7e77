// The one way to run another program.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace meshkiln {

/// Descriptors of ours that the child gets. Where one is -1 the child has our own, or for `extra` none.
struct ChildStreams {
  int input = -1, output = -1, errors = -1;
  int extra = -1;  ///< Becomes descriptor 3.
};

struct ChildExit {
  int status = 0;  ///< If it was not killed.
  int signal = 0;  ///< That killed it, or 0.

  bool succeeded() const { return status == 0 && signal == 0; }
};

/// A program that cannot outlive this object or the thread that made it, even when this process is killed.
/// It starts with no signal blocked, and dies of a closed pipe or a file-size limit although we ignore them.
class ChildProcess {
 public:
  /// The first argument is a path, or a name on the PATH. Throws a Fault::System if the program cannot start.
  ChildProcess(std::vector<std::string> arguments, const ChildStreams& streams);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Once.
  ChildExit wait();

 private:
  pid_t id_ = -1;
};

}  // namespace meshkiln
