#include "staging/shot.hpp"

namespace meshkiln {
namespace {

/// Pixels stay square, and a frame that is narrower than the camera's own still shows all that it would.
g3::Lens lensForFrame(g3::Lens lens, const render::Settings& frame) {
  const float widening = lens.aspect * static_cast<float>(frame.height) / static_cast<float>(frame.width);
  lens.aspect = 0;
  if (widening <= 1.001f) return lens;  // Files round 16:9 to a few digits.
  lens.fovY = 2 * std::atan(std::tan(lens.fovY / 2) * widening);
  lens.halfHeight *= widening;
  return lens;
}

}  // namespace

std::vector<Moment> momentsToFrame(const Stage& stage, const Timeline& timeline, bool turntable) {
  if (!stage.framesWholeMotion()) return timeline.moments;
  constexpr int kSteps = 60;
  std::vector<Moment> moments;
  for (int step = 0; step <= kSteps; ++step) {
    const double share = static_cast<double>(step) / kSteps;
    moments.push_back({stage.duration() * share, turntable ? share : 0});
  }
  return moments;
}

Shot::Shot(const Stage& stage, const ViewSettings& view, const render::Settings& frame)
    : stage_(stage),
      timeline_(std::make_shared<Timeline>(makeTimeline(view.timing, stage.duration(), view.appearance.pose.time))),
      settings_(frame) {
  const std::vector<Moment> moments = momentsToFrame(stage, *timeline_, view.timing.turntable);
  const Take take{&stage, moments};
  look(frameTakes({&take, 1}, {view.camera, frame}), 0);
}

Shot::Shot(const Stage& stage, std::shared_ptr<const Timeline> timeline, const Framing& framing, size_t viewpoint,
           render::Settings frame)
    : stage_(stage), timeline_(std::move(timeline)), settings_(std::move(frame)) {
  look(framing, viewpoint);
}

void Shot::look(const Framing& framing, size_t viewpoint) {
  orbit_ = framing.orbits[viewpoint];
  settings_.bounds = framing.bounds;
  settings_.lightTurn += orbit_.lightTurn;
}

render::DrawList Shot::drawListAt(int frame) const {
  render::DrawList list;
  stage_.addTo(list, timeline_->moments[frame].seconds);
  return list;
}

render::Camera Shot::cameraAt(int frame) const {
  const Moment& moment = timeline_->moments[frame];
  const std::optional<render::Camera> own = stage_.cameraAt(moment.seconds);
  return own ? render::Camera{own->worldFromCamera, lensForFrame(own->lens, settings_)} : orbit_.at(moment.turn);
}

render::FrameStats Shot::draw(int frame, render::Renderer& renderer, const render::Film& film) const {
  return renderer.render(drawListAt(frame), cameraAt(frame), settings_, film);
}

render::FrameStats Shot::draw(int frame, Canvas& canvas) const {
  return canvas.renderer.render(drawListAt(frame), cameraAt(frame), settings_, canvas.image);
}

Error Shot::explainBlank() const {
  const auto because = [](const std::string& cause, std::string remedy) {
    return Error(Fault::Asset, {.code = "RENDER_BLANK",
                                .message = "it covers no pixel in any frame, as " + cause,
                                .remedy = std::move(remedy)});
  };
  if (settings_.bounds.empty())
    return because("the scene shows no mesh",
                   "Check --scene, --hide and --only, or give --skeleton to see a file that has only joints");

  // Lifts one possible cause after another, until something shows.
  Canvas canvas;
  render::DrawList list = drawListAt(0);
  render::Settings settings = settings_;
  const auto shows = [&] { return canvas.renderer.render(list, cameraAt(0), settings, canvas.image).anyVisible; };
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
