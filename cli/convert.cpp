#include "tasks/convert/convert.hpp"

#include <memory>

#include "cli/command.hpp"

namespace meshkiln::cli {

Command convertCommand() {
  struct Settings : ConvertSettings {
    std::optional<bool> reportAsJson;
  };
  const auto settings = std::make_shared<Settings>();
  Options options = convertOptions(*settings);
  options.push_back(choiceOption<bool>("report", "Print the flash and RAM that the result takes, by part",
                                       settings->reportAsJson, {{"text", false}, {"json", true}}));
  return {"convert",
          "Write models as const C++ headers, blobs that are used in place, glTF, or posed OBJ",
          {"meshkiln convert windmill.glb -o windmill.hpp",
           "meshkiln convert knight.glb -o knight.mkb --compact --report text",
           "meshkiln convert knight.glb -o knight.hpp --clip Walk --fit 150K --fit-picture fit.png",
           "meshkiln convert art/ -o 'web/{model}.glb' --compact --compress meshopt --texformat webp",
           "meshkiln convert fox.glb -o fox.obj --animation Run --time 0.4"},
          std::move(options),
          [settings](TaskContext& context) {
            const Conversions done = convert(*settings, context);
            if (settings->reportAsJson || settings->fit.bytes)
              context.print(settings->reportAsJson == true ? reportAsJson(done) : reportAsText(done));
            return done.failures > 0 ? static_cast<int>(Fault::Asset) : 0;
          }};
}

}  // namespace meshkiln::cli
