// KHR_materials_diffuse_transmission: light that is scattered through a thin wall, as through a leaf or paper.
#if defined(MESHKILN_MATERIAL_EXTENSIONS_DIFFUSE_TRANSMISSION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSIONS_DIFFUSE_TRANSMISSION_INL
#undef MESHKILN_MATERIAL_EXTENSIONS_DIFFUSE_TRANSMISSION_INL
#else
#define MESHKILN_MATERIAL_EXTENSIONS_DIFFUSE_TRANSMISSION_INL
#endif

#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::diffuse_transmission {

struct Layer : Extension {
  static constexpr bool kLitFromBehind = true;
  static bool applies(const Material& material) { return material.appearance.diffuseTransmission > 0; }

  Float share;
  Vec3 color;

  HWY_INLINE void read(const LayerReader& reader, const SurfacePoint&, Dielectric&) {
    using enum g3::MapRole;
    const g3::Appearance& surface = reader.uniforms.surface;
    share = saturate(reader.alpha(DiffuseTransmission, surface.diffuseTransmission));
    const Float thickness =
        reader.green(Thickness, surface.thickness * meanScaleOf(reader.uniforms.draw.source->worldFromLocal));
    color =
        reader.color(DiffuseTransmissionColor, surface.diffuseTransmissionColor) * unabsorbedShare(surface, thickness);
  }

  /// The wall's own shadow is not to hide the light behind it, so that side takes none.
  HWY_INLINE void ambient(const AmbientLight& light, const SurfacePoint& point, Terms& terms) const {
    terms.body = mix(terms.body, color * light.surroundings.diffuse(point.normal * -1.0f, splat(1.0f)), share);
  }

  HWY_INLINE void direct(const DirectLight& light, const SurfacePoint& point, Terms& terms) const {
    terms.body = mix(terms.body, color * atLeast(dot(point.normal, light.direction) * -kInversePi, 0), share);
  }

  HWY_INLINE void describe(Lobes& lobes) const { lobes.diffuseBehind = share; }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::diffuse_transmission
HWY_AFTER_NAMESPACE();

#endif
