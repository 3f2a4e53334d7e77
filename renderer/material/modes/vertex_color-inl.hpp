// Interpolated vertex colours alone.
#if defined(MESHKILN_MATERIAL_MODES_VERTEX_COLOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_VERTEX_COLOR_INL
#undef MESHKILN_MATERIAL_MODES_VERTEX_COLOR_INL
#else
#define MESHKILN_MATERIAL_MODES_VERTEX_COLOR_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::vertex_color {

struct Shader {
  static constexpr ShadingMode kMode{.name = "vertex-color",
                                     .summary = "vertex colours, or white where there are none"};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return Needs::kColor | uniforms.coveringNeeds(); }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    return uniforms.covering(fragments.hasColor() ? srgbFromLinear(saturate(fragments.color().xyz)) : gray(1),
                             fragments);
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::vertex_color
HWY_AFTER_NAMESPACE();

#endif
