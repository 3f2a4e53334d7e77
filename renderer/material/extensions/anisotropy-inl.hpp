// KHR_materials_anisotropy: a gloss that is rougher along one direction, as on brushed metal.
#if defined(MESHKILN_MATERIAL_EXTENSIONS_ANISOTROPY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSIONS_ANISOTROPY_INL
#undef MESHKILN_MATERIAL_EXTENSIONS_ANISOTROPY_INL
#else
#define MESHKILN_MATERIAL_EXTENSIONS_ANISOTROPY_INL
#endif

#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::anisotropy {

struct Layer : Extension {
  static constexpr bool kNeedsTangent = true;
  static bool applies(const Material& material) { return material.appearance.anisotropy > 0; }

  Vec3 along, across;
  Float strength, alphaAlong, alphaAcross;

  HWY_INLINE void read(const LayerReader& reader, const SurfacePoint& point, Dielectric&) {
    const g3::Appearance& surface = reader.uniforms.surface;
    Vec3 texel = reader.data(g3::MapRole::Anisotropy, {1, 1, 1});
    if (!reader.uniforms.material.has(g3::MapRole::Anisotropy)) texel.y = splat(0.5f);
    const Float turns = splat(surface.anisotropyRotation / (2 * g3::kPi)), cosine = cosineOfTurns(turns),
                sine = cosineOfTurns(turns - 0.25f);
    const Float x = mulAdd(texel.x, 2, -1), y = mulAdd(texel.y, 2, -1);
    const Vec4 tangent = reader.fragments.tangent(point.smoothNormal);
    const Vec3 direction = mulAdd(tangent.xyz, x * cosine - y * sine,
                                  cross(point.smoothNormal, tangent.xyz) * (tangent.w * (x * sine + y * cosine)));
    across = cross(point.normal, direction);
    // A mesh without uvs has no tangent, and then any will do.
    across = select(dot(across, across) > splat(1e-12f), normalize(across), perpendicularTo(point.normal));
    along = cross(across, point.normal);
    strength = saturate(texel.z * surface.anisotropy);
    alphaAcross = ggxAlpha(point.roughness);
    alphaAlong = mix(alphaAcross, splat(1.0f), square(strength));
  }

  /// One lookup, by a normal that is bent as if the surface were a cylinder around `across`.
  HWY_INLINE void ambient(const AmbientLight& light, const SurfacePoint& point, Terms& terms) const {
    const Vec3 onCylinder = cross(cross(across, point.towardsEye), across);
    const Vec3 bent =
        normalize(mix(onCylinder, point.normal, square(square(1.0f - strength * (1.0f - point.roughness)))));
    const Surroundings& around = light.surroundings;
    terms.gloss = around.specular(reflect(point.towardsEye, bent), around.lobe(point.roughness), light.key);
  }

  HWY_INLINE void direct(const DirectLight& light, const SurfacePoint& point, Terms& terms) const {
    const auto local = [&](const Vec3& v) MESHKILN_INLINE {
      return Vec3{dot(v, along), dot(v, across), dot(v, point.normal)};
    };
    const GgxSurface facets{alphaAlong, alphaAcross};
    const Vec3 view = local(point.towardsEye), lamp = local(light.direction);
    const Float masking =
        mulAdd(light.angles.light, facets.stretchedLength(view), point.cosView * facets.stretchedLength(lamp));
    Float lobe = facets.density(normalize(view + lamp)) * light.angles.light * 0.5f / (masking + 1e-10f);
    if (light.source == LightSource::Ray)
      lobe = lobe / ggxAlbedo(point.cosView, hn::Sqrt(hn::Sqrt((square(alphaAlong) + square(alphaAcross)) * 0.5f)));
    terms.gloss = gray(lobe);
  }

  HWY_INLINE void describe(Lobes& lobes) const {
    lobes.tangent = along;
    lobes.alphaAlong = alphaAlong;
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::anisotropy
HWY_AFTER_NAMESPACE();

#endif
