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

render::Rgba8 parseColor(std::string_view text) {
  if (text == "transparent") return {0, 0, 0, 0};
  const auto [red, green, blue] = parseRgb(text);
  return {red, green, blue, 255};
}

render::Background parseBackground(std::string_view text) {
  if (text == "environment") return {.environment = true};
  const size_t colon = text.find(':');
  return {parseColor(text.substr(0, colon)),
          parseColor(colon == std::string_view::npos ? text : text.substr(colon + 1))};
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
                   shadingOption(appearance.shading), cullOption(appearance.culling),
                   flagOption("wireframe", "Draw the visible edges too", appearance.wireframe),
                   flagOption("skeleton", "Draw joints and bones too", appearance.skeleton)});
  return options;
}

Options frameOptions(render::Settings& frame) {
  Option samples =
      choiceOption<int>("samples", "Coverage samples in a pixel (default: 4)", frame.samples, {{"1", 1}, {"4", 4}});
  samples.kind = ValueKind::Integer;
  return {
      textOption("size", "WxH", "Of a frame, in pixels (default: 1024x1024)",
                 [&frame](const std::string& text) {
                   const std::string size =
                       text.find_first_of("xX") == std::string::npos ? text + 'x' + text : lowerCase(text);
                   const auto sides = fieldsOf(size, 'x', 2, "a size such as 1920x1080");
                   frame.width = static_cast<int>(parseInteger(sides[0], 1, render::kMaxFrameSide));
                   frame.height = static_cast<int>(parseInteger(sides[1], 1, render::kMaxFrameSide));
                 }),
      samples,
      integerOption("supersample", "Shade N by N pixels for each one", frame.supersample, 1, 8),
      integerOption("anisotropy", "Texture lookups along a slanted surface", frame.anisotropy, 1, 16),
      textOption("background", "COLOR",
                 "A colour, TOP:BOTTOM for a gradient, environment, or transparent (the default)",
                 [&frame](const std::string& text) { frame.background = parseBackground(text); }),
      flagOption("rgb565", "Round colours as a 16-bit display does", frame.rgb565),
  };
}

Options lightOptions(ViewSettings& settings) {
  using render::ToneMap;
  render::Settings& frame = settings.frame;
  return {
      pathOption("environment", "FILE.hdr", "Light with this panorama, not the built-in studio", settings.environment),
      choiceOption<bool>("lights", "What the lighting is fixed to (default: camera; world with --environment)",
                         settings.lightsFollowCamera, {{"camera", true}, {"world", false}}),
      switchOption("shadows", "Soft shadows from the main light (default: on)", frame.shadows),
      flagOption("ground", "Catch the shadow on an unseen floor", frame.ground),
      flagOption("ambient-occlusion", "Darken creases and contacts", frame.ambientOcclusion),
      choiceOption<ToneMap>("tone-map", "From light to colour (default: neutral)", frame.toneMap,
                            {{"neutral", ToneMap::Neutral}, {"aces", ToneMap::Aces}, {"none", ToneMap::None}}),
      numberOption("exposure", "FACTOR", "Multiplies the light (default: 1)", frame.exposure, 0, 1e6),
      textOption("fog", "START,END", "Fade between these depths, in metres",
                 [&frame](const std::string& text) {
                   const auto depths = fieldsOf(text, ',', 2, "START,END");
                   frame.fog = {parseLength(depths[0]), parseLength(depths[1])};
                   if (frame.fog->end <= frame.fog->start) throw callError("the end must lie beyond the start");
                 }),
      textOption("fog-color", "COLOR", "What fog fades to (default: transparent, which is the background)",
                 [&settings](const std::string& text) { settings.fogColor = parseColor(text); }),
  };
}

void checkView(const ViewSettings& settings) {
  const CameraSettings& camera = settings.camera;
  if (camera.eye && camera.eye == camera.lookAt) throw callError("--eye and --look-at are the same point");
  if (settings.appearance.camera && (camera.eye || camera.lookAt || settings.timing.turntable))
    throw callError("--camera cannot go with --eye, --look-at or --turntable");
  if (std::max(settings.frame.width, settings.frame.height) * settings.frame.supersample > render::kMaxFrameSide)
    throw callError(
        fmt::format("--size times --supersample passes the limit of {} pixels a side", render::kMaxFrameSide));
}

}  // namespace

Option shadingOption(std::optional<int>& mode) {
  std::vector<std::string> names;
  for (const render::ShadingMode& each : render::shadingModes()) names.emplace_back(each.name);
  return indexOption("shading", "How surfaces are coloured (default: pbr; toon for MMD)", names,
                     [&mode](size_t index) { mode = static_cast<int>(index); });
}

Option cullOption(render::Culling& culling) {
  using enum render::Culling;
  return choiceOption<render::Culling>("cull", "Which faces are left out (default: material)", culling,
                                       {{"material", ByMaterial}, {"none", None}, {"back", Back}, {"front", Front}});
}

Options viewOptions(ViewSettings& settings) {
  Options options = frameOptions(settings.frame);
  append(options, cameraOptions(settings.camera));
  append(options, appearanceOptions(settings.appearance));
  append(options, lightOptions(settings));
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
  render::Settings frame = settings.frame;
  if (!settings.environment.empty()) frame.environment = loadEnvironment(settings.environment);
  frame.lightsFollowCamera = settings.lightsFollowCamera.value_or(settings.environment.empty());
  if (frame.fog) frame.fog->color = settings.fogColor;
  return frame;
}

}  // namespace meshkiln
