// KHR_materials_sheen: the fibres that stand up from cloth.
#if defined(MESHKILN_MATERIAL_EXTENSIONS_SHEEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSIONS_SHEEN_INL
#undef MESHKILN_MATERIAL_EXTENSIONS_SHEEN_INL
#else
#define MESHKILN_MATERIAL_EXTENSIONS_SHEEN_INL
#endif

#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::sheen {

struct Layer : Extension {
  static bool applies(const Material& material) { return !(material.appearance.sheenColor == g3::vec3f{0, 0, 0}); }

  Vec3 color;
  Float roughness, albedo;

  HWY_INLINE void read(const LayerReader& reader, const SurfacePoint& point, Dielectric&) {
    color = reader.color(g3::MapRole::SheenColor, reader.uniforms.surface.sheenColor);
    roughness = saturate(reader.alpha(g3::MapRole::SheenRoughness, reader.uniforms.surface.sheenRoughness));
    albedo = saturate(kSheenAlbedo(point.cosView, roughness));
  }

  HWY_INLINE void ambient(const AmbientLight& light, const SurfacePoint& point, Terms& terms) const {
    const Vec3 radiance =
        light.surroundings.sheen(point.normal, reflect(point.towardsEye, point.normal), roughness, light.key);
    terms.fuzz = {radiance * color * albedo, 1.0f - largest(color) * albedo};
  }

  HWY_INLINE void direct(const DirectLight& light, const SurfacePoint& point, Terms& terms) const {
    const LightAngles& angles = light.angles;
    terms.fuzz = {color * (sheenLobe(roughness, angles.light, point.cosView, angles.half) * angles.light),
                  1.0f - largest(color) * albedo};
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::sheen
HWY_AFTER_NAMESPACE();

#endif
