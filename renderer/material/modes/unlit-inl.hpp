// The base colour as it was painted: no lighting and no tone mapping.
#if defined(MESHKILN_MATERIAL_MODES_UNLIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_UNLIT_INL
#undef MESHKILN_MATERIAL_MODES_UNLIT_INL
#else
#define MESHKILN_MATERIAL_MODES_UNLIT_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::unlit {

struct Shader {
  static constexpr ShadingMode kMode{.name = "unlit", .summary = "the base colour as it was painted"};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return uniforms.needsFor({g3::MapRole::BaseColor}); }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    const Vec4 base = uniforms.baseColor(fragments);
    return premultiply(srgbFromLinear(saturate(base.xyz)), base.w);
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::unlit
HWY_AFTER_NAMESPACE();

#endif
