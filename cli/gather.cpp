#include "tasks/gather/gather.hpp"

#include <memory>

#include "cli/command.hpp"

namespace meshkiln::cli {

Command gatherCommand() {
  const auto place = std::make_shared<std::filesystem::path>();
  return {"gather",
          "Finish a sharded render: join manifests, make animations and the gallery, and name missing frames",
          {"meshkiln gather out/"},
          {positional(
              pathOption("folder", "FOLDER", "The shards' output folder, or the path that --manifest gave", *place))},
          [place](TaskContext& context) { return gatherShards(*place, context) ? 0 : static_cast<int>(Fault::Asset); }};
}

}  // namespace meshkiln::cli
