#include "staging/picture_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "staging/placed_stage.hpp"
#include "staging/viewpoints.hpp"

namespace meshkiln {
namespace {

std::vector<std::string> namesAt(const std::vector<std::string>& names, std::span<const int> chosen,
                                 const std::string& none) {
  std::vector<std::string> result;
  for (const int index : chosen)
    result.push_back(index == g3::kAbsent ? none : names[index].empty() ? std::to_string(index) : names[index]);
  return result;
}

Diagnostic pictureWarning(std::string code, std::string message, std::string remedy) {
  return {std::move(code), Severity::Warning, "", "", std::move(message), std::move(remedy)};
}

}  // namespace

bool VariantShots::showAnything(const std::function<bool()>& giveUp) const {
  Canvas probe;
  for (const Shot& shot : shots)
    for (int frame = 0; frame < shot.frameCount() && !(giveUp && giveUp()); ++frame)
      if (shot.draw(frame, probe).anyVisible) return true;
  return false;
}

PrepareSettings prepareSettingsOf(const ViewSettings& view) {
  return {view.variants.empty() ? view.appearance.variant : view.variants.front(), view.appearance.color};
}

PictureSet::PictureSet(std::shared_ptr<const LoadedModel> model, const ViewSettings& view,
                       const render::Settings& frame, std::string_view name, const DiagnosticSink& warn)
    : model_(std::move(model)), view_(view), frame_(frame) {
  chooseVariantsAndClips();
  const bool isFitted = !view.camera.eye && !view.appearance.camera;
  if (!view.camera.framesAll) seen_ = seenPartsOf(*model_, view.appearance, isFitted ? warn : DiagnosticSink());
  arrange(stagesOf(0), name, warn);
}

PictureSet::PictureSet(std::shared_ptr<const Stage> stage, const ViewSettings& view, const render::Settings& frame,
                       std::string_view name, const DiagnosticSink& warn)
    : view_(view), frame_(frame), variantNames_{"default"}, clipNames_{"world"} {
  arrange({std::move(stage)}, name, warn);
}

void PictureSet::chooseVariantsAndClips() {
  const g3::Model& model = model_->model();
  const std::vector<std::string> variants = namesOf(model, model.variants), clips = namesOf(model, model.clips);
  variants_ = resolveChoices(variants, view_.variants, "variant", model_->name);
  if (const std::optional<std::string>& variant = view_.appearance.variant)
    variants_ = {resolveChoice(variants, *variant, "variant", model_->name)};
  if (variants_.empty()) variants_ = {g3::kAbsent};

  clips_ = resolveChoices(clips, view_.clips, "clip", model_->name);
  if (clips_.empty()) clips_ = {resolveClip(model, view_.appearance.pose, model_->name)};
  if (clips_.front() == g3::kAbsent && view_.timing.playsUnasked && !clips.empty()) clips_ = {0};
  variantNames_ = namesAt(variants, variants_, "default");
  clipNames_ = namesAt(clips, clips_, "rest");
}

PictureSet::Stages PictureSet::stagesOf(int variant) const {
  const std::shared_ptr<const LoadedModel> dressed = withVariant(model_, variants_[variant]);
  Stages stages;
  for (const int clip : clips_) stages.push_back(stageModel(dressed, view_.appearance, clip, seen_));
  return stages;
}

void PictureSet::arrange(Stages stages, std::string_view name, const DiagnosticSink& warn) {
  const std::vector<Viewpoint> viewpoints = viewpointsOf(view_.camera, name);
  for (const Viewpoint& viewpoint : viewpoints)
    viewNames_.push_back(viewpoint.name.empty() ? std::to_string(viewNames_.size()) : viewpoint.name);
  makeTimelines(stages, warn);

  std::vector<std::vector<Moment>> moments(stages.size());
  std::vector<Take> takes;
  for (size_t clip = 0; clip < stages.size(); ++clip) {
    moments[clip] = momentsToFrame(*stages[clip], *timelines_[clip], view_.timing.turntable);
    takes.push_back({stages[clip].get(), moments[clip]});
  }
  place(takes);
  for (size_t clip = 0; clip < stages.size(); ++clip) takes[clip].stage = (stages[clip] = placed(stages[clip])).get();

  const bool standing = (!view_.clips.empty() || view_.timing.framesPerClip) && !view_.normalize;
  framing_ = frameTakes(takes, {view_.camera, frame_, viewpoints, origin_, standing});
  if (framing_.crops && warn)
    warn(pictureWarning("RENDER_CROPPED", "a part of the model lies outside the frame",
                        view_.camera.pixelsPerMetre ? "Raise --size, or lower --pixels-per-metre"
                                                    : "Raise --distance or --fov, or give --normalize"));
  first_ = shoot(std::move(stages));
}

void PictureSet::makeTimelines(const Stages& stages, const DiagnosticSink& warn) {
  const TimingSettings& timing = view_.timing;
  for (size_t clip = 0; clip < stages.size(); ++clip) {
    const double duration = stages[clip]->duration();
    const Timeline& made = *timelines_.emplace_back(
        std::make_shared<Timeline>(makeTimeline(timing, duration, view_.appearance.pose.time)));
    const size_t frames = made.moments.size(), pictures = firstOfClip_.back() + frames * viewNames_.size();
    if (pictures * variantNames_.size() > kMaxFrames)
      throw Error(Fault::Asset, {.message = fmt::format("it would have more than {} pictures", kMaxFrames),
                                 .remedy = "Ask for fewer frames, views, clips or variants"});
    firstOfClip_.push_back(static_cast<int>(pictures));
    if (made.unplayed > 0 && frames > 1 && warn)
      warn(pictureWarning("RENDER_CLIP_CUT",
                          fmt::format("--frames {} cuts \"{}\" short, by {:.3g} of its {:.3g} s", frames,
                                      clipNames_[clip], made.unplayed, duration),
                          "Leave it out to play all, or give --frames-per-clip to spread the frames over the clip"));
  }
  const bool moves = std::ranges::any_of(stages, [](const auto& stage) { return stage->duration() > 0; });
  if (timing.playsUnasked && !moves && timelines_.front()->moments.size() > 1 && warn)
    warn(pictureWarning("RENDER_STILL", "every frame is the same, as the model has no clip to play",
                        "Give --turntable or --motion"));
}

void PictureSet::place(std::span<const Take> takes) {
  const Point modelOrigin = model_ ? model_->origin : Point();
  placement_ = view_.placement.value_or(Placement());
  if (const render::Box bounds = view_.normalize ? boundsOf(takes, view_.camera.framesAll) : render::Box();
      !bounds.empty()) {
    const g3::vec3f sides = bounds.high - bounds.low;
    const double longest = std::max({sides.x, sides.y, sides.z});
    placement_ = {Point() - modelOrigin - Point::of(bounds.centre()), longest > 0 ? 1 / longest : 1};
  }
  if (placement_ == Placement()) origin_ = modelOrigin;
}

std::shared_ptr<const Stage> PictureSet::placed(std::shared_ptr<const Stage> stage) const {
  if (placement_ == Placement()) return stage;
  const Point offset = placement_.offset + (model_ ? model_->origin : Point());
  return placeStage(std::move(stage), offset.rounded(), static_cast<float>(placement_.scale));
}

std::shared_ptr<const VariantShots> PictureSet::shoot(Stages stages) const {
  const auto made = std::make_shared<VariantShots>(VariantShots{std::move(stages)});
  for (size_t clip = 0; clip < made->stages.size(); ++clip)
    for (size_t view = 0; view < viewNames_.size(); ++view)
      made->shots.emplace_back(*made->stages[clip], timelines_[clip], framing_, view, frame_);
  return made;
}

std::shared_ptr<const VariantShots> PictureSet::shotsOf(int variant) const {
  if (variant == 0) return first_;
  Stages stages = stagesOf(variant);
  for (std::shared_ptr<const Stage>& stage : stages) stage = placed(stage);
  return shoot(std::move(stages));
}

PictureKey PictureSet::keyOf(int picture) const {
  const auto [variant, inVariant] = std::div(picture, picturesPerVariant());
  const auto clip = static_cast<int>(std::ranges::upper_bound(firstOfClip_, inVariant) - firstOfClip_.begin()) - 1;
  const auto [view, frame] = std::div(inVariant - firstOfClip_[clip], static_cast<int>(timeline(clip).moments.size()));
  return {variant, clip, view, frame};
}

}  // namespace meshkiln
