#include "tasks/options/import_options.hpp"

#include "base/text/byte_size.hpp"

namespace meshkiln {
namespace {

Option limitOption(InputLimits& limits) {
  std::vector<std::string> names;
  std::string help = "Change a limit on input:";
  for (const LimitName& entry : kLimitNames) help += ' ' + names.emplace_back(entry.name);
  Option option = textOption("limit", "NAME=VALUE", help, [&limits, names](const std::string& text) {
    const std::vector<std::string_view> parts = splitAt(text, '=');
    if (parts.size() != 2) throw callError('"' + text + "\" is not of the form NAME=VALUE");
    limits.*kLimitNames[parseChoice(parts[0], names)].limit = parseByteSize(parts[1]);
  });
  option.repeatable = true;
  return option;
}

}  // namespace

Options importOptions(ImportSettings& settings) {
  return {
      pathsOption("search-path", "DIR", "Another folder in which textures and buffers may lie", settings.searchPaths),
      flagOption("allow-missing-textures", "Warn about a texture that cannot be read, and go on without it",
                 settings.allowMissingTextures),
      pathsOption("motion", "FILE", "Add this file's clips, bound by joint name, before the model's own",
                  settings.motions),
      choiceOption<UpAxis>("up", "The axis that points up in the file", settings.up,
                           {{"x", UpAxis::X}, {"y", UpAxis::Y}, {"z", UpAxis::Z}}),
      numberOption("unit-scale", "METRES", "The length of the file's unit, such as 0.001 for millimetres",
                   settings.unitScale, 1e-12, 1e12),
      numberOption("tick-rate", "HZ", "Animation ticks in a second, for .x and other files that count in ticks",
                   settings.tickRate, 1e-3, 1e12),
      integerOption("ik-iterations", "Give each IK chain of an MMD model at least this many, to plant feet exactly",
                    settings.ikIterations, 0, 256),
      limitOption(settings.limits),
  };
}

}  // namespace meshkiln
