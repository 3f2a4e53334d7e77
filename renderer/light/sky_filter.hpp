// Sums a sky over the lobes of a material.
#pragma once

#include <cstdint>
#include <span>

#include "meshkiln/renderer/material.hpp"

namespace meshkiln::render {

/// A patch of sky.
struct SkyPatch {
  g3::vec3f direction;
  float solidAngle;
  g3::vec3f flux;   ///< Its radiance times its solid angle.
  float level = 0;  ///< Of the cube map's mip chain, for the lobes that go by level.
};

inline constexpr int kFinestSkyLevel = 4, kCoarsestSkyLevel = 7;

/// The lobes that go by level take the patches of all those levels, and see a coarser one where they are fainter.
enum class SkyLobe : uint8_t { Ggx, Sheen, GgxByLevel, CosineByLevel };

/// For each of `directions`, the mean radiance over a lobe that is seen head-on along it.
/// Their number is a multiple of kMaxLanes.
void convolveSky(std::span<const SkyPatch> sky, SkyLobe lobe, float roughness, std::span<const g3::vec3f> directions,
                 g3::vec3f* radiance);

/// An octahedral map of the exact irradiance over pi, divided by `scale`.
MipChain makeIrradianceMap(std::span<const SkyPatch> sky, float scale);

}  // namespace meshkiln::render
