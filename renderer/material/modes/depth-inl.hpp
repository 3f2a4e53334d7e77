// Linear depth along the view's axis: 65535 at the front of the scene's bounding sphere, 1 at its back.
#if defined(MESHKILN_MATERIAL_MODES_DEPTH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_DEPTH_INL
#undef MESHKILN_MATERIAL_MODES_DEPTH_INL
#else
#define MESHKILN_MATERIAL_MODES_DEPTH_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::depth {

struct Shader {
  static constexpr ShadingMode kMode{
      .name = "depth", .summary = "linear depth in 16 bits, nearest brightest", .exact = true, .gray16 = true};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return 0; }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    return {gray(nearnessOf(uniforms.frame, fragments.depth())), splat(1.0f)};
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::depth
HWY_AFTER_NAMESPACE();

#endif
