// A subcommand as data; main.cpp hands it to the argument parser.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "meshkiln/diagnostic.hpp"
#include "tasks/options/option.hpp"
#include "tasks/run/task_context.hpp"

namespace meshkiln::cli {

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;      ///< Whole command lines.
  Options options;                        ///< They write to settings that `run` owns.
  std::function<int(TaskContext&)> run;   ///< Returns the exit status, or throws an Error.
  std::function<std::string()> describe;  ///< Optional: lines that list what `run` would write.
};

Command renderCommand();
Command diffCommand();
Command batchCommand();
Command gatherCommand();
Command convertCommand();
Command gltf2cppCommand();
Command inspectCommand();
Command validateCommand();
Command referenceCommand();

std::vector<Command> allCommands();

/// Prints one line to stderr. Safe from any thread.
void printDiagnostic(const Diagnostic& diagnostic);

/// Prints a result to stdout. Throws a Fault::System if it cannot.
void printResult(std::string_view text);

}  // namespace meshkiln::cli
