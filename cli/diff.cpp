#include "tasks/diff/diff.hpp"

#include "cli/command.hpp"
#include "tasks/run/machine.hpp"

namespace meshkiln::cli {

Command diffCommand() {
  struct Call {
    DiffSettings diff;
    MachineSettings machine;
  };
  const auto call = std::make_shared<Call>();
  Options options = diffOptions(call->diff);
  append(options, machineOptions(call->machine));
  return {"diff",
          "Compare two pictures, two models, or two folders of either, by their pixels",
          {"meshkiln diff before.png after.png -o heat.png", "meshkiln diff golden/ out/ --exact",
           "meshkiln diff knight.fbx knight.mkb --threshold 32 -o worst.png",
           "meshkiln diff base/ head/ --format markdown -o pictures/", "meshkiln diff base/ head/ -o review.html"},
          std::move(options),
          [call](TaskContext& context) {
            bool same = false;
            runOnMachine(call->machine, [&] { same = runDiff(call->diff, context); });
            return same ? 0 : static_cast<int>(Fault::Asset);
          }};
}

}  // namespace meshkiln::cli
