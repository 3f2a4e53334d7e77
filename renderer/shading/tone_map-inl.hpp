// From scene light to display colour.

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
HWY_INLINE Vec3 toneMapped(const FrameUniforms& frame, const Vec3& radiance) {
  const auto expose = [&](Float value) MESHKILN_INLINE { return confine(value * frame.exposure, 1e6f); };
  Vec3 color{expose(radiance.x), expose(radiance.y), expose(radiance.z)};
  if (frame.toneMap == ToneMap::Neutral) return toneMapNeutral(color);
  if (frame.toneMap == ToneMap::Aces) color = {toneMapAces(color.x), toneMapAces(color.y), toneMapAces(color.z)};
  return saturate(color);
}

HWY_INLINE Vec3 displayColor(const FrameUniforms& frame, const Vec3& radiance) {
  return srgbFromLinear(toneMapped(frame, radiance));
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
