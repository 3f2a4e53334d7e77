#pragma once

#include "staging/loaded_model.hpp"
#include "staging/seen_parts.hpp"
#include "staging/stage.hpp"
#include "staging/view_settings.hpp"

namespace meshkiln {

/// One model, playing a clip or at rest for g3::kAbsent. Its outline has the boxes of `seen` in place of those parts.
/// Throws a Fault::Call for a choice in the settings that the model does not have.
std::unique_ptr<Stage> stageModel(std::shared_ptr<const LoadedModel> model, const AppearanceSettings& settings,
                                  int clip, const SeenParts& seen);

/// What can be seen of the scene and the nodes that the settings choose. Warns of what is left out and would show.
SeenParts seenPartsOf(const LoadedModel& model, const AppearanceSettings& settings, const DiagnosticSink& warn);

}  // namespace meshkiln
