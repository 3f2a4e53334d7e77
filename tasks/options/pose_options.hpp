// The options that choose a scene and a pose.
#pragma once

#include "staging/pose_choice.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {

Options poseOptions(PoseSettings& settings);

}  // namespace meshkiln
