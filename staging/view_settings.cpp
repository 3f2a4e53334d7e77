#include "staging/view_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "meshkiln/diagnostic.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "staging/panorama.hpp"
#include "tasks/options/color.hpp"

namespace meshkiln {
namespace {

constexpr double kFarthest = 1e15;  // Metres; its square still fits a float.

std::vector<std::string_view> fieldsOf(std::string_view text, char separator, size_t count, std::string_view form) {
  std::vector<std::string_view> fields = splitAt(text, separator);
  if (fields.size() != count) throw callError(fmt::format("expected {}, not \"{}\"", form, text));
  return fields;
}

float parseLength(std::string_view text) { return static_cast<float>(parseNumber(text, -kFarthest, kFarthest)); }

Option pointOption(std::string name, std::string help, std::optional<g3::vec3f>& target) {
  return textOption(std::move(name), "X,Y,Z", std::move(help), [&target](const std::string& text) {
    const auto fields = fieldsOf(text, ',', 3, "X,Y,Z");
    target = {parseLength(fields[0]), parseLength(fields[1]), parseLength(fields[2])};
  });
}

Option patternsOption(std::string name, std::string help, std::vector<std::string>& patterns) {
  Option option = textOption(std::move(name), "PATTERN", std::move(help),
                             [&patterns](const std::string& pattern) { patterns.push_back(pattern); });
  option.repeatable = true;
  return option;
}

Options cameraOptions(CameraSettings& camera) {
  static constexpr std::pair<float, float> kNamedViews[] = {{0, 0},  {180, 0}, {-90, 0},      {90, 0},
                                                            {0, 90}, {0, -90}, {45, 35.2644f}};
  return {
      pointOption("eye", "Where the camera is (default: as near as every frame fits)", camera.eye),
      pointOption("look-at", "What it looks at and turns about (default: the middle of the model)", camera.lookAt),
      numberOption("fov", "DEGREES", "Vertical field of view (default: 35)", camera.fov, 0.01, 179),
      flagOption("orthographic", "No perspective; with --eye it shows what --fov would at the look-at point",
                 camera.orthographic),
      indexOption("view", "The side to look from", {"front", "back", "left", "right", "top", "bottom", "isometric"},
                  [&camera](size_t view) { std::tie(camera.azimuth, camera.elevation) = kNamedViews[view]; }),
      numberOption("azimuth", "DEGREES", "About +Y, from +Z towards +X (default: 30)", camera.azimuth, -720, 720),
      numberOption("elevation", "DEGREES", "Above the horizon (default: 18)", camera.elevation, -90, 90),
      numberOption("margin", "SHARE", "Least space on each side (default: 0.04)", camera.margin, 0, 0.45),
  };
}

Options appearanceOptions(AppearanceSettings& appearance) {
  Options options = poseOptions(appearance.pose);
  append(options, {textOption("camera", "NAME|INDEX", "Look through one of the model's own cameras",
                              [&appearance](const std::string& name) { appearance.camera = name; }),
                   flagOption("follow", "Keep up with a clip that travels", appearance.follow),
                   textOption("variant", "NAME|INDEX", "A set of materials (KHR_materials_variants)",
                              [&appearance](const std::string& name) { appearance.variant = name; }),
                   patternsOption("hide", "Leave out nodes whose names match, as in 'Wheel*', and their children",
                                  appearance.hide),
                   patternsOption("only", "Leave out all but such nodes and their children", appearance.only),
                   flagOption("skeleton", "Draw joints and bones too", appearance.skeleton)});
  return options;
}

void checkView(const ViewSettings& settings) {
  const CameraSettings& camera = settings.camera;
  if (camera.eye && camera.eye == camera.lookAt) throw callError("--eye and --look-at are the same point");
  if (settings.appearance.camera && (camera.eye || camera.lookAt || settings.timing.turntable))
    throw callError("--camera cannot go with --eye, --look-at or --turntable");
}

}  // namespace

Options viewOptions(ViewSettings& settings) {
  Options options = lookOptions(settings.appearance.look);
  append(options, cameraOptions(settings.camera));
  append(options, appearanceOptions(settings.appearance));
  return options;
}

Options timingOptions(TimingSettings& settings) {
  return {flagOption("turntable", "Turn once about the model", settings.turntable),
          integerOption("frames", "How many (default: 120 for a turntable, or a clip's length)", settings.frames, 1,
                        kMaxFrames),
          {"fps", "RATE", "Frames a second (default: 30)", ValueKind::Number,
           [&settings](const std::string& text) { settings.fps = parseNumber(text, 0.01, 1000); }}};
}

render::Settings frameSettingsOf(const ViewSettings& settings) {
  checkView(settings);
  return frameSettingsOf(settings.appearance.look);
}

}  // namespace meshkiln
