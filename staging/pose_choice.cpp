#include "staging/pose_choice.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

int resolveChoice(const std::vector<std::string>& names, const std::string& choice, const std::string& kind,
                  const std::string& file) {
  if (const auto named = std::ranges::find(names, choice); named != names.end())
    return static_cast<int>(named - names.begin());
  size_t index = 0;
  const char* end = choice.data() + choice.size();
  const std::from_chars_result parsed = std::from_chars(choice.data(), end, index);
  if (parsed.ec == std::errc() && parsed.ptr == end && index < names.size()) return static_cast<int>(index);

  std::vector<std::string> choices;
  for (const std::string& name : names)
    choices.push_back(name.empty() ? std::to_string(choices.size()) : fmt::format("{} \"{}\"", choices.size(), name));
  throw Error(Fault::Call, {.file = file,
                            .message = fmt::format("there is no {} \"{}\"", kind, choice),
                            .remedy = names.empty() ? fmt::format("The model has no {}s", kind)
                                                    : fmt::format("Choose one of {}", fmt::join(choices, ", "))});
}

std::vector<int> resolveChoices(const std::vector<std::string>& names, std::span<const std::string> choices,
                                const std::string& kind, const std::string& file) {
  std::vector<int> chosen;
  for (const std::string& choice : choices) {
    std::vector<int> matches;
    const bool isName = std::ranges::count(names, choice) > 0;
    for (int i = 0; i < std::ssize(names) && !isName; ++i)
      if (choice == "all" || fnmatch(choice.c_str(), names[i].c_str(), 0) == 0) matches.push_back(i);
    if (matches.empty() && (isName || choice != "all")) matches = {resolveChoice(names, choice, kind, file)};
    for (const int match : matches)
      if (std::ranges::count(chosen, match) == 0) chosen.push_back(match);
  }
  return chosen;
}

int resolveClip(const g3::Model& model, const PoseSettings& settings, const std::string& file) {
  if (settings.animation) return resolveChoice(namesOf(model, model.clips), *settings.animation, "clip", file);
  return settings.time && !model.clips.empty() ? 0 : g3::kAbsent;
}

int resolveScene(const g3::Model& model, const PoseSettings& settings, const std::string& file) {
  if (settings.scene) return resolveChoice(namesOf(model, model.scenes), *settings.scene, "scene", file);
  return static_cast<int>(model.defaultScene);
}

PoseChoice resolvePose(const g3::Model& model, const PoseSettings& settings, const std::string& file) {
  return {resolveScene(model, settings, file), resolveClip(model, settings, file), settings.time.value_or(0.0f)};
}

}  // namespace meshkiln
