// What shaders know about the frame. Directions and positions are in view space.
#pragma once

#include "renderer/scene/viewport.hpp"

namespace meshkiln::render {

/// Blurred moments of warped depth as a distant light sees it (Lauritzen and McCool's exponential variance map).
struct ShadowMap {
  /// Depth d, from 0 (far) to 1 (near the light), is warped to 2^(-kFarWarp d) and to 2^(kNearWarp d).
  static constexpr float kFarWarp = 40;
  static constexpr float kNearWarp = 10;

  int side = 0;               ///< In texels: a multiple of the tile size.
  Buffer<g3::vec4f> moments;  ///< The far warp, its square, the near warp and its square, row by row.
  g3::mat4f mapFromView;      ///< To texels in x and y, and depth in z.
  g3::vec3f towardsLight;
  float texelSize = 0;  ///< In metres.
};

/// The level of the backdrop that glass of some roughness shows. The blur is the same share of the frame at any size:
/// from 1/1024 of its height to all of it.
inline constexpr float kBackdropLevels = 10;
inline float backdropLevel(float roughness, float frameHeight) {
  return (roughness - 1) * kBackdropLevels + std::log2(frameHeight);
}

inline float meanScaleOf(const g3::mat4f& matrix) {
  return (g3::length(matrix.column(0)) + g3::length(matrix.column(1)) + g3::length(matrix.column(2))) / 3;
}

struct ViewLight {
  g3::LightType type;
  g3::vec3f position;
  g3::vec3f backwards;  ///< Against the direction in which it shines.
  g3::vec3f intensity;
  float inverseRangeSquared;    ///< 0 is unlimited.
  float coneScale, coneOffset;  ///< From the cosine off the axis to the spot's falloff.
};

struct FrameUniforms {
  const Settings* settings = nullptr;
  Viewport viewport;
  ToneMap toneMap = ToneMap::Neutral;
  float exposure = 1;
  Background background;
  std::optional<Fog> fog;
  bool linear = false;         ///< Shaders fill Batch::light, with no tone map.
  const Film* film = nullptr;  ///< For the planes of geometry.

  g3::mat4f worldFromView;
  g3::mat4f skyFromView, viewFromSky;  ///< In sky space the studio or environment stands still.
  g3::vec3f keyDirection;              ///< Towards the light that casts shadows.
  std::vector<ViewLight> lights;
  const ShadowMap* shadow = nullptr;
  std::span<const ShadowMap> occlusion;       ///< From directions all around; empty without ambient occlusion.
  const Texture* backdrop = nullptr;          ///< The frame without its glass, premultiplied and not tone mapped.
  float nearestDepth = 0, farthestDepth = 1;  ///< Along the view's axis, of the sphere around Settings::bounds.
};

}  // namespace meshkiln::render
