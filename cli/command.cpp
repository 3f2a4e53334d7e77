#include "cli/command.hpp"

#include <fcntl.h>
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

void printResult(std::string_view text) {
  constexpr int kPipeBytes = 1 << 20;  // A raw frame then takes a sixteenth of the context switches.
  static std::once_flag widened;
  if (text.size() > kPipeBytes / 16) std::call_once(widened, [] { fcntl(STDOUT_FILENO, F_SETPIPE_SZ, kPipeBytes); });
  writeAll(STDOUT_FILENO, text, "standard output");
}

}  // namespace meshkiln::cli
