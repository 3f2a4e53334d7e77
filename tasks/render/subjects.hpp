// What a run draws: its models, or its one world.
#pragma once

#include "tasks/render/render_settings.hpp"
#include "tasks/run/model_list.hpp"

namespace meshkiln {

class Subjects {
 public:
  /// The settings, which are resolved, must outlive this.
  Subjects(const RenderSettings& settings, TaskContext& context);

  size_t size() const { return models_ ? models_->size() : 1; }
  bool isBatch() const { return models_ && models_->isBatch(); }
  /// Stands for {model}. It is unique in the run, and may have folders.
  const std::string& name(size_t index) const { return models_ ? models_->name(index) : settings_.world->name; }
  std::filesystem::path file(size_t index) const {
    return models_ ? models_->file(index) : std::filesystem::path(settings_.world->file);
  }
  /// Null for a world.
  ModelList* models() { return models_ ? &*models_ : nullptr; }

  /// Reads a subject, tells the guard of its files, and frames it. `loadMs` gets the time that reading took.
  PictureSet load(size_t index, const render::Settings& frame, const DiagnosticSink& warn, double& loadMs);

 private:
  const RenderSettings& settings_;
  OutputGuard& guard_;
  std::optional<ModelList> models_;
};

}  // namespace meshkiln
