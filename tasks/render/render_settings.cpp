#include "tasks/render/render_settings.hpp"

#include "tasks/render/camera_file.hpp"
#include "tasks/render/output_naming.hpp"

namespace meshkiln {
namespace {

bool asksForMotion(const RenderSettings& settings) {
  const TimingSettings& timing = settings.pictures.view.timing;
  if (asksForFrames(timing)) return true;
  if (timing.turntable || timing.frames) return false;
  const FrameFormat format = settings.pictures.passes.front().format.value_or(mainFormatOf(settings));
  return isVideo(format) || (!settings.import.motions.empty() && !isStill(format)) ||
         settings.output.native().find("{frame") != std::string::npos;
}

}  // namespace

void resolveCameras(PictureSettings& settings, const DiagnosticSink& warn) {
  const CameraSettings& camera = settings.view.camera;
  if (camera.eye && camera.eye == camera.lookAt) throw callError("--eye and --look-at are the same point");
  const TimingSettings& timing = settings.view.timing;
  if (timing.end && *timing.end <= timing.start.value_or(0)) throw callError("--end must lie after --start");
  if (!settings.cameraFile.empty()) readCameraFile(settings, warn);
}

bool leavesClipOpen(const ViewSettings& view) {
  return !view.appearance.pose.time && !view.appearance.pose.animation && view.clips.empty();
}

bool asksForFrames(const TimingSettings& timing) {
  return timing.framesPerClip || timing.start || timing.end || (!timing.turntable && timing.frames > 1);
}

bool isSequence(const ViewSettings& view) {
  const PoseSettings& pose = view.appearance.pose;
  const TimingSettings& timing = view.timing;
  return timing.turntable || timing.frames ||
         ((pose.animation || !view.clips.empty() || timing.playsUnasked) && !pose.time);
}

RenderSettings resolveSettings(RenderSettings asked, const DiagnosticSink& warn) {
  if (asked.world && !asked.inputs.empty()) throw callError("a task has inputs or a world, not both");
  if (!asked.world && asked.inputs.empty()) throw callError("there is nothing to render", "Name a model or a folder");
  resolveCameras(asked.pictures, warn);
  limitTextures(asked.pictures.passes, asked.import);

  ViewSettings& view = asked.pictures.view;
  const bool unchosen = leavesClipOpen(view);
  view.timing.playsUnasked = unchosen && (asked.world || asksForMotion(asked));
  if (unchosen && !view.timing.playsUnasked && !asked.import.motions.empty())
    warn({.severity = Severity::Warning,
          .message = "--motion is not played, so the picture shows the rest pose",
          .remedy = "Give --animation 0 to play it, or --time for one moment of it"});
  return asked;
}

}  // namespace meshkiln
