#include "tasks/options/import_options.hpp"

#include "base/text/byte_size.hpp"
#include "pipeline/import/common/side_files.hpp"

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

/// Takes VALUE for all files, or FORMAT=VALUE for those with that extension.
template <class Value, class Parse>
Option formatOption(const char* name, const char* value, const char* help, std::optional<Value>& forAll,
                    std::map<std::string, Value>& byFormat, Parse parse) {
  Option option = textOption(name, value, help, [&forAll, &byFormat, parse](const std::string& text) {
    const std::vector<std::string_view> parts = splitAt(text, '=');
    if (parts.size() == 1) {
      forAll = parse(text);
      return;
    }
    const std::string format = lowerCase(parts[0].substr(parts[0].starts_with('.') ? 1 : 0));
    if (parts.size() > 2 || !isModelFile("a." + format))
      throw callError('"' + format + "\" is not the extension of a model");
    byFormat[format] = parse(parts[1]);
  });
  option.repeatable = true;
  return option;
}

Option expressionOption(ImportSettings& settings) {
  Option option =
      textOption("expression", "NAME[=WEIGHT]", "Give a VRM character this expression, such as happy",
                 [&settings](const std::string& text) {
                   const size_t sign = text.rfind('=');
                   settings.expressions.emplace_back(
                       text.substr(0, sign),
                       sign == std::string::npos ? 1 : static_cast<float>(parseNumber(text.substr(sign + 1), 0, 1)));
                 });
  option.repeatable = true;
  return option;
}

Option retargetOption(ImportSettings& settings) {
  return textOption("retarget", "auto|off|MAP.json",
                    "Fit a --motion to another humanoid skeleton, by a map of its joints if one is given",
                    [&settings](const std::string& text) {
                      settings.retargeting = text == "off" ? Retargeting::Off : Retargeting::Auto;
                      settings.boneMap = text == "off" || text == "auto" ? "" : text;
                      if (!settings.boneMap.empty() && extensionOf(text) != ".json")
                        throw callError('"' + text + "\" is not auto, off or a .json file");
                    });
}

}  // namespace

Options importOptions(ImportSettings& settings) {
  return {
      pathsOption("search-path", "DIR", "Another folder in which textures and buffers may lie", settings.searchPaths),
      flagOption("allow-missing-textures", "Warn about a texture that cannot be read, and go on without it",
                 settings.allowMissingTextures),
      pathsOption("motion", "FILE", "Add this file's clips before the model's own", settings.motions),
      retargetOption(settings),
      choiceOption<bool>("physics", "Bake MMD's rigid bodies and VRM's spring bones into the clips", settings.physics,
                         {{"on", true}, {"off", false}}),
      expressionOption(settings),
      formatOption("up", "[FORMAT=]x|y|z",
                   "The axis that points up in the file, or in files of one format, as in stl=y", settings.up,
                   settings.upOfFormat,
                   [](std::string_view text) {
                     return static_cast<UpAxis>(parseChoice(text, std::vector<std::string>{"x", "y", "z"}));
                   }),
      formatOption("unit-scale", "[FORMAT=]METRES", "The length of the file's unit, such as 0.001 for millimetres",
                   settings.unitScale, settings.unitScaleOfFormat,
                   [](std::string_view text) { return static_cast<float>(parseNumber(text, 1e-12, 1e12)); }),
      numberOption("tick-rate", "HZ", "Animation ticks in a second, for .x and other files that count in ticks",
                   settings.tickRate, 1e-3, 1e12),
      integerOption("ik-iterations", "Give each IK chain of an MMD model at least this many, to plant feet exactly",
                    settings.ikIterations, 0, 256),
      limitOption(settings.limits),
  };
}

}  // namespace meshkiln
