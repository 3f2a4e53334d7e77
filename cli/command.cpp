#include "cli/command.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/file/output_file.hpp"

namespace meshkiln::cli {

std::vector<Command> allCommands() {
  return {renderCommand(), convertCommand(), validateCommand(), inspectCommand(),  diffCommand(),
          batchCommand(),  gatherCommand(),  gltf2cppCommand(), referenceCommand()};
}

void printDiagnostic(const Diagnostic& diagnostic) {
  const char* eraseProgress = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
  std::fprintf(stderr, "%s%s\n", eraseProgress, describe(diagnostic).c_str());
}

void printResult(std::string_view text) { writeAll(STDOUT_FILENO, text, "standard output"); }

}  // namespace meshkiln::cli
