#include "staging/timeline.hpp"

#include <fmt/core.h>

#include <cmath>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

constexpr double kTurntableFrames = 120;

double loopsIn(double frames, double framesInLoop) { return std::max(std::round(frames / framesInLoop), 1.0); }

int frameCount(const TimingSettings& settings, double duration) {
  if (settings.frames) return *settings.frames;
  const double inLoop = duration * settings.fps;
  // The end of a clip is left out, as it is the start of its next loop. The allowance is for float key times.
  double count = std::ceil(inLoop - 0.01);
  if (settings.turntable)
    count = inLoop > 0 ? std::round(loopsIn(kTurntableFrames, inLoop) * inLoop) : kTurntableFrames;
  if (count > kMaxFrames)
    throw Error(Fault::Asset,
                {.message = fmt::format("{:g} s of motion is past the limit of {} frames", duration, kMaxFrames),
                 .remedy = "Give --frames or --time"});
  return std::max(static_cast<int>(count), 1);
}

}  // namespace

std::vector<Moment> makeTimeline(const TimingSettings& settings, double duration, std::optional<float> frozenAt) {
  if (frozenAt) duration = 0;
  std::vector<Moment> moments(frameCount(settings, duration));
  const auto count = static_cast<double>(moments.size());
  for (size_t i = 0; i < moments.size(); ++i) {
    const auto frame = static_cast<double>(i);
    if (settings.turntable) moments[i].turn = frame / count;
    if (duration <= 0)
      moments[i].seconds = frozenAt.value_or(0);
    else if (settings.turntable)
      moments[i].seconds = std::fmod(frame * loopsIn(count, duration * settings.fps), count) / count * duration;
    else
      moments[i].seconds = frame / settings.fps;
  }
  return moments;
}

}  // namespace meshkiln
