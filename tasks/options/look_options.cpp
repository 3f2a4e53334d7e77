#include "tasks/options/look_options.hpp"

#include <fmt/core.h>

#include "meshkiln/diagnostic.hpp"
#include "tasks/options/color.hpp"

namespace meshkiln {
namespace {

render::Background parseBackground(std::string_view text) {
  if (text == "environment") return {.environment = true};
  const size_t colon = text.find(':');
  return {parseColor(text.substr(0, colon)),
          parseColor(colon == std::string_view::npos ? text : text.substr(colon + 1))};
}

void parseFrameSize(std::string_view text, render::Settings& frame) {
  const size_t cross = text.find_first_of("xX");
  if (cross != text.find_last_of("xX"))
    throw callError(fmt::format("expected a size such as 1920x1080, not \"{}\"", text));
  frame.width = static_cast<int>(parseInteger(text.substr(0, cross), 1, render::kMaxFrameSide));
  frame.height = cross == std::string_view::npos
                     ? frame.width
                     : static_cast<int>(parseInteger(text.substr(cross + 1), 1, render::kMaxFrameSide));
}

render::Fog parseFog(std::string_view text) {
  constexpr double kFarthestFog = 1e15;  // Metres; its square still fits a float.
  const std::vector<std::string_view> depths = splitAt(text, ',');
  if (depths.size() != 2) throw callError(fmt::format("expected START,END, not \"{}\"", text));
  const auto depth = [&](size_t i) { return static_cast<float>(parseNumber(depths[i], -kFarthestFog, kFarthestFog)); };
  if (depth(1) <= depth(0)) throw callError("the end must lie beyond the start");
  return {depth(0), depth(1)};
}

Options filmOptions(LookSettings& look) {
  render::Settings& frame = look.frame;
  Option samples =
      choiceOption<int>("samples", "Coverage samples in a pixel (default: 4)", frame.samples, {{"1", 1}, {"4", 4}});
  samples.kind = ValueKind::Integer;
  return {
      textOption("size", "WxH", "Of a frame, in pixels (default: 1024x1024)",
                 [&frame](const std::string& text) { parseFrameSize(text, frame); }),
      choiceOption<Preset>("preset", "A set of defaults: product is for a shop's page", look.preset,
                           {{"none", Preset::None}, {"product", Preset::Product}}),
      samples,
      integerOption("supersample", "Shade N by N pixels for each one", look.supersample, 1, 8),
      integerOption("anisotropy", "Texture lookups along a slanted surface", look.anisotropy, 1, 16),
      textOption("background", "COLOR",
                 "A colour, TOP:BOTTOM for a gradient, environment, or transparent (the default)",
                 [&look](const std::string& text) { look.background = parseBackground(text); }),
      flagOption("rgb565", "Round colours as a 16-bit display does", frame.rgb565),
  };
}

Options drawingOptions(LookSettings& look) {
  return {
      shadingOption(look.shading),
      cullOption(look.style.culling),
      flagOption("wireframe", "Draw the visible edges too", look.style.wireframe),
      flagOption("edges", "Ink outlines and creases", look.frame.edges),
      numberOption("point-size", "PIXELS", "The side of a point (default: what closes a cloud's surface)",
                   look.style.pointSize, 0.5, 256),
  };
}

Options lightingOptions(LookSettings& look) {
  using render::Studio;
  using render::ToneMap;
  using render::Trace;
  render::Settings& frame = look.frame;
  return {
      pathOption("environment", "FILE", "Light with this .hdr or .exr panorama, not the built-in studio",
                 look.environment),
      choiceOption<Studio>("studio", "The built-in lighting (default: neutral)", look.studio,
                           {{"neutral", Studio::Neutral},
                            {"soft", Studio::Soft},
                            {"dramatic", Studio::Dramatic},
                            {"overhead", Studio::Overhead}}),
      {"rotate-lights", "DEGREES", "Turn the studio or the environment about +Y", ValueKind::Number,
       [&frame](const std::string& text) {
         frame.lightTurn = static_cast<float>(parseNumber(text, -720, 720)) * (g3::kPi / 180);
       }},
      choiceOption<bool>("lights", "What the lighting is fixed to (default: camera; world with --environment)",
                         look.lightsFollowCamera, {{"camera", true}, {"world", false}}),
      switchOption("shadows", "Soft shadows from the main light and the model's lamps (default: on)", frame.shadows),
      choiceOption<Trace>("trace", "Follow rays for true shadows, bounced light, mirrors and glass (default: off)",
                          frame.trace, {{"off", Trace::Off}, {"fast", Trace::Fast}, {"fine", Trace::Fine}}),
      flagOption("ground", "Catch the shadow on an unseen floor", frame.ground),
      flagOption("ambient-occlusion", "Darken creases and contacts", frame.ambientOcclusion),
      choiceOption<ToneMap>("tone-map", "From light to colour (default: neutral)", frame.toneMap,
                            {{"neutral", ToneMap::Neutral}, {"aces", ToneMap::Aces}, {"none", ToneMap::None}}),
      numberOption("exposure", "FACTOR", "Multiplies the light (default: 1)", look.exposure, 0, 1e6),
      textOption("fog", "START,END", "Fade between these depths, in metres",
                 [&frame](const std::string& text) { frame.fog = parseFog(text); }),
      textOption("fog-color", "COLOR", "What fog fades to (default: transparent, which is the background)",
                 [&look](const std::string& text) { look.fogColor = parseColor(text); }),
  };
}

}  // namespace

Rgba8 parseColor(std::string_view text) {
  if (text == "transparent") return {0, 0, 0, 0};
  const auto [red, green, blue] = parseRgb(text);
  return {red, green, blue, 255};
}

Option shadingOption(std::optional<int>& mode) {
  std::vector<std::string> names;
  for (const render::ShadingMode& each : render::shadingModes()) names.emplace_back(each.name);
  return indexOption("shading", "How surfaces are coloured (default: pbr; toon for MMD and MToon)", names,
                     [&mode](size_t index) { mode = static_cast<int>(index); });
}

Option cullOption(render::Culling& culling) {
  using enum render::Culling;
  return choiceOption<render::Culling>("cull", "Which faces are left out (default: material)", culling,
                                       {{"material", ByMaterial}, {"none", None}, {"back", Back}, {"front", Front}});
}

Options lookOptions(LookSettings& look) {
  Options options = filmOptions(look);
  append(options, drawingOptions(look));
  append(options, lightingOptions(look));
  return options;
}

}  // namespace meshkiln
