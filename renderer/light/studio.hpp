// The built-in lighting: three white softboxes in a round room of bright and dark panels, over a grey floor.
// It is a formula, not a picture, so it needs no prefiltering and no texture lookups.
#pragma once

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln::render {

struct Softbox {
  g3::vec3f direction;  ///< Unit length, towards the light, for a camera that looks along -Z.
  float strength;       ///< The radiance of a white matt surface that faces it.
};

struct StudioRig {
  Softbox softboxes[3];  ///< The key light, which casts the shadows, then the fill and the rim light.
  float softboxSize;     ///< One minus the cosine of a softbox's angular radius.
  float domeRadiance, floorRadiance;
  float panelContrast;  ///< A panel is this share brighter or darker than the mean. Only a glossy surface shows them.
};

/// In the order of Studio.
inline constexpr StudioRig kStudioRigs[] = {
    {{{{-0.4804f, 0.7006f, 0.5276f}, 0.80f},
      {{0.8018f, 0.1504f, 0.5783f}, 0.22f},
      {{0.4510f, 0.5512f, -0.7020f}, 0.34f}},
     0.045f,
     0.50f,
     0.16f,
     0.85f},
    {{{{-0.3015f, 0.8040f, 0.5126f}, 0.36f}, {{0.7035f, 0.2010f, 0.6817f}, 0.18f}, {{0.0f, 0.6f, -0.8f}, 0.14f}},
     0.12f,
     0.80f,
     0.52f,
     0.55f},
    {{{{-0.7526f, 0.5519f, 0.3591f}, 1.25f},
      {{0.8018f, 0.1504f, 0.5783f}, 0.06f},
      {{0.7020f, 0.3009f, -0.6455f}, 0.90f}},
     0.025f,
     0.12f,
     0.04f,
     0.90f},
    {{{{-0.0995f, 0.9753f, 0.1972f}, 0.85f}, {{-0.8f, 0.0f, 0.6f}, 0.20f}, {{0.8f, 0.0f, 0.6f}, 0.20f}},
     0.10f,
     0.36f,
     0.22f,
     0.80f},
};

constexpr const StudioRig& rigOf(Studio studio) { return kStudioRigs[static_cast<size_t>(studio)]; }

}  // namespace meshkiln::render
