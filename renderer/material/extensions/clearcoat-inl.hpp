// KHR_materials_clearcoat: a thin varnish with an index of 1.5, and its own roughness and normal.
#if defined(MESHKILN_MATERIAL_EXTENSIONS_CLEARCOAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSIONS_CLEARCOAT_INL
#undef MESHKILN_MATERIAL_EXTENSIONS_CLEARCOAT_INL
#else
#define MESHKILN_MATERIAL_EXTENSIONS_CLEARCOAT_INL
#endif

#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::clearcoat {

struct Layer : Extension {
  static constexpr bool kLitFromBehind = true;
  static bool applies(const Material& material) { return material.appearance.clearcoat > 0; }

  Vec3 normal;
  Float cosView, roughness;
  Float weight;  ///< With the coat's Fresnel term.

  HWY_INLINE void read(const LayerReader& reader, const SurfacePoint& point, Dielectric&) {
    using enum g3::MapRole;
    const ShaderUniforms& uniforms = reader.uniforms;
    normal = uniforms.material.has(ClearcoatNormal)
                 ? uniforms.mappedNormal(ClearcoatNormal, uniforms.surface.clearcoatNormalScale, point.smoothNormal,
                                         reader.fragments)
                 : point.smoothNormal;
    cosView = saturate(dot(normal, point.towardsEye));
    constexpr float kReflectance = normalReflectanceOf(1.5f);
    weight = saturate(reader.red(Clearcoat, uniforms.surface.clearcoat)) *
             mulAdd(fifthPower(1.0f - cosView), 1 - kReflectance, kReflectance);
    roughness = saturate(reader.green(ClearcoatRoughness, uniforms.surface.clearcoatRoughness));
  }

  HWY_INLINE void ambient(const AmbientLight& light, const SurfacePoint& point, Terms& terms) const {
    const Surroundings& around = light.surroundings;
    terms.coat = {around.specular(reflect(point.towardsEye, normal), around.lobe(roughness), light.key) * weight,
                  1.0f - weight};
  }

  HWY_INLINE void direct(const DirectLight& light, const SurfacePoint& point, Terms& terms) const {
    const LightAngles angles(normal, point.towardsEye, light.direction);
    Float lobe = specularLobe(roughness, angles.light, cosView, angles.half) * angles.light;
    if (light.source == LightSource::Ray) lobe = lobe / ggxAlbedo(cosView, roughness);
    terms.coat = {gray(lobe * weight), 1.0f - weight};
  }

  HWY_INLINE void describe(Lobes& lobes) const {
    lobes.coatNormal = normal;
    lobes.coatRoughness = roughness;
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::clearcoat
HWY_AFTER_NAMESPACE();

#endif
