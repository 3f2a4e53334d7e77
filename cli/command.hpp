// The subcommands, and the program's two streams.
#pragma once

#include "tasks/run/command.hpp"

namespace meshkiln::cli {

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
