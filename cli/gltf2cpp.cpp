#include <memory>

#include "cli/command.hpp"
#include "tasks/convert/convert.hpp"

namespace meshkiln::cli {

Command gltf2cppCommand() {
  const auto settings = std::make_shared<ConvertSettings>();
  return {"gltf2cpp",
          "Write a header for the ShapoGFX library, with the flags of its own gltf2cpp",
          {"gltf2cpp windmill.glb windmill.hpp",
           "gltf2cpp --vertex-format packed --texformat rgb444 --dither diffusion car.glb car.hpp"},
          gltf2cppOptions(*settings),
          [settings](TaskContext& context) {
            context.print(reportAsText(convert(*settings, context)));
            return 0;
          }};
}

}  // namespace meshkiln::cli
