// The scene and the pose that a call names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/model.hpp"

namespace meshkiln {

struct PoseSettings {
  std::optional<std::string> animation;  ///< A clip's name or index.
  std::optional<float> time;             ///< Seconds from the clip's start.
  std::optional<std::string> scene;      ///< A scene's name or index.
};

/// The position in `names` that `choice` names, or else counts to from 0. Throws a Fault::Call that lists the choices.
/// `kind` is a singular noun such as "clip", and `file` is the model that the message names.
int resolveChoice(const std::vector<std::string>& names, const std::string& choice, const std::string& kind,
                  const std::string& file = {});

/// As resolveChoice() for each of `choices`, which may also be shell patterns or "all". Each position comes once.
std::vector<int> resolveChoices(const std::vector<std::string>& names, std::span<const std::string> choices,
                                const std::string& kind, const std::string& file);

template <class Record>
std::vector<std::string> namesOf(const g3::Model& model, g3::Table<Record> table) {
  std::vector<std::string> names;
  for (const Record& record : table) names.emplace_back(model.nameOf(record));
  return names;
}

/// The named clip; with only a time, the first clip if there is one; else g3::kAbsent, the rest pose.
int resolveClip(const g3::Model& model, const PoseSettings& settings, const std::string& file = {});

/// The named scene, or the model's default.
int resolveScene(const g3::Model& model, const PoseSettings& settings, const std::string& file = {});

/// One moment of one scene.
struct PoseChoice {
  int scene = 0;
  int clip = g3::kAbsent;
  float seconds = 0;
};

PoseChoice resolvePose(const g3::Model& model, const PoseSettings& settings, const std::string& file = {});

}  // namespace meshkiln
