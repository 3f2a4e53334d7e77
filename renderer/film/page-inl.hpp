// Glass before the picture's background, which is a page: it is not light, and no tone map changes it.
#if defined(MESHKILN_FILM_PAGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_FILM_PAGE_INL
#undef MESHKILN_FILM_PAGE_INL
#else
#define MESHKILN_FILM_PAGE_INL
#endif

#include "meshkiln/renderer/renderer.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Linear, with straight alpha, at `v` from 0 at the top of the frame to 1. Where it is transparent it is a pale grey:
/// alpha cannot tint, so that stands in for the unknown page in the channels that glass passes more of.
HWY_INLINE Vec4 pageAt(const Background& background, Float v) {
  const auto end = [](Rgba8 color) MESHKILN_INLINE {
    constexpr float kUnknownPage = 0.85f;
    const float alpha = static_cast<float>(color.a) / 255;
    return Vec4{
        mix(gray(kUnknownPage), splat(g3::vec3f{float(color.r), float(color.g), float(color.b)} / 255), splat(alpha)),
        splat(alpha)};
  };
  if (background.top == background.bottom && background.top.a == 0)
    return {gray(0.6921f), splat(0.0f)};  // That grey, linear.
  const Vec4 top = end(background.top), bottom = end(background.bottom);
  return {linearFromSrgb(mix(top.xyz, bottom.xyz, v)), mix(top.w, bottom.w, v)};
}

/// `light` plus the share `uncovered` of the page, premultiplied. It is see-through as far as all three channels pass.
HWY_INLINE Vec4 lightOverPage(const Background& background, const Vec3& light, const Vec3& uncovered, Float v) {
  const Vec4 page = pageAt(background, v);
  const Float clear = saturate(smallest(uncovered)) * (1.0f - page.w);
  return {mulAdd(uncovered - gray(clear), page.xyz, light), 1.0f - clear};
}

/// The same as a display colour, for light that is tone mapped. What is see-through comes out right on a white page.
HWY_INLINE Vec4 colorOverPage(const Background& background, const Vec3& light, const Vec3& uncovered, Float v) {
  const Vec4 linear = lightOverPage(background, light, uncovered, v);
  const Float clear = 1.0f - linear.w;
  const Vec3 onWhite = srgbFromLinear(saturate(linear.xyz + gray(clear)));
  if (hn::AllTrue(kFloats, clear == splat(0.0f))) return {onWhite, splat(1.0f)};
  // Where the glass is bright itself, as in a highlight, it must stay bright on a dark page too.
  const Float onBlack = srgbFromLinear(saturate(largest(linear.xyz)));
  const Float through = hn::Min(hn::Min(clear, atLeast(largest(onWhite) - onBlack, 0) * 2.0f), smallest(onWhite));
  return {onWhite - gray(through), 1.0f - through};
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
