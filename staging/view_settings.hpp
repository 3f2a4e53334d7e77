// What decides which pictures there are, and their pixels.
#pragma once

#include "staging/look.hpp"
#include "staging/point.hpp"
#include "staging/pose_choice.hpp"

namespace meshkiln {

/// Where a camera looks from, in degrees.
struct Heading {
  float azimuth = 30;    ///< About +Y, from +Z towards +X.
  float elevation = 18;  ///< Above the horizon.
};

/// A camera that is given whole, in the world.
struct GivenCamera {
  g3::mat4f orientation = g3::mat4f::identity();
  Point eye;
  g3::Lens lens;        ///< A `zNear` of 0 leaves both planes to be fitted.
  float lightTurn = 0;  ///< Radians.
};

/// One of several views of a model.
struct Viewpoint {
  std::string name;  ///< Empty for one that goes by its number.
  Heading heading;
  std::optional<float> distance;  ///< From the eye to the look-at point.
  float lightTurn = 0;            ///< Radians about +Y, on top of the look's.
  std::optional<GivenCamera> camera;
};

struct ViewsSettings {
  enum class Kind : uint8_t { One, Listed, Ring, Sphere, Random };

  Kind kind = Kind::One;
  int count = 1;
  std::vector<Viewpoint> listed;
  std::optional<float> elevation;  ///< Of all random views, if they share one.
  uint64_t seed = 0;
  bool randomLights = false;
};

struct CameraSettings {
  std::optional<Point> eye, lookAt;
  float fov = 35;  ///< Vertical, in degrees.
  bool orthographic = false;
  Heading heading;
  float margin = 0.04f;                             ///< The least space on each side, as a share of the frame.
  std::optional<std::pair<float, float>> distance;  ///< Each view picks one from this range.
  std::optional<float> pixelsPerMetre;              ///< Makes the camera orthographic.
  bool framesAll = false;                           ///< Stray points and clear planes are fitted too.
  ViewsSettings views;
};

inline constexpr int kMaxFrames = 1000000;

struct TimingSettings {
  bool turntable = false;
  std::optional<int> frames;
  double fps = 30;
  std::optional<int> framesPerClip;
  std::optional<float> start, end;  ///< Seconds from a clip's start.
  bool playsUnasked = false;        ///< The first clip plays where the pose names neither a clip nor a time.
};

/// How one model appears.
struct AppearanceSettings {
  PoseSettings pose;
  std::optional<std::string> variant;
  std::optional<std::string> camera;    ///< One of the model's own.
  std::vector<std::string> hide, only;  ///< Patterns of node names.
  std::optional<g3::colorf> color;      ///< Linear; for the parts that have none.
  LookSettings look;
  bool skeleton = false;
  bool follow = false;
};

struct ViewSettings {
  AppearanceSettings appearance;
  CameraSettings camera;
  TimingSettings timing;
  std::vector<std::string> variants, clips;  ///< Names, patterns or "all": one set of pictures for each.
  bool normalize = false;
  std::optional<Placement> placement;  ///< In place of the one that `normalize` would find.
};

}  // namespace meshkiln
