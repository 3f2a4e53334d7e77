#include "cli/command.hpp"

#include <unistd.h>

#include <cstdio>

#include "pipeline/core/output_file.hpp"

namespace meshkiln::cli {

std::vector<Command> allCommands() {
  std::vector<Command> commands;
  commands.push_back(convertCommand());
  commands.push_back(inspectCommand());
  commands.push_back(gltf2cppCommand());
  commands.push_back(validateCommand());
  return commands;
}

void printDiagnostic(const Diagnostic& diagnostic) {
  const char* eraseProgress = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
  std::fprintf(stderr, "%s%s\n", eraseProgress, describe(diagnostic).c_str());
}

void printResult(std::string_view text) { writeAll(STDOUT_FILENO, text, "standard output"); }

}  // namespace meshkiln::cli
