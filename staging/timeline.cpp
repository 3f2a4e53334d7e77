#include "staging/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

constexpr double kTurntableFrames = 120;

double loopsIn(double frames, double framesInLoop) { return std::max(std::round(frames / framesInLoop), 1.0); }

/// The end of a clip is left out, as it is the start of its next loop. The allowance is for float key times.
double framesToPlay(double seconds, double fps) { return std::ceil(seconds * fps - 0.01); }

int frameCount(const TimingSettings& settings, double length) {
  if (settings.framesPerClip) return *settings.framesPerClip;
  if (settings.frames) return *settings.frames;
  const double inLoop = length * settings.fps;
  double count = framesToPlay(length, settings.fps);
  if (settings.turntable)
    count = inLoop > 0 ? std::round(loopsIn(kTurntableFrames, inLoop) * inLoop) : kTurntableFrames;
  if (count > kMaxFrames)
    throw Error(Fault::Asset,
                {.message = fmt::format("{:g} s of motion is past the limit of {} frames", length, kMaxFrames),
                 .remedy = "Give --frames or --time"});
  return std::max(static_cast<int>(count), 1);
}

}  // namespace

Timeline makeTimeline(const TimingSettings& settings, double duration, std::optional<float> frozenAt) {
  if (frozenAt) duration = 0;
  const double start = settings.start.value_or(0);
  const double length = (settings.end ? std::min<double>(*settings.end, duration) : duration) - start;
  if (duration > 0 && length <= 0)
    throw callError(fmt::format("--start {:g} is not before the end of the clip, at {:g} s", start, start + length));

  Timeline timeline{std::vector<Moment>(frameCount(settings, length)), settings.fps};
  const auto count = static_cast<double>(timeline.moments.size());
  const bool spreads = settings.framesPerClip && duration > 0;
  if (spreads) timeline.fps = count / length;
  if (settings.frames && !settings.turntable && count < framesToPlay(length, settings.fps))
    timeline.unplayed = length - count / settings.fps;
  const double loops = spreads || duration <= 0 ? 1 : loopsIn(count, length * settings.fps);
  for (size_t i = 0; i < timeline.moments.size(); ++i) {
    const auto frame = static_cast<double>(i);
    Moment& moment = timeline.moments[i];
    if (settings.turntable) moment.turn = frame / count;
    if (duration <= 0)
      moment.seconds = frozenAt.value_or(0);
    else if (settings.turntable || spreads)
      moment.seconds = start + std::fmod(frame * loops, count) / count * length;
    else
      moment.seconds = std::min(start + frame / settings.fps, settings.end ? start + length : HUGE_VAL);
  }
  return timeline;
}

}  // namespace meshkiln
