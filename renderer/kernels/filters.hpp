// Vector loops over rows of texels.
#pragma once

#include <span>

#include "renderer/frame/uniforms.hpp"

namespace meshkiln::render {

/// Whether every one of `count` Rgba8 has an alpha of 255.
bool allOpaque(const uint32_t* texels, int count);

/// Multiplies each Rgba8 texel's colour by its alpha.
void premultiplyRow(const uint32_t* texels, int count, uint32_t* out);

/// Averages 2x2 squares of two rows of Rgba8 into `count` texels.
void halveRows(const uint32_t* upper, const uint32_t* lower, int count, bool srgb, uint32_t* out);

/// out[i] is the binomial mean of the five values from in[i] on that lie `step` apart.
/// `count` is a multiple of kMaxLanes.
void blurFloats(const float* in, size_t step, size_t count, float* out);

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

}  // namespace meshkiln::render
