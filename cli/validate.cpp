#include "cli/command.hpp"
#include "tasks/run/machine.hpp"
#include "tasks/validate/validation.hpp"

namespace meshkiln::cli {

Command validateCommand() {
  struct Call {
    ValidationSettings validation;
    std::optional<Code> explain;
    bool listCodes = false;
    std::optional<int> threads;
  };
  const auto call = std::make_shared<Call>();
  Option inputs = positional(pathsOption("inputs", "INPUT", "Models, or folders of them", call->validation.inputs));
  inputs.required = false;
  Options options = {inputs};
  append(options, reportOptions(call->validation));
  append(options, validationOptions(call->validation));
  append(
      options,
      {flagOption("changed-files",
                  "For a hook: a texture or buffer stands for the models that use it, and other files are passed over",
                  call->validation.findsUsers),
       threadsOption(call->threads),
       textOption("explain", "CODE", "Say what a code means, and stop",
                  [&explain = call->explain](const std::string& name) { explain = parseCode(name); }),
       flagOption("list-codes", "List every code, and stop", call->listCodes)});
  return {"validate",
          "Check models against their format's rules and a target's budgets",
          {"meshkiln validate assets/",
           "meshkiln validate assets/ --profile mobile --format github --report sarif=assets.sarif",
           "meshkiln validate assets/ --profile game.json --baseline accepted.json",
           "meshkiln validate --explain ACCESSOR_INDEX_OOB"},
          std::move(options),
          [call](TaskContext& context) {
            bool passed = true;
            if (call->explain || call->listCodes)
              context.print(call->explain ? explainCode(*call->explain) : codesPage());
            else
              runOnThreads(call->threads, [&] { passed = runValidation(call->validation, context); });
            return passed ? 0 : static_cast<int>(Fault::Asset);
          }};
}

}  // namespace meshkiln::cli
