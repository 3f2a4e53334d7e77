#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/file/output_file.hpp"
#include "cli/command.hpp"
#include "tasks/validate/report.hpp"
#include "tasks/validate/validation.hpp"

namespace meshkiln::cli {
namespace {

struct ValidateCall {
  ValidationSettings validation;
  ReportStyle style{.toolVersion = MESHKILN_VERSION};
  std::filesystem::path output = "-";
  std::optional<Code> explain;
  bool listCodes = false;
  int threads = tbb::task_arena::automatic;
};

Options validateOptions(ValidateCall& call) {
  Option inputs = positional(pathsOption("inputs", "INPUT", "Models, or folders of them", call.validation.inputs));
  Option output = outputOption("Write the report here rather than to standard output", call.output);
  inputs.required = output.required = false;
  Options options = {
      inputs,
      choiceOption<ReportFormat>("format", "The form of the report", call.style.format,
                                 {{"text", ReportFormat::Text},
                                  {"json", ReportFormat::OwnJson},
                                  {"sarif", ReportFormat::Sarif},
                                  {"junit", ReportFormat::Junit},
                                  {"github", ReportFormat::Github}}),
      output,
      choiceOption<Severity>("show", "The mildest findings to list (default: warning; for JSON, hint)", call.style.show,
                             {{"error", Severity::Error},
                              {"warning", Severity::Warning},
                              {"info", Severity::Info},
                              {"hint", Severity::Hint}}),
  };
  append(options, validationOptions(call.validation));
  append(options, {integerOption("threads", "Models to check at once (default: one a core)", call.threads, 1, 1024),
                   textOption("explain", "CODE", "Say what a code means, and stop",
                              [&call](const std::string& name) { call.explain = parseCode(name); }),
                   flagOption("list-codes", "List every code, and stop", call.listCodes)});
  return options;
}

int runValidate(ValidateCall& call) {
  if (call.explain || call.listCodes) {
    printResult(call.explain ? explainCode(*call.explain) : codesPage());
    return 0;
  }
  if (call.validation.inputs.empty()) throw callError("there is nothing to validate", "Name a model or a folder");
  tbb::task_arena arena(std::min(call.threads, tbb::this_task_arena::max_concurrency()));
  const std::vector<ModelReport> reports = arena.execute([&] { return runValidation(call.validation); });
  const bool toStdout = call.output == "-";
  call.style.color = toStdout && isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  const std::string text = formatReport(reports, call.style);
  if (toStdout)
    printResult(text);
  else
    writeOutput(OutputGuard().permit(call.output), text);
  const auto fails = [](const ModelReport& report) { return report.countOf(Severity::Error) > 0; };
  return std::ranges::any_of(reports, fails) ? static_cast<int>(Fault::Asset) : 0;
}

}  // namespace

Command validateCommand() {
  const auto call = std::make_shared<ValidateCall>();
  return {"validate",
          "Check models against their format's rules and a target's budgets",
          {"meshkiln validate assets/", "meshkiln validate assets/ --profile mobile --format github",
           "meshkiln validate assets/ --profile game.json --baseline accepted.json",
           "meshkiln validate --explain ACCESSOR_INDEX_OOB"},
          validateOptions(*call),
          [call](TaskContext&) { return runValidate(*call); }};
}

}  // namespace meshkiln::cli
