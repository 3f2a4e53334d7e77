// The model's own point, spot and directional lights. They cast no shadows.
#if defined(MESHKILN_MATERIAL_PUNCTUAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_PUNCTUAL_INL
#undef MESHKILN_MATERIAL_PUNCTUAL_INL
#else
#define MESHKILN_MATERIAL_PUNCTUAL_INL
#endif

#include "renderer/material/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

struct IncomingLight {
  Vec3 direction;   ///< Towards the light.
  Vec3 irradiance;  ///< On a surface that faces it.
};

HWY_INLINE IncomingLight lightAt(const ViewLight& light, const Vec3& position) {
  if (light.type == g3::LightType::Directional) return {splat(light.backwards), splat(light.intensity)};
  const Vec3 offset = splat(light.position) - position;
  const Float distance2 = dot(offset, offset) + 1e-20f;
  const Vec3 direction = normalize(offset);
  Float falloff = atLeast(1.0f - square(distance2 * light.inverseRangeSquared), 0) / distance2;
  if (light.type == g3::LightType::Spot)
    falloff =
        falloff * square(saturate(mulAdd(dot(direction, splat(light.backwards)), light.coneScale, light.coneOffset)));
  return {direction, splat(light.intensity) * falloff};
}

/// Cosines between a surface, a light and the eye.
struct LightAngles {
  Float light, half, viewHalf;

  HWY_INLINE LightAngles(const Vec3& normal, const Vec3& towardsEye, const Vec3& towardsLight) {
    const Vec3 halfway = normalize(towardsEye + towardsLight);
    light = saturate(dot(normal, towardsLight));
    half = saturate(dot(normal, halfway));
    viewHalf = saturate(dot(towardsEye, halfway));
  }
};

/// The BRDF times the light's cosine.
HWY_INLINE Vec3 reflectedShare(const g3::Appearance& surface, const SurfacePoint& point, const SurfaceLayers& layers,
                               const Vec3& towardsLight) {
  const LightAngles angles(point.normal, point.towardsEye, towardsLight);
  Vec3 body = point.baseColor * (angles.light * kInversePi);
  if (surface.transmission > 0) {
    // Light from behind passes as if it were mirrored in the surface and then reflected.
    const Vec3 mirrored = mulAdd(point.normal, dot(point.normal, towardsLight) * -2.0f, towardsLight);
    const LightAngles behind(point.normal, point.towardsEye, mirrored);
    const Float lobe =
        specularLobe(layers.transmissionRoughness, behind.light, point.cosView, behind.half) * behind.light;
    body = mix(body, layers.transmittance * lobe, layers.transmission);
  }
  const Vec3 gloss = gray(specularLobe(point.roughness, angles.light, point.cosView, angles.half) * angles.light);
  const Vec3 fresnel =
      schlick(layers.normalReflectance * layers.specularWeight, layers.specularWeight, angles.viewHalf);
  Vec3 share =
      mix(mix(body, gloss, fresnel), gloss * schlick(point.baseColor, splat(1.0f), angles.viewHalf), point.metallic);
  if (hasSheen(surface)) {
    const Float lobe = sheenLobe(layers.sheenRoughness, angles.light, point.cosView, angles.half) * angles.light;
    share = mulAdd(layers.sheenColor, lobe, share * (1.0f - largest(layers.sheenColor) * layers.sheenAlbedo));
  }
  if (surface.clearcoat > 0) {
    const LightAngles coat(layers.clearcoatNormal, point.towardsEye, towardsLight);
    const Float cosView = saturate(dot(layers.clearcoatNormal, point.towardsEye));
    share = mix(share, gray(specularLobe(layers.clearcoatRoughness, coat.light, cosView, coat.half) * coat.light),
                layers.clearcoat);
  }
  return share;
}

MESHKILN_OUT_OF_LINE void addPunctualLights(const ShaderUniforms& uniforms, const SurfacePoint& point,
                                            const SurfaceLayers& layers, const Vec3& position, Vec3& radiance) {
  const bool litFromFrontOnly = uniforms.surface.transmission <= 0 && uniforms.surface.clearcoat <= 0;
  for (const ViewLight& light : uniforms.frame.lights) {
    const IncomingLight incoming = lightAt(light, position);
    // A light behind the surface adds zero, so skipping it changes no lane.
    if (litFromFrontOnly && hn::AllTrue(kFloats, dot(point.normal, incoming.direction) <= splat(0.0f))) continue;
    radiance =
        mulAdd(incoming.irradiance, reflectedShare(uniforms.surface, point, layers, incoming.direction), radiance);
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
