// Each joint has a hue, and a vertex mixes them by its weights. What is not skinned is grey.
#if defined(MESHKILN_MATERIAL_MODES_JOINT_WEIGHTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_JOINT_WEIGHTS_INL
#undef MESHKILN_MATERIAL_MODES_JOINT_WEIGHTS_INL
#else
#define MESHKILN_MATERIAL_MODES_JOINT_WEIGHTS_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::joint_weights {

struct Shader {
  static constexpr ShadingMode kMode{
      .name = "joint-weights", .summary = "a hue for each joint, mixed by the skin's weights", .jointColors = true};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return Needs::kColor | Needs::kNormal | uniforms.coveringNeeds(); }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    return uniforms.covering((fragments.hasColor() ? fragments.color().xyz : gray(0.6f)) * headlight(fragments),
                             fragments);
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::joint_weights
HWY_AFTER_NAMESPACE();

#endif
