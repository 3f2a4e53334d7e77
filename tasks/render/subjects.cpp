#include "tasks/render/subjects.hpp"

#include "base/system/stopwatch.hpp"

namespace meshkiln {

Subjects::Subjects(const RenderSettings& settings, TaskContext& context) : settings_(settings), guard_(context.guard) {
  if (!settings.world) models_.emplace(settings.inputs, settings.import, context);
  guard_.noteInputs(
      std::array{settings.audio, settings.pictures.cameraFile, settings.pictures.view.appearance.look.environment});
}

PictureSet Subjects::load(size_t index, const render::Settings& frame, const DiagnosticSink& warn, double& loadMs) {
  const ViewSettings& view = settings_.pictures.view;
  const Stopwatch stopwatch;
  if (!models_) {
    const std::shared_ptr<const Stage> world = stageWorld(*settings_.world, view, settings_.import, warn);
    loadMs = stopwatch.milliseconds();
    guard_.noteInputs(world->sources());
    return {world, view, frame, name(index), warn};
  }
  const std::shared_ptr<const LoadedModel> model =
      loadModel(file(index), models_->import(), warn, prepareSettingsOf(view));
  loadMs = stopwatch.milliseconds();
  // An import that leaves out some textures does not show which files those are.
  if (std::ranges::count(settings_.pictures.passes, Pass::Color, &PassChoice::pass) > 0 &&
      model->model().variants.empty())
    models_->noteSources(index, model->sources);
  else
    guard_.noteInputs(model->sources);
  return {model, view, frame, name(index), warn};
}

}  // namespace meshkiln
