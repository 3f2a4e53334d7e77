#include "tasks/inspect/inspect.hpp"

#include <memory>

#include "cli/command.hpp"

namespace meshkiln::cli {

Command inspectCommand() {
  const auto settings = std::make_shared<InspectSettings>();
  return {"inspect",
          "Show a model's tree, clips, materials and sizes",
          {"meshkiln inspect knight.glb", "meshkiln inspect knight.glb --format json --animation Walk --time 0.5"},
          inspectOptions(*settings),
          [settings](TaskContext& context) {
            context.print(inspect(*settings, context.report));
            return 0;
          }};
}

}  // namespace meshkiln::cli
