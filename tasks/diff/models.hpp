// Compares two models by drawing both.
#pragma once

#include "staging/loaded_model.hpp"
#include "tasks/diff/diff.hpp"

namespace meshkiln {

/// With the maps of every variant that the settings may draw.
std::shared_ptr<const LoadedModel> loadToCompare(const std::filesystem::path& path, const DiffSettings& settings,
                                                 const ImportSettings& import, const DiagnosticSink& warn);

/// Unless the settings choose among them, draws the rest pose and every clip, then every other scene and every variant.
/// A `thorough` comparison also looks from straight above and below.
DiffTally compareModels(std::shared_ptr<const LoadedModel> first, std::shared_ptr<const LoadedModel> second,
                        const DiffSettings& settings, const render::Settings& frame, bool thorough);

/// One picture of a model on its own. It is empty if the model shows nothing.
Plane<Rgba8> portraitOf(std::shared_ptr<const LoadedModel> model, const DiffSettings& settings,
                        const render::Settings& frame);

}  // namespace meshkiln
