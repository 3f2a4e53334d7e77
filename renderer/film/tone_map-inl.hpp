// From scene light to display colour.
#if defined(MESHKILN_FILM_TONE_MAP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_FILM_TONE_MAP_INL
#undef MESHKILN_FILM_TONE_MAP_INL
#else
#define MESHKILN_FILM_TONE_MAP_INL
#endif

#include "meshkiln/renderer/renderer.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Khronos PBR Neutral: colours under even white light come out as they were painted, and only highlights compress.
HWY_INLINE Vec3 toneMapNeutral(Vec3 color) {
  constexpr float kKnee = 0.76f, kHeadroom = 1 - kKnee, kDesaturation = 0.15f;
  const Float darkest = atMost(smallest(color), 0.08f);
  color = color - gray(darkest * mulAdd(darkest, -6.25f, 1));
  const Float peak = largest(color);
  const FloatMask bright = peak > splat(kKnee);
  if (hn::AllFalse(kFloats, bright)) return color;
  const Float compressed = 1.0f - kHeadroom * kHeadroom / (peak + (kHeadroom - kKnee));
  const Float colorful = 1.0f / mulAdd(peak - compressed, kDesaturation, 1);
  return select(bright, mix(gray(compressed), color * (compressed / peak), colorful), color);
}

/// Narkowicz's fit of the ACES curve.
HWY_INLINE Float toneMapAces(Float value) {
  value = value * 0.6f;
  return value * mulAdd(value, 2.51f, 0.03f) / mulAdd(value, mulAdd(value, 2.43f, 0.59f), splat(0.14f));
}

/// Linear, from 0 to 1.
HWY_INLINE Vec3 toneMapped(ToneMap toneMap, const Vec3& exposed) {
  if (toneMap == ToneMap::Neutral) return toneMapNeutral(exposed);
  if (toneMap == ToneMap::None) return saturate(exposed);
  return saturate(Vec3{toneMapAces(exposed.x), toneMapAces(exposed.y), toneMapAces(exposed.z)});
}

/// `color` is premultiplied, and `haze` is the fog's colour in the same space.
HWY_INLINE Vec4 throughFog(const Fog& fog, g3::vec3f haze, Float depth, const Vec4& color) {
  const Float amount = saturate((depth - fog.start) * (1 / std::max(fog.end - fog.start, 1e-20f)));
  const Float opacity = color.w * (static_cast<float>(fog.color.a) / 255);
  return {mix(color.xyz, splat(haze) * opacity, amount), mix(color.w, opacity, amount)};
}

/// Finite and not negative, whatever `radiance` holds.
HWY_INLINE Vec3 expose(const Vec3& radiance, float exposure) {
  constexpr float kBrightest = 1e6f;
  return {confine(radiance.x * exposure, kBrightest), confine(radiance.y * exposure, kBrightest),
          confine(radiance.z * exposure, kBrightest)};
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
