// What decides the pixels of a frame, and the options that set it.
#pragma once

#include "meshkiln/renderer/renderer.hpp"
#include "tasks/options/look_options.hpp"
#include "tasks/options/pose_options.hpp"

namespace meshkiln {

struct CameraSettings {
  std::optional<g3::vec3f> eye, lookAt;
  float fov = 35;  ///< Vertical, in degrees.
  bool orthographic = false;
  float azimuth = 30;    ///< Degrees about +Y, from +Z towards +X.
  float elevation = 18;  ///< Degrees above the horizon.
  float margin = 0.04f;  ///< The least space on each side, as a share of the frame.
};

inline constexpr int kMaxFrames = 1000000;

struct TimingSettings {
  bool turntable = false;
  std::optional<int> frames;
  double fps = 30;
};

/// How one model appears.
struct AppearanceSettings {
  PoseSettings pose;
  std::optional<std::string> variant;
  std::optional<std::string> camera;    ///< One of the model's own.
  std::vector<std::string> hide, only;  ///< Patterns of node names.
  LookSettings look;
  bool skeleton = false;
  bool follow = false;
};

struct ViewSettings {
  AppearanceSettings appearance;
  CameraSettings camera;
  TimingSettings timing;
};

/// All but those of `timing`.
Options viewOptions(ViewSettings& settings);
Options timingOptions(TimingSettings& settings);

/// `settings.frame` with the environment read and prefiltered. Throws an Error if the settings contradict each other.
render::Settings frameSettingsOf(const ViewSettings& settings);

}  // namespace meshkiln
