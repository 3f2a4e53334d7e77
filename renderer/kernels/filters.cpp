#include "renderer/kernels/filters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/kernels/filters.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

bool allOpaque(const uint32_t* texels, int count) {
  Int common = splat(-1);
  int x = 0;
  for (; x + kLanes <= count; x += kLanes) common = common & load(texels + x);
  for (; x < count; ++x) common = common & splat(static_cast<int32_t>(texels[x]));
  return hn::AllTrue(kInts, shiftRightUnsigned<24>(common) == splat(255));
}

void premultiplyRow(const uint32_t* texels, int count, uint32_t* out) {
  const auto premultiplied = [](Int straight) MESHKILN_INLINE {
    const Int alpha = shiftRightUnsigned<24>(straight);
    const auto channel = [&](int shift) MESHKILN_INLINE {
      const Int product = (hn::ShiftRightSame(straight, shift) & splat(255)) * alpha;
      // (p + p / 256 + 1) / 256 is p / 255, rounded down.
      return hn::ShiftLeftSame(hn::ShiftRight<8>(product + hn::ShiftRight<8>(product) + splat(1)), shift);
    };
    return hn::Or3(channel(0), channel(8), channel(16)) | hn::ShiftLeft<24>(alpha);
  };
  int x = 0;
  for (; x + kLanes <= count; x += kLanes) store(premultiplied(load(texels + x)), out + x);
  for (; x < count; ++x) out[x] = hn::GetLane(premultiplied(splat(static_cast<int32_t>(texels[x]))));
}

/// sRGB channels are averaged as squares, as the texture filter does.
HWY_INLINE Int halveTexels(const uint32_t* upper, const uint32_t* lower, bool srgb) {
  Int square2x2[4];
  hn::LoadInterleaved2(kInts, reinterpret_cast<const int32_t*>(upper), square2x2[0], square2x2[1]);
  hn::LoadInterleaved2(kInts, reinterpret_cast<const int32_t*>(lower), square2x2[2], square2x2[3]);
  Int result = splat(0);
  HWY_UNROLL(4)
  for (int shift = 0; shift < 32; shift += 8) {
    const bool squares = srgb && shift < 24;
    Float sum = splat(0.0f);
    HWY_UNROLL(4)
    for (const Int texels : square2x2) {
      const Float value = toFloat(hn::ShiftRightSame(texels, shift) & splat(255));
      sum = sum + (squares ? square(value) : value);
    }
    result = result | hn::ShiftLeftSame(roundToInt(squares ? hn::Sqrt(sum * 0.25f) : sum * 0.25f), shift);
  }
  return result;
}

void halveRows(const uint32_t* upper, const uint32_t* lower, int count, bool srgb, uint32_t* out) {
  int x = 0;
  for (; x + kLanes <= count; x += kLanes) store(halveTexels(upper + 2 * x, lower + 2 * x, srgb), out + x);
  if (x >= count) return;
  uint32_t rest[2][2 * kLanes] = {}, halved[kLanes];
  std::copy_n(upper + 2 * x, 2 * (count - x), rest[0]);
  std::copy_n(lower + 2 * x, 2 * (count - x), rest[1]);
  store(halveTexels(rest[0], rest[1], srgb), halved);
  std::copy_n(halved, count - x, out + x);
}

void blurFloats(const float* in, size_t step, size_t count, float* out) {
  for (size_t i = 0; i < count; i += kLanes) {
    const auto at = [&](size_t tap) MESHKILN_INLINE { return load(in + i + tap * step); };
    store(((at(0) + at(4)) + (at(1) + at(3)) * 4.0f + at(2) * 6.0f) * (1.0f / 16), out + i);
  }
}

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

HWY_EXPORT(allOpaque);
HWY_EXPORT(premultiplyRow);
HWY_EXPORT(halveRows);
HWY_EXPORT(blurFloats);
HWY_EXPORT(convolveSky);

bool allOpaque(const uint32_t* texels, int count) { return HWY_DYNAMIC_DISPATCH(allOpaque)(texels, count); }

void premultiplyRow(const uint32_t* texels, int count, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(premultiplyRow)(texels, count, out);
}

void halveRows(const uint32_t* upper, const uint32_t* lower, int count, bool srgb, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(halveRows)(upper, lower, count, srgb, out);
}

void blurFloats(const float* in, size_t step, size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(blurFloats)(in, step, count, out);
}

void convolveSky(std::span<const SkyPatch> sky, SkyLobe lobe, float roughness, std::span<const g3::vec3f> directions,
                 g3::vec3f* radiance) {
  HWY_DYNAMIC_DISPATCH(convolveSky)(sky, lobe, roughness, directions, radiance);
}

}  // namespace meshkiln::render
#endif
