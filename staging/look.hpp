// How a frame looks, whatever it shows: its size, light, background and shading.
#pragma once

#include <filesystem>

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln {

enum class Preset : uint8_t {
  None,
  Product,  ///< For a shop's page: white behind, a contact shadow, dark creases, sharp edges and textures.
};

/// What is optional here has a default that depends on the rest, and replaces the same member of `frame`.
struct LookSettings {
  render::Settings frame;
  render::DrawStyle style;
  std::optional<int> shading;  ///< A position in render::shadingModes().
  Preset preset = Preset::None;
  std::filesystem::path environment;
  std::optional<render::Studio> studio;
  std::optional<bool> lightsFollowCamera;  ///< By default the studio does, and an environment does not.
  std::optional<render::Background> background;
  std::optional<int> supersample, anisotropy;
  std::optional<float> exposure;
  Rgba8 fogColor{0, 0, 0, 0};
};

/// What the renderer takes, with the environment read. Throws an Error if the settings contradict each other.
render::Settings frameSettingsOf(const LookSettings& look);

/// `defaultMode` is for a look that names no shading.
render::DrawStyle styleOf(const LookSettings& look, int defaultMode);

}  // namespace meshkiln
