// Runs the tasks of a job file.
#pragma once

#include <map>

#include "tasks/job/job_file.hpp"
#include "tasks/run/command.hpp"

namespace meshkiln {

struct JobSettings {
  std::filesystem::path file;
  bool dryRun = false;
  std::map<std::string, std::string> handedOn;  ///< Options for every task that has them.
};

std::vector<TaskKind> taskKindsOf(std::span<const CommandMaker> commands);

/// `commands` are those that a task may name. A task that fails does not stop the rest, unless the system is at fault.
/// Returns the highest exit status.
int runJob(const JobSettings& settings, std::span<const CommandMaker> commands, TaskContext& context);

}  // namespace meshkiln
