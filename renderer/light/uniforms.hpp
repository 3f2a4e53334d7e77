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

/// What one of the model's own lights sees.
struct LampShadow {
  /// For a directional light, an ordinary map. Otherwise its faces lie one below the other, and `mapFromView` leads to
  /// a space in which the lamp is the origin and a single face lies along -Z.
  ShadowMap map;
  int faces = 0;                    ///< 0 for a directional light, 1 for a lamp outside the scene, or a cube's 6.
  float texelsPerSlope = 0;         ///< Across a face, for a step sideways of one unit of distance.
  float nearest = 0, farthest = 0;  ///< The distances along a face's axis that have depths 1 and 0.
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
  const LampShadow* shadow = nullptr;
};

/// The sphere that each light reaches, in arrays that are padded to kMaxLanes with spheres that hold nothing.
struct LampSpheres {
  std::vector<float> x, y, z, radiusSquared;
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
  bool bendsNormals = true;    ///< The film's plane of normals takes in the normal map.

  g3::mat4f worldFromView;
  g3::mat4f skyFromView, viewFromSky;  ///< In sky space the studio or environment stands still.
  g3::vec3f keyDirection;              ///< Towards the light that casts shadows.
  std::vector<ViewLight> lights;
  LampSpheres reach;
  const ShadowMap* shadow = nullptr;
  std::span<const ShadowMap> occlusion;       ///< From directions all around; empty without ambient occlusion.
  const Texture* backdrop = nullptr;          ///< What lies behind glass, premultiplied and not tone mapped.
  float nearestDepth = 0, farthestDepth = 1;  ///< Along the view's axis, of the sphere around Settings::bounds.
};

}  // namespace meshkiln::render
