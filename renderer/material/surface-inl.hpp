// A material's factors and maps, read at a vector of fragments.
#if defined(MESHKILN_MATERIAL_SURFACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_SURFACE_INL
#undef MESHKILN_MATERIAL_SURFACE_INL
#else
#define MESHKILN_MATERIAL_SURFACE_INL
#endif

#include "renderer/material/brdf-inl.hpp"
#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

struct SurfacePoint {
  Vec3 baseColor;
  Float alpha;
  Float metallic, roughness, occlusion;
  Vec3 smoothNormal;  ///< Without the normal map.
  Vec3 normal;
  Vec3 towardsEye;
  Float cosView;
};

HWY_INLINE void readSurface(const ShaderUniforms& uniforms, const Fragments& fragments, SurfacePoint& point) {
  using enum g3::MapRole;
  const g3::Appearance& surface = uniforms.surface;
  const Material& material = uniforms.material;
  const Vec4 base = uniforms.baseColor(fragments);
  point.baseColor = base.xyz;
  point.alpha = base.w;
  point.metallic = saturate(splat(surface.metallic));
  point.roughness = saturate(splat(surface.roughness));
  point.occlusion = splat(1.0f);
  if (material.has(MetallicRoughness)) {
    const Vec3 texel = uniforms.map<Channels::Data>(MetallicRoughness, fragments).xyz;
    point.roughness = point.roughness * texel.y;
    point.metallic = point.metallic * texel.z;
  }
  if (material.has(Occlusion))
    point.occlusion = mulAdd(uniforms.map<Channels::Data>(Occlusion, fragments).xyz.x, surface.occlusionStrength,
                             1 - surface.occlusionStrength);
  point.normal = point.smoothNormal = fragments.normal();
  point.towardsEye = fragments.towardsEye();
}

/// The second step, which waits for the first.
HWY_INLINE void bendNormal(const ShaderUniforms& uniforms, const Fragments& fragments, SurfacePoint& point) {
  if (uniforms.material.has(g3::MapRole::Normal))
    point.normal =
        uniforms.mappedNormal(g3::MapRole::Normal, uniforms.surface.normalScale, point.smoothNormal, fragments);
  point.cosView = saturate(dot(point.normal, point.towardsEye));
}

HWY_INLINE bool glows(const g3::Appearance& surface) { return !(surface.emissive == g3::vec3f{0, 0, 0}); }

HWY_INLINE Vec3 emissionOf(const ShaderUniforms& uniforms, const Fragments& fragments) {
  const Vec3 factor = splat(uniforms.surface.emissive * uniforms.surface.emissiveStrength);
  if (!uniforms.material.has(g3::MapRole::Emissive)) return factor;
  return factor * uniforms.map<Channels::Color>(g3::MapRole::Emissive, fragments).xyz;
}

/// What is left of light after some metres through the material's volume, by Beer's law.
HWY_INLINE Vec3 unabsorbedShare(const g3::Appearance& surface, Float metres) {
  if (surface.attenuationDistance <= 0) return gray(1);
  const auto beer = [&](float color) MESHKILN_INLINE {
    return exp2(log2(splat(std::max(color, 1e-9f))) * metres * (1 / surface.attenuationDistance));
  };
  return {beer(surface.attenuationColor.x), beer(surface.attenuationColor.y), beer(surface.attenuationColor.z)};
}

/// How far the indices of refraction for red and for blue lie from green's. Dispersion is 20 over the Abbe number.
inline float dispersionSpread(const g3::Appearance& surface) {
  return surface.thickness > 0 && surface.ior > 1 ? (surface.ior - 1) * std::clamp(surface.dispersion / 40, 0.0f, 1.0f)
                                                  : 0;
}

/// A plain background is a page behind the model. This is the share of the rays that glass has turned, by an angle of
/// some cosine, that miss it and see the lighting: from none at 30 degrees to all at 65.
HWY_INLINE Float pastThePage(Float cosine) { return smoothstep((0.866f - cosine) * (1 / (0.866f - 0.423f))); }

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
