// The built-in lighting: three white softboxes under a pale dome, over a grey floor.
// It is a formula, not a picture, so it needs no prefiltering and no texture lookups.
#pragma once

#include "meshkiln/math.hpp"

namespace meshkiln::render::studio {

struct Softbox {
  g3::vec3f direction;  ///< Unit length, towards the light, for a camera that looks along -Z.
  float strength;       ///< The radiance of a white matt surface that faces it.
};

/// The key light, which casts the shadows, then the fill and the rim light.
inline constexpr Softbox kSoftboxes[] = {
    {{-0.4804f, 0.7006f, 0.5276f}, 0.80f},
    {{0.8018f, 0.1504f, 0.5783f}, 0.22f},
    {{0.4510f, 0.5512f, -0.7020f}, 0.34f},
};

inline constexpr float kSoftboxSize = 0.045f;  ///< One minus the cosine of a softbox's angular radius.
inline constexpr float kDomeRadiance = 0.46f;
inline constexpr float kFloorRadiance = 0.20f;

}  // namespace meshkiln::render::studio
