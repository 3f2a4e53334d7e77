#pragma once

#include "staging/view_settings.hpp"

namespace meshkiln {

/// The views that the settings stand for. What is random in them depends only on the seed and on `modelName`.
std::vector<Viewpoint> viewpointsOf(const CameraSettings& settings, std::string_view modelName);

}  // namespace meshkiln
