// One flat colour for each object.
#if defined(MESHKILN_MATERIAL_MODES_OBJECT_ID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_OBJECT_ID_INL
#undef MESHKILN_MATERIAL_MODES_OBJECT_ID_INL
#else
#define MESHKILN_MATERIAL_MODES_OBJECT_ID_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::object_id {

struct Shader {
  static constexpr ShadingMode kMode{.name = "object-id", .summary = "one flat colour for each node", .exact = true};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return 0; }

  HWY_INLINE Vec4 operator()(const Fragments&) const {
    // An odd factor permutes 24-bit numbers: neighbours look different, and the id can be recovered.
    const uint32_t rgb = (uniforms.draw.source->objectId + 1) * 0x9E3779;
    const g3::vec3f bytes{float(rgb >> 16 & 255), float(rgb >> 8 & 255), float(rgb & 255)};
    return {splat(bytes / 255), splat(1.0f)};
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::object_id
HWY_AFTER_NAMESPACE();

#endif
