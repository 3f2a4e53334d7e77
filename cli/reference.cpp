#include "cli/reference.hpp"

#include <memory>

#include "base/file/output_file.hpp"

namespace meshkiln::cli {
namespace {

using ReferenceWriter = std::string (*)(const std::vector<Command>&);

struct ReferenceCall {
  ReferenceWriter write = nullptr;
  std::filesystem::path output;
};

int runReference(const ReferenceCall& call) {
  const std::string text = call.write(allCommands());
  if (call.output.empty())
    printResult(text);
  else
    writeOutput(TaskContext().guard.permit(call.output), text);
  return 0;
}

}  // namespace

Command referenceCommand() {
  const auto call = std::make_shared<ReferenceCall>();
  Option output = outputOption("Write it here rather than to standard output", call->output);
  output.required = false;
  const Option form =
      choiceOption<ReferenceWriter>("form", "A manual page in either markup, or a completion script", call->write,
                                    {{"markdown", markdownReference}, {"man", manPage}, {"bash", bashCompletion}});
  return {"reference",
          "Print every command and option, as a manual or for a shell to complete",
          {"meshkiln reference man | man -l -", "source <(meshkiln reference bash)"},
          {positional(form), output},
          [call](TaskContext&) { return runReference(*call); }};
}

}  // namespace meshkiln::cli
