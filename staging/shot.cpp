#include "staging/shot.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

/// Enough for a camera to follow a whole motion, whichever of its frames are drawn.
std::vector<Moment> samplesOfMotion(double duration, bool turning) {
  constexpr int kSteps = 60;
  std::vector<Moment> moments;
  for (int step = 0; step <= kSteps; ++step) {
    const double share = static_cast<double>(step) / kSteps;
    moments.push_back({duration * share, turning ? share : 0});
  }
  return moments;
}

}  // namespace

Shot::Shot(const Stage& stage, const ViewSettings& view, const render::Settings& frame)
    : stage_(stage),
      moments_(makeTimeline(view.timing, stage.duration(), view.appearance.pose.time)),
      settings_(frame) {
  const Stage* const stages[] = {&stage};
  const Framing framing = frameStages(
      stages, stage.framesWholeMotion() ? samplesOfMotion(stage.duration(), view.timing.turntable) : moments_,
      view.camera, frame);
  orbit_ = framing.orbit;
  settings_.bounds = framing.bounds;
  describeFirstFrame();
}

Shot::Shot(const Stage& stage, std::vector<Moment> moments, const Framing& framing, render::Settings frame)
    : stage_(stage), moments_(std::move(moments)), orbit_(framing.orbit), settings_(std::move(frame)) {
  settings_.bounds = framing.bounds;
  describeFirstFrame();
}

void Shot::describeFirstFrame() {
  render::DrawList list;
  stage_.addTo(list, moments_.front().seconds);
  const auto isGray = [](const render::Draw& draw) { return render::shadingModes()[draw.style.mode].gray16; };
  gray16_ = !list.draws.empty() && std::ranges::all_of(list.draws, isGray);
  for (const render::Draw& draw : list.draws) triangleCount_ += draw.geometry->triangleCount();
}

render::Camera Shot::cameraAt(const Moment& moment) const {
  return stage_.cameraAt(moment.seconds).value_or(orbit_.at(moment.turn));
}

render::FrameStats Shot::draw(int frame, Canvas& canvas) const {
  render::DrawList list;
  stage_.addTo(list, moments_[frame].seconds);
  canvas.image.resize(settings_.width, settings_.height);
  canvas.nearness.resize(gray16_ ? settings_.width : 0, settings_.height);
  return canvas.renderer.render(list, cameraAt(moments_[frame]), settings_,
                                {.color = canvas.image.pixels, .nearness = canvas.nearness.pixels});
}

Error Shot::explainBlank(Canvas& canvas) const {
  const auto because = [](const std::string& cause, std::string remedy) {
    return Error(Fault::Asset, {.code = "RENDER_BLANK",
                                .message = "it covers no pixel in any frame, as " + cause,
                                .remedy = std::move(remedy)});
  };
  if (settings_.bounds.empty()) return because("the scene shows no mesh", "Check --scene, --hide and --only");

  // Lifts one possible cause after another, until something shows.
  render::DrawList list;
  stage_.addTo(list, moments_.front().seconds);
  render::Settings settings = settings_;
  const auto shows = [&] {
    return canvas.renderer.render(list, cameraAt(moments_.front()), settings, canvas.image).anyVisible;
  };
  settings.fog.reset();
  if (settings_.fog && shows()) return because("the fog hides it", "Move the end of --fog farther away");
  for (render::Draw& draw : list.draws) draw.style.culling = render::Culling::None;
  if (shows())
    return because("the camera sees only faces that are culled", "Give --cull none, or look from the other side");
  const render::Material opaque;
  for (render::Draw& draw : list.draws) draw.material = &opaque;
  if (shows()) return because("its materials are fully transparent", "Check their alpha and alpha cutoff");
  return because("it lies outside the view, is seen edge-on, or has no area",
                 "Check the camera, or try another --view");
}

}  // namespace meshkiln
