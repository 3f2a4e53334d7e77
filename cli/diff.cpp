#include "tasks/diff/diff.hpp"

#include <memory>

#include "cli/command.hpp"
#include "tasks/run/machine.hpp"

namespace meshkiln::cli {

Command diffCommand() {
  struct Call {
    DiffSettings diff;
    MachineSettings machine;
    bool json = false;
  };
  const auto call = std::make_shared<Call>();
  Options options = diffOptions(call->diff);
  options.push_back(
      choiceOption<bool>("format", "The form of the report", call->json, {{"text", false}, {"json", true}}));
  append(options, machineOptions(call->machine));
  return {"diff",
          "Compare two images, folders of frames or models by their pixels",
          {"meshkiln diff before.png after.png -o heat.png", "meshkiln diff golden/ out/ --exact",
           "meshkiln diff knight.fbx knight.mkb --threshold 32 -o worst.png"},
          std::move(options),
          [call](TaskContext&) {
            DiffResult result;
            runOnMachine(call->machine, [&] { result = runDiff(call->diff, printDiagnostic); });
            printResult(call->json ? diffAsJson(result) : diffAsText(result));
            return result.same ? 0 : static_cast<int>(Fault::Asset);
          }};
}

}  // namespace meshkiln::cli
