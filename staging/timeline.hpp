// Which moment each frame shows.
#pragma once

#include "staging/view_settings.hpp"

namespace meshkiln {

struct Moment {
  double seconds = 0;
  double turn = 0;  ///< Of the camera about +Y, in whole turns.
};

/// `duration` is that of the motion. `frozenAt` stops it at one time. Throws a Fault::Asset past kMaxFrames.
std::vector<Moment> makeTimeline(const TimingSettings& settings, double duration, std::optional<float> frozenAt);

}  // namespace meshkiln
