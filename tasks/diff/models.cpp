#include "tasks/diff/models.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "staging/model_stage.hpp"
#include "staging/placed_stage.hpp"
#include "staging/shot.hpp"

namespace meshkiln {
namespace {

/// The position of one clip, scene or variant in each model.
struct Counterparts {
  std::string label;
  int positions[2];
};

class ModelComparison {
 public:
  ModelComparison(std::shared_ptr<const LoadedModel> first, std::shared_ptr<const LoadedModel> second,
                  const DiffSettings& settings, const render::Settings& frame, bool thorough)
      : models_{std::move(first), std::move(second)},
        settings_(settings),
        frame_(frame),
        thorough_(thorough),
        appearances_{settings.view.appearance, settings.view.appearance} {
    for (int side = 0; side < 2; ++side) {
      LookSettings& look = appearances_[side].look;
      // A toon ramp that one model has lost should show, so only a shading that was asked for is shared.
      if (!thorough) look.shading = look.shading.value_or(models_[0]->usualShading());
      if (!settings.view.camera.framesAll) seen_[side] = seenPartsOf(*models_[side], appearances_[side], {});
    }
  }

  DiffTally run() {
    const AppearanceSettings& asked = settings_.view.appearance;
    Counterparts pose{"rest pose", {g3::kAbsent, g3::kAbsent}};
    const bool isPosed = asked.pose.animation || asked.pose.time;
    if (isPosed) pose.label = asked.pose.animation.value_or("the first clip");
    for (int side = 0; side < 2; ++side)
      pose.positions[side] = resolveClip(models_[side]->model(), asked.pose, models_[side]->name);
    compare(pose);
    if (!isPosed)
      for (const Counterparts& clip : pairUp(&g3::Model::clips, "clip")) compare(clip);
    if (!asked.variant) compareVariants(pose);
    if (!asked.pose.scene && !asked.camera && thorough_) compareScenes(pose);
    if (!anySeen_) throw Error(*blank_);
    return std::move(tally_);
  }

 private:
  /// By name where that is unique on both sides, else by position.
  template <class Record>
  std::vector<Counterparts> pairUp(g3::Table<Record> g3::Model::*table, const std::string& kind) {
    const std::vector<std::string> first = namesOf(models_[0]->model(), models_[0]->model().*table);
    const std::vector<std::string> second = namesOf(models_[1]->model(), models_[1]->model().*table);
    if (first.size() != second.size())
      tally_.mismatches.push_back(fmt::format("the {} counts differ: {} and {}", kind, first.size(), second.size()));
    std::vector<Counterparts> pairs;
    for (int i = 0; i < std::ssize(first); ++i) {
      const std::string label = kind + ' ' + (first[i].empty() ? std::to_string(i) : first[i]);
      if (std::ranges::count(first, first[i]) == 1 && std::ranges::count(second, first[i]) == 1)
        pairs.push_back({label, {i, static_cast<int>(std::ranges::find(second, first[i]) - second.begin())}});
      else if (first.size() == second.size())
        pairs.push_back({label, {i, i}});
    }
    return pairs;
  }

  void compareVariants(Counterparts pose) {
    const std::shared_ptr<const LoadedModel> usual[] = {models_[0], models_[1]};
    for (const Counterparts& variant : pairUp(&g3::Model::variants, "variant")) {
      for (int side = 0; side < 2; ++side) models_[side] = withVariant(usual[side], variant.positions[side]);
      pose.label = variant.label;
      compare(pose);
    }
    std::ranges::copy(usual, models_);
  }

  void compareScenes(Counterparts pose) {
    for (const Counterparts& scene : pairUp(&g3::Model::scenes, "scene")) {
      if (scene.positions[0] == static_cast<int>(models_[0]->model().defaultScene)) continue;
      for (int side = 0; side < 2; ++side) appearances_[side].pose.scene = std::to_string(scene.positions[side]);
      pose.label = scene.label;
      compare(pose);
    }
  }

  void compare(const Counterparts& clip) {
    std::shared_ptr<const Stage> stages[2];
    for (int side = 0; side < 2; ++side)
      stages[side] = stageModel(models_[side], appearances_[side], clip.positions[side], seen_[side]);
    if (const Point shift = models_[1]->origin - models_[0]->origin; shift != Point())
      stages[1] = placeStage(stages[1], shift.rounded(), 1);
    const double duration = std::max(stages[0]->duration(), stages[1]->duration());
    tally_.differsFinely |= std::fabs(stages[0]->duration() - stages[1]->duration()) > 1e-4;

    CameraSettings camera = settings_.view.camera;
    draw(stages, camera, timelineOf(duration, appearances_[0].camera ? 1 : settings_.angles), clip.label);
    if (!thorough_ || duration > 0 || camera.eye || appearances_[0].camera) return;
    for (const float elevation : {90.0f, -90.0f}) {
      camera.heading = {0, elevation};
      draw(stages, camera, timelineOf(0, 1), clip.label + (elevation > 0 ? " from above" : " from below"));
    }
  }

  std::shared_ptr<const Timeline> timelineOf(double duration, int angles) const {
    const std::optional<float> frozenAt = settings_.view.appearance.pose.time;
    const int times = duration > 0 && !frozenAt ? settings_.times : 1;
    const auto timeline = std::make_shared<Timeline>();
    for (int step = 0; step < times; ++step)
      for (int angle = 0; angle < angles; ++angle)
        timeline->moments.push_back({frozenAt.value_or(duration * (step + 0.5) / times), double(angle) / angles});
    // The ends of a clip are where an edit to its first or last key shows most.
    if (thorough_ && duration > 0 && !frozenAt)
      timeline->moments.insert(timeline->moments.end(), {{0, 0}, {duration, 0}});
    return timeline;
  }

  void draw(const std::shared_ptr<const Stage> (&stages)[2], const CameraSettings& camera,
            const std::shared_ptr<const Timeline>& timeline, const std::string& label) {
    const Take takes[] = {{stages[0].get(), timeline->moments}, {stages[1].get(), timeline->moments}};
    const Framing framing = frameTakes(takes, {camera, frame_, {}, models_[0]->origin});
    const Shot shots[] = {{*stages[0], timeline, framing, 0, frame_}, {*stages[1], timeline, framing, 0, frame_}};
    for (int i = 0; i < shots[0].frameCount(); ++i) {
      tbb::parallel_for(0, 2, [&](int side) {
        if (shots[side].draw(i, canvases_[side]).anyVisible) anySeen_ = true;
      });
      const Moment& moment = timeline->moments[i];
      tally_.add(fmt::format("{} at {:.2f} s, turned {:.0f} degrees", label, moment.seconds, 360 * moment.turn),
                 canvases_[0].image, canvases_[1].image);
    }
    if (!anySeen_ && !blank_) blank_ = shots[0].explainBlank();
  }

  std::shared_ptr<const LoadedModel> models_[2];
  const DiffSettings& settings_;
  const render::Settings& frame_;
  bool thorough_;
  AppearanceSettings appearances_[2];
  SeenParts seen_[2];
  Canvas canvases_[2];
  std::atomic<bool> anySeen_ = false;
  std::optional<Error> blank_;
  DiffTally tally_;
};

}  // namespace

std::shared_ptr<const LoadedModel> loadToCompare(const std::filesystem::path& path, const DiffSettings& settings,
                                                 const ImportSettings& import, const DiagnosticSink& warn) {
  const AppearanceSettings& asked = settings.view.appearance;
  return prepareModel(importModel(path, import, warn), path.string(), {asked.variant, asked.color});
}

DiffTally compareModels(std::shared_ptr<const LoadedModel> first, std::shared_ptr<const LoadedModel> second,
                        const DiffSettings& settings, const render::Settings& frame, bool thorough) {
  return ModelComparison(std::move(first), std::move(second), settings, frame, thorough).run();
}

Plane<Rgba8> portraitOf(std::shared_ptr<const LoadedModel> model, const DiffSettings& settings,
                        const render::Settings& frame) {
  const AppearanceSettings& asked = settings.view.appearance;
  const SeenParts seen = seenPartsOf(*model, asked, {});
  const std::unique_ptr<Stage> stage = stageModel(std::move(model), asked, g3::kAbsent, seen);
  Canvas canvas;
  return Shot(*stage, settings.view, frame).draw(0, canvas).anyVisible ? std::move(canvas.image) : Plane<Rgba8>();
}

}  // namespace meshkiln
