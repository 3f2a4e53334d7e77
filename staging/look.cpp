#include "staging/look.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "meshkiln/diagnostic.hpp"
#include "staging/panorama.hpp"

namespace meshkiln {
namespace {

void applyProductPreset(render::Settings& frame) {
  constexpr Rgba8 kWhite{255, 255, 255, 255};
  frame.background = {kWhite, kWhite};
  frame.ground = true;
  frame.ambientOcclusion = true;
  frame.supersample = 2 * std::max(frame.width, frame.height) <= render::kMaxFrameSide ? 2 : 1;
  frame.anisotropy = 8;
}

void checkTracing(const LookSettings& look) {
  if (look.shading && !render::shadingModes()[*look.shading].lit)
    throw callError(fmt::format("--trace cannot go with --shading {}, which takes no light",
                                render::shadingModes()[*look.shading].name));
  try {
    render::loadTracer();
  } catch (const std::runtime_error& error) {
    throw Error(Fault::System,
                {.message = error.what(), .remedy = "Install Embree (Debian's libembree3-3), or leave out --trace"});
  }
}

}  // namespace

render::Settings frameSettingsOf(const LookSettings& look) {
  render::Settings frame = look.frame;
  if (look.preset == Preset::Product) applyProductPreset(frame);
  frame.background = look.background.value_or(frame.background);
  frame.supersample = look.supersample.value_or(frame.supersample);
  frame.anisotropy = look.anisotropy.value_or(frame.anisotropy);
  frame.exposure = look.exposure.value_or(frame.exposure);
  frame.lightsFollowCamera = look.lightsFollowCamera.value_or(look.environment.empty());
  frame.studio = look.studio.value_or(frame.studio);
  frame.tameLamps = !look.exposure && look.environment.empty();
  if (look.studio && !look.environment.empty())
    throw callError("--studio cannot go with --environment, which replaces it");
  if (frame.fog) frame.fog->color = look.fogColor;
  if (std::max(frame.width, frame.height) * frame.supersample > render::kMaxFrameSide)
    throw callError(
        fmt::format("--size times --supersample passes the limit of {} pixels a side", render::kMaxFrameSide));
  const bool traced = frame.trace != render::Trace::Off;
  if (traced) checkTracing(look);
  if (!look.environment.empty())
    frame.environment =
        loadEnvironment(look.environment, traced ? render::EnvironmentUse::TracedOnly : render::EnvironmentUse::Any);
  return frame;
}

render::DrawStyle styleOf(const LookSettings& look, int defaultMode) {
  render::DrawStyle style = look.style;
  style.mode = look.shading.value_or(defaultMode);
  return style;
}

}  // namespace meshkiln
