// World-space normals, from -1 to 1, as colours from 0 to 1.
#if defined(MESHKILN_MATERIAL_MODES_NORMALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_NORMALS_INL
#undef MESHKILN_MATERIAL_MODES_NORMALS_INL
#else
#define MESHKILN_MATERIAL_MODES_NORMALS_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::normals {

struct Shader {
  static constexpr ShadingMode kMode{.name = "normals", .summary = "world-space normals, with the normal map"};

  const ShaderUniforms& uniforms;

  uint32_t needs() const {
    return Needs::kNormal | (uniforms.material.has(g3::MapRole::Normal) ? Needs::kTangent : 0) |
           uniforms.coveringNeeds();
  }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    Vec3 normal = fragments.normal();
    if (uniforms.material.has(g3::MapRole::Normal))
      normal = uniforms.mappedNormal(g3::MapRole::Normal, uniforms.surface.normalScale, normal, fragments);
    return uniforms.covering(transformDirection(uniforms.frame.worldFromView, normal) * 0.5f + gray(0.5f), fragments);
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::normals
HWY_AFTER_NAMESPACE();

#endif
