// Parses the command line and turns faults into exit statuses.
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "base/text/printable.hpp"
#include "cli/command.hpp"
#include "cli/interrupt.hpp"
#include "cli/progress_bar.hpp"
#include "tasks/run/machine.hpp"

namespace meshkiln::cli {
namespace {

void addOption(CLI::App& parser, const Option& option, std::vector<OptionValue>& given) {
  if (option.kind == ValueKind::Object) return;
  std::string names = option.positional ? option.name : "--" + option.name;
  if (option.shortName != 0) names = std::string{'-', option.shortName, ','} + names;
  if (option.kind == ValueKind::Flag) {
    parser.add_flag_function(
        names, [&](int64_t count) { given.emplace_back(option.name, count > 0 ? "true" : "false"); }, option.help);
    return;
  }
  const auto setAll = [&](const CLI::results_t& values) {
    for (const std::string& value : values) given.emplace_back(option.name, value);
    return true;
  };
  CLI::Option* added = parser.add_option(names, setAll, option.help);
  added->type_name(option.valueName)->required(option.required);
  if (option.repeatable && option.positional) added->expected(1, -1)->allow_extra_args();
  added->multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
}

int runCommand(const Command& command) {
  TaskContext context{printDiagnostic, printResult, isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr,
                      [](std::string_view lines) { std::fwrite(lines.data(), 1, lines.size(), stderr); }};
  const InterruptGuard interrupt(context);
  ProgressBar bar;
  context.progress = [&](double share, size_t frames) { bar.show(share, frames); };
  int status = 0;
  runOnThreads({}, [&] { status = command.run(context); });
  return status;
}

int run(int argc, char** argv) {
  CLI::App parser("Validates, converts and renders 3D models, with no GPU.", "meshkiln");
  parser.set_version_flag("--version", "meshkiln " MESHKILN_VERSION);
  parser.footer("Run 'meshkiln COMMAND --help' for a command's options and examples.");
  parser.require_subcommand(1);
  parser.failure_message([](const CLI::App*, const CLI::Error& error) {
    return printableLine(error.what()) + "\nRun with --help for more information.\n";
  });
  std::vector<OptionValue> given;
  const std::vector<Command> commands = allCommands();
  for (const Command& command : commands) {
    CLI::App* subparser = parser.add_subcommand(command.name, command.summary);
    std::string footer = "Examples:";
    for (const std::string& example : command.examples) footer += "\n  " + example;
    subparser->footer(footer);
    for (const Option& option : command.options) addOption(*subparser, option, given);
  }
  try {
    std::vector<const char*> arguments(argv, argv + argc);
    if (std::filesystem::path(argv[0]).filename() == "gltf2cpp") arguments.insert(arguments.begin() + 1, "gltf2cpp");
    parser.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? 0 : static_cast<int>(Fault::Call);
  }
  const auto chosen = std::find_if(commands.begin(), commands.end(),
                                   [&](const Command& command) { return parser.got_subcommand(command.name); });
  applyOptions(chosen->options, given);
  return runCommand(*chosen);
}

}  // namespace
}  // namespace meshkiln::cli

int main(int argc, char** argv) {
  using meshkiln::Fault;
  using meshkiln::cli::printDiagnostic;
  // A closed pipe or a file-size limit then fails a write, which cleans up after itself.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // Texels and frames then reuse the pages of the model before, and fresh pages cost as much as decoding into them.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
  try {
    return meshkiln::cli::run(argc, argv);
  } catch (const meshkiln::Error& error) {
    printDiagnostic(error.diagnostic());
    return static_cast<int>(error.fault());
  } catch (const std::bad_alloc&) {
    printDiagnostic({.message = "out of memory"});
  } catch (const std::exception& error) {
    printDiagnostic({.message = error.what()});
  }
  return static_cast<int>(Fault::System);
}
