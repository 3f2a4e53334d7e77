// A checker over the first uv set, redder as u grows and greener as v grows, so flips and stretch show.
#if defined(MESHKILN_MATERIAL_MODES_UV_CHECKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_UV_CHECKER_INL
#undef MESHKILN_MATERIAL_MODES_UV_CHECKER_INL
#else
#define MESHKILN_MATERIAL_MODES_UV_CHECKER_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::uv_checker {

struct Shader {
  static constexpr ShadingMode kMode{.name = "uv-checker", .summary = "a 16x16 checker over the first uv set"};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return Needs::kUv | Needs::kNormal | uniforms.coveringNeeds(); }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    const TexCoords uv = fragments.uv(0);
    const Float checker = stripes(uv.u, uv.uPerX, uv.uPerY) * stripes(uv.v, uv.vPerX, uv.vPerY);
    const auto ramp = [](Float t) MESHKILN_INLINE { return mulAdd(wrapCoordinate(t, g3::Wrap::Repeat), 0.7f, 0.3f); };
    const Vec3 tint{ramp(uv.u), ramp(uv.v), splat(0.8f)};
    return uniforms.covering(tint * (mulAdd(checker, 0.25f, 0.75f) * headlight(fragments)), fragments);
  }

  /// A square wave between -1 and 1, averaged over the pixel.
  static HWY_INLINE Float stripes(Float t, Float perX, Float perY) {
    constexpr float kPeriods = 8;
    const Float width = (hn::Abs(perX) + hn::Abs(perY)) * kPeriods + 1e-3f;
    const auto integral = [](Float x) MESHKILN_INLINE { return hn::Abs(x - hn::Round(x)); };
    return (integral(t * kPeriods + width * 0.5f) - integral(t * kPeriods - width * 0.5f)) / width;
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::uv_checker
HWY_AFTER_NAMESPACE();

#endif
