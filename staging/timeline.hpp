// Which moment each frame shows.
#pragma once

#include "staging/view_settings.hpp"

namespace meshkiln {

struct Moment {
  double seconds = 0;
  double turn = 0;  ///< Of the camera about +Y, in whole turns.
};

struct Timeline {
  std::vector<Moment> moments;
  double fps = 30;      ///< At which they play at the motion's own speed.
  double unplayed = 0;  ///< Seconds of the motion that a count of frames leaves out.
};

/// `duration` is that of the motion. `frozenAt` stops it at one time. Throws a Fault::Asset past kMaxFrames, and a
/// Fault::Call for a start beyond the end.
Timeline makeTimeline(const TimingSettings& settings, double duration, std::optional<float> frozenAt);

}  // namespace meshkiln
