#include "tasks/options/view_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/image/srgb.hpp"
#include "meshkiln/diagnostic.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "tasks/options/color.hpp"
#include "tasks/options/look_options.hpp"
#include "tasks/options/pose_options.hpp"

namespace meshkiln {
namespace {

constexpr double kFarthestPoint = 1e15;  // Metres; its square still fits a float.
constexpr int kMostViews = 100000;

const std::vector<std::string> kViewNames = {"front", "back", "left", "right", "top", "bottom", "isometric"};
constexpr Heading kNamedHeadings[] = {{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}, {45, 35.2644f}};

Option pointOption(std::string name, std::string help, std::optional<Point>& target) {
  return textOption(std::move(name), "X,Y,Z", std::move(help), [&target](const std::string& text) {
    const std::vector<std::string_view> fields = splitAt(text, ',');
    if (fields.size() != 3) throw callError(fmt::format("expected X,Y,Z, not \"{}\"", text));
    const auto axis = [&](size_t i) { return parseNumber(fields[i], -kFarthestPoint, kFarthestPoint); };
    target = {axis(0), axis(1), axis(2)};
  });
}

Option patternsOption(std::string name, std::string help, std::vector<std::string>& patterns) {
  Option option = textOption(std::move(name), "PATTERN", std::move(help),
                             [&patterns](const std::string& pattern) { patterns.push_back(pattern); });
  option.repeatable = true;
  return option;
}

Option namesOption(std::string name, std::string help, std::vector<std::string>& names) {
  return textOption(std::move(name), "all|PATTERN,...", std::move(help), [&names](const std::string& text) {
    const std::vector<std::string_view> parts = splitAt(text, ',');
    names.assign(parts.begin(), parts.end());
  });
}

std::pair<float, float> parseDistances(std::string_view text) {
  const size_t dots = text.find("..");
  const double least = parseNumber(text.substr(0, dots), 1e-9, kFarthestPoint);
  const double most =
      dots == std::string_view::npos ? least : parseNumber(text.substr(dots + 2), least, kFarthestPoint);
  return {static_cast<float>(least), static_cast<float>(most)};
}

bool namesCameraFile(const std::string& text) { return extensionOf(text) == ".json"; }

void parseViews(const std::string& text, ViewsSettings& views) {
  using Kind = ViewsSettings::Kind;
  for (const auto& [prefix, kind] :
       {std::pair("ring:", Kind::Ring), std::pair("sphere:", Kind::Sphere), std::pair("random:", Kind::Random)}) {
    if (!text.starts_with(prefix)) continue;
    views.kind = kind;
    views.count = static_cast<int>(parseInteger(text.substr(text.find(':') + 1), 1, kMostViews));
    return;
  }
  views.listed.clear();
  for (const std::string_view view : splitAt(text, ',')) {
    const std::vector<std::string_view> angles = splitAt(view, '/');
    if (angles.size() == 2)
      views.listed.push_back({"",
                              {static_cast<float>(parseNumber(angles[0], -720, 720)),
                               static_cast<float>(parseNumber(angles[1], -90, 90))}});
    else if (std::ranges::count(kViewNames, view) > 0)
      views.listed.push_back({std::string(view), kNamedHeadings[parseChoice(view, kViewNames)]});
    else
      throw callError(fmt::format("\"{}\" is not a view", view),
                      "Use a name that --view takes, AZIMUTH/ELEVATION, ring:N, sphere:N, random:N or FILE.json");
  }
  views.kind = Kind::Listed;
  views.count = static_cast<int>(views.listed.size());
}

Option viewsOption(ViewsSettings& views, std::filesystem::path& cameraFile) {
  Option option = textOption("views", "SPEC",
                             "Several cameras: names and AZIMUTH/ELEVATION pairs as in front,top,30/18; ring:N; "
                             "sphere:N; random:N; or a .json camera file to replay",
                             [&](const std::string& text) {
                               if (namesCameraFile(text))
                                 cameraFile = text;
                               else
                                 parseViews(text, views);
                             });
  option.excludes = [](const std::string& text) -> std::vector<std::string> {
    if (text.starts_with("ring:")) return {"eye", "camera"};
    if (text.starts_with("sphere:")) return {"eye", "camera", "view", "elevation"};
    if (text.starts_with("random:")) return {"eye", "camera", "view", "azimuth"};
    if (!namesCameraFile(text)) return {"eye", "camera", "view", "azimuth", "elevation"};
    return {"eye",      "camera", "view",         "azimuth",          "elevation", "look-at",
            "distance", "fov",    "orthographic", "pixels-per-metre", "turntable"};
  };
  return option;
}

Options cameraOptions(CameraSettings& camera) {
  return {
      excluding(pointOption("eye", "Where the camera is (default: as near as every frame fits)", camera.eye),
                {"view", "azimuth", "elevation", "distance"}),
      pointOption("look-at", "What it looks at and turns about (default: the middle of the model)", camera.lookAt),
      numberOption("fov", "DEGREES", "Vertical field of view (default: 35)", camera.fov, 0.01, 179),
      flagOption("orthographic",
                 "No perspective; with --eye or --distance it shows what --fov would at the look-at point",
                 camera.orthographic),
      indexOption("view", "The side to look from", kViewNames,
                  [&camera](size_t view) { camera.heading = kNamedHeadings[view]; }),
      numberOption("azimuth", "DEGREES", "About +Y, from +Z towards +X (default: 30)", camera.heading.azimuth, -720,
                   720),
      {"elevation", "DEGREES", "Above the horizon (default: 18)", ValueKind::Number,
       [&camera](const std::string& text) {
         camera.views.elevation = camera.heading.elevation = static_cast<float>(parseNumber(text, -90, 90));
       }},
      numberOption("margin", "SHARE", "Least space on each side (default: 0.04)", camera.margin, 0, 0.45),
      choiceOption<bool>("framing",
                         "What the camera is fitted to: all includes stray points and clear planes (default: visible)",
                         camera.framesAll, {{"visible", false}, {"all", true}}),
  };
}

Options appearanceOptions(AppearanceSettings& appearance) {
  return {
      excluding(textOption("camera", "NAME|INDEX", "Look through one of the model's own cameras",
                           [&appearance](const std::string& name) { appearance.camera = name; }),
                {"eye", "look-at", "turntable", "view", "azimuth", "elevation", "distance", "fov", "orthographic",
                 "pixels-per-metre"}),
      flagOption("follow", "Keep up with a clip that travels", appearance.follow),
      textOption("variant", "NAME|INDEX", "A set of materials (KHR_materials_variants)",
                 [&appearance](const std::string& name) { appearance.variant = name; }),
      patternsOption("hide", "Leave out nodes whose names match, as in 'Wheel*', and their children", appearance.hide),
      patternsOption("only", "Leave out all but such nodes and their children", appearance.only),
      textOption("color", "COLOR", "For the parts that have none, such as all of an STL",
                 [&appearance](const std::string& text) {
                   const auto [red, green, blue] = parseRgb(text);
                   appearance.color = {linearFromSrgb(red / 255.0), linearFromSrgb(green / 255.0),
                                       linearFromSrgb(blue / 255.0), 1};
                 }),
      flagOption("skeleton", "Draw joints and bones too", appearance.skeleton)};
}

Options timingOptions(TimingSettings& timing) {
  return {flagOption("turntable", "Turn once about the model", timing.turntable),
          integerOption("frames", "How many (default: 120 for a turntable, or a clip's length)", timing.frames, 1,
                        kMaxFrames),
          {"fps", "RATE", "Frames a second (default: 30)", ValueKind::Number,
           [&timing](const std::string& text) { timing.fps = parseNumber(text, 0.01, 1000); }},
          excluding(integerOption("frames-per-clip", "Spread this many over the whole of each clip",
                                  timing.framesPerClip, 1, kMaxFrames),
                    {"frames", "fps", "time"}),
          excluding(numberOption("start", "SECONDS", "Play a clip from this time", timing.start, 0, 1e9), {"time"}),
          excluding(numberOption("end", "SECONDS", "Play a clip up to this time", timing.end, 0, 1e9), {"time"})};
}

}  // namespace

Options viewOptions(ViewSettings& settings) {
  Options options = cameraOptions(settings.camera);
  append(options, poseOptions(settings.appearance.pose));
  append(options, appearanceOptions(settings.appearance));
  append(options, lookOptions(settings.appearance.look));
  return options;
}

Options manyPicturesOptions(ViewSettings& settings, std::filesystem::path& cameraFile) {
  CameraSettings& camera = settings.camera;
  Options options = timingOptions(settings.timing);
  append(options,
         {viewsOption(camera.views, cameraFile),
          textOption("distance", "D|MIN..MAX", "From the eye to the look-at point; from a range, each view picks one",
                     [&camera](const std::string& text) { camera.distance = parseDistances(text); }),
          excluding(numberOption("pixels-per-metre", "N", "An orthographic scale that is the same for every model",
                                 camera.pixelsPerMetre, 1e-9, 1e12),
                    {"fov"}),
          flagOption("normalize", "Move the middle of the bounds to the origin, and scale their longest side to 1",
                     settings.normalize),
          {"seed", "N", "With a model's name, it decides all that is random (default: 0)", ValueKind::Integer,
           [&camera](const std::string& text) { camera.views.seed = parseInteger(text, 0, INT64_MAX); }},
          flagOption("random-lights", "Turn the lights about +Y by a random angle for each view",
                     camera.views.randomLights),
          excluding(
              namesOption("clips", "One set of pictures for each, with one scale and one foot point", settings.clips),
              {"animation"}),
          excluding(namesOption("variants", "One set of pictures for each", settings.variants), {"variant"})});
  return options;
}

}  // namespace meshkiln
