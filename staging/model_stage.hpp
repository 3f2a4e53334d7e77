#pragma once

#include "staging/loaded_model.hpp"
#include "staging/stage.hpp"
#include "staging/view_settings.hpp"

namespace meshkiln {

/// One model, playing the clip that the settings choose. Throws a Fault::Call for a choice that it does not have.
std::unique_ptr<Stage> stageModel(std::shared_ptr<const LoadedModel> model, const AppearanceSettings& settings);

}  // namespace meshkiln
