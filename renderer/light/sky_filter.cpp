#include "renderer/light/sky_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/light/sky_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Each lane sums the whole sky in the same order, so the result is free of noise and of the vector width.
template <class Weight>
HWY_INLINE Vec3 meanRadiance(std::span<const SkyPatch> sky, const Vec3& direction, const Weight& weightAt) {
  Vec3 flux = gray(0);
  Float total = splat(1e-30f);
  for (const SkyPatch& patch : sky) {
    const Float cosine = dot(direction, splat(patch.direction));
    const FloatMask above = cosine > splat(0.0f);
    if (hn::AllFalse(kFloats, above)) continue;
    const Float weight = hn::IfThenElseZero(above, weightAt(cosine, patch.level));
    flux = mulAdd(splat(patch.flux), weight, flux);
    total = mulAdd(weight, patch.solidAngle, total);
  }
  return flux * (1.0f / total);
}

/// The trilinear weight of `level` for a lookup that stands for 1 / `samplesPerSteradian` of the sky.
HWY_INLINE Float shareOfLevel(float level, Float samplesPerSteradian) {
  constexpr float kLevelOfOneSteradian = 9.2925f;  // Half the logarithm of the cube's 6 * 256 * 256 texels.
  const Float wanted = mulAdd(log2(atLeast(samplesPerSteradian, 1e-6f)), -0.5f, kLevelOfOneSteradian);
  return atLeast(1.0f - hn::Abs(clamp(wanted, kFinestSkyLevel, kCoarsestSkyLevel) - level), 0);
}

void convolveSky(std::span<const SkyPatch> sky, SkyLobe lobe, float roughness, std::span<const g3::vec3f> directions,
                 g3::vec3f* radiance) {
  const float alpha = roughness * roughness;
  // Seen head-on, the squared cosine of the half vector is (1 + cosine) / 2.
  const auto density = [&](Float cosine) MESHKILN_INLINE {
    return 1.0f / square(mulAdd(cosine, (alpha * alpha - 1) / 2, (alpha * alpha + 1) / 2));
  };
  const auto ggx = [&](Float cosine, float) MESHKILN_INLINE { return cosine * density(cosine); };
  const auto sheen = [&](Float cosine, float)
                         HWY_ATTR { return cosine * exp2(log2(atLeast(1.0f - cosine, 1e-8f)) * (0.5f / alpha)); };
  const auto ggxByLevel = [&](Float cosine, float level) MESHKILN_INLINE {
    return ggx(cosine, level) * shareOfLevel(level, density(cosine) * (1024 * alpha * alpha / (4 * g3::kPi)));
  };
  const auto cosineByLevel = [&](Float cosine, float level)
                                 HWY_ATTR { return cosine * shareOfLevel(level, cosine * (2048 / g3::kPi)); };
  for (size_t first = 0; first < directions.size(); first += kLanes) {
    Vec3 direction;
    hn::LoadInterleaved3(kFloats, &directions[first].x, direction.x, direction.y, direction.z);
    const Vec3 mean = lobe == SkyLobe::Ggx          ? meanRadiance(sky, direction, ggx)
                      : lobe == SkyLobe::Sheen      ? meanRadiance(sky, direction, sheen)
                      : lobe == SkyLobe::GgxByLevel ? meanRadiance(sky, direction, ggxByLevel)
                                                    : meanRadiance(sky, direction, cosineByLevel);
    hn::StoreInterleaved3(mean.x, mean.y, mean.z, kFloats, &radiance[first].x);
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(convolveSky);

void convolveSky(std::span<const SkyPatch> sky, SkyLobe lobe, float roughness, std::span<const g3::vec3f> directions,
                 g3::vec3f* radiance) {
  HWY_DYNAMIC_DISPATCH(convolveSky)(sky, lobe, roughness, directions, radiance);
}

}  // namespace meshkiln::render
#endif
