// Light from all around, prefiltered from a panorama.
#pragma once

#include <span>

#include "meshkiln/renderer/material.hpp"

namespace meshkiln::render {

/// A texel of an Environment has 9 bits each of red, green and blue, which stand for their value times
/// 2^(top five bits - kSkyExponentBias).
inline constexpr int kSkyExponentBias = 24;

/// Maps have shared-exponent texels, and all but the first are octahedral.
struct Environment {
  /// Level i of `specular` and `sheen` is filtered for roughness i / (kRoughnessLevels - 1).
  static constexpr int kRoughnessLevels = 5;

  MipChain panorama;  ///< One level, equirectangular: what rays and the background see.
  MipChain specular;
  MipChain sheen;
  MipChain diffuse;        ///< One level: irradiance over pi.
  float scale = 1;         ///< Multiplies every texel.
  g3::vec3f keyDirection;  ///< Towards the brightest part of the sky, which casts the shadows.
  g3::vec3f keyDiffuse;    ///< That part's share of `diffuse` on a surface that faces it.
};

/// The tracer needs only `panorama`, which takes far less time to make. The other maps are then empty.
enum class EnvironmentUse : uint8_t { Any, TracedOnly };

/// `texels` are linear RGB, equirectangular, top row first: direction (x, y, z) lies at u = 0.5 + atan2(z, x) / 2 pi.
Environment makeEnvironment(std::span<const g3::vec3f> texels, int width, int height,
                            EnvironmentUse use = EnvironmentUse::Any);

}  // namespace meshkiln::render
