// A subcommand as data. The command line and job files both set its options, and then run it.
#pragma once

#include "tasks/options/option.hpp"
#include "tasks/run/task_context.hpp"

namespace meshkiln {

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;           ///< Whole command lines.
  Options options;                             ///< They write to settings that `run` owns.
  std::function<int(TaskContext&)> run;        ///< Returns the exit status, or throws an Error.
  std::function<void(TaskContext&)> describe;  ///< Optional: prints what `run` would write.
};

using CommandMaker = Command (*)();

}  // namespace meshkiln
