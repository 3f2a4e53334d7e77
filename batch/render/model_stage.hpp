#pragma once

#include "batch/render/loaded_model.hpp"
#include "batch/render/stage.hpp"
#include "batch/render/view_settings.hpp"

namespace meshkiln {

/// One model, playing the clip that the settings choose. Throws a Fault::Call for a choice that it does not have.
std::unique_ptr<Stage> stageModel(std::shared_ptr<const LoadedModel> model, const AppearanceSettings& settings);

}  // namespace meshkiln
