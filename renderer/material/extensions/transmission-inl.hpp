// KHR_materials_transmission, _volume and _dispersion: glass. The rasterizer shows in it the frame as drawn without its
// near side, shifted by refraction and blurred by roughness.
#if defined(MESHKILN_MATERIAL_EXTENSIONS_TRANSMISSION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSIONS_TRANSMISSION_INL
#undef MESHKILN_MATERIAL_EXTENSIONS_TRANSMISSION_INL
#else
#define MESHKILN_MATERIAL_EXTENSIONS_TRANSMISSION_INL
#endif

#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::transmission {

struct Layer : Extension {
  static constexpr bool kLitFromBehind = true;
  static bool applies(const Material& material) { return material.appearance.transmission > 0; }

  const g3::Appearance* surface;
  Float share, roughness;
  Float thickness;     ///< In metres.
  Vec3 transmittance;  ///< What the base colour and the volume let through.

  HWY_INLINE void read(const LayerReader& reader, const SurfacePoint& point, Dielectric&) {
    surface = &reader.uniforms.surface;
    share = saturate(reader.red(g3::MapRole::Transmission, surface->transmission));
    thickness = reader.green(g3::MapRole::Thickness,
                             surface->thickness * meanScaleOf(reader.uniforms.draw.source->worldFromLocal));
    roughness = point.roughness * std::clamp(2 * surface->ior - 2, 0.0f, 1.0f);
    transmittance = point.baseColor * unabsorbedShare(*surface, thickness);
  }

  /// The direction in which the eye's ray runs on inside.
  static HWY_INLINE Vec3 refracted(const SurfacePoint& point, float ior) {
    const float eta = ior >= 1 ? 1 / ior : 0;  // glTF writes an infinite index as 0.
    const Float cosInside = hn::Sqrt(1.0f - (1.0f - square(point.cosView)) * (eta * eta));
    return point.normal * (point.cosView * eta - cosInside) - point.towardsEye * eta;
  }

  /// `behind` is linear and premultiplied, with an alpha under 1 where the background shows. `v` is where that is.
  HWY_NOINLINE void lookBehind(const AmbientLight& light, const SurfacePoint& point, float ior, Vec4& behind,
                               Float& v) const {
    const Vec3 exit = mulAdd(refracted(point, ior), thickness, light.position);
    const Viewport& viewport = light.frame.viewport;
    const Float inverseW = viewport.orthographic ? splat(1.0f) : -1.0f / atMost(exit.z, -viewport.zNear);
    const Float u = confine(mulAdd(exit.x * inverseW, viewport.scaleX / static_cast<float>(viewport.width), 0.5f), 1);
    v = confine(mulAdd(exit.y * inverseW, -viewport.scaleY / static_cast<float>(viewport.height), 0.5f), 1);
    const MipChain& chain = light.frame.backdrop->levels;
    const Float lod = roughness * kBackdropLevels + backdropLevel(0, static_cast<float>(chain.heights[0]));
    TexelSum<Channels::ColorAlpha> sum;
    filterChain(chain, confine(lod, static_cast<float>(chain.levelCount - 1)), u, v,
                [&](Int texels, Float weight) MESHKILN_INLINE { sum.add(texels, weight); });
    behind = sum.mean(1);
    // The backdrop is premultiplied in sRGB.
    const FloatMask partly = hn::And(behind.w > splat(0.0f), behind.w < splat(0.999f));
    if (hn::AllFalse(kFloats, partly)) return;
    const Vec3 straight = saturate(srgbFromLinear(behind.xyz) * (1.0f / atLeast(behind.w, 1e-4f)));
    behind.xyz = select(partly, linearFromSrgb(straight) * behind.w, behind.xyz);
  }

  /// A solid bends the rays near its rim past the page behind it, so that they show the studio.
  HWY_INLINE void showStudioAtRim(const AmbientLight& light, const SurfacePoint& point, Vec4& behind) const {
    const Vec3 leaving = reflect(point.towardsEye * -1.0f, refracted(point, surface->ior));  // As from a ball.
    const Float turned =
        hn::IfThenElseZero(thickness > splat(0.0f), pastThePage(hn::Neg(dot(leaving, point.towardsEye))));
    const Vec3 studio = light.surroundings.specular(leaving, light.surroundings.lobe(point.roughness), splat(1.0f));
    const Float added = turned * (1.0f - behind.w);
    behind = {mulAdd(studio, added, behind.xyz), behind.w + added};
  }

  HWY_INLINE void ambient(const AmbientLight& light, const SurfacePoint& point, Terms& terms) const {
    if (light.frame.backdrop == nullptr) {
      // This is the far wall, being drawn into the backdrop. The near one tints it.
      terms.body = terms.body * (1.0f - share);
      terms.uncovered = gray(share);
      return;
    }
    Vec4 behind;
    lookBehind(light, point, surface->ior, behind, terms.backgroundV);
    Vec3 opacity = gray(behind.w);
    if (const float spread = dispersionSpread(*surface); spread > 0) {
      Vec4 red, blue;
      Float unused;
      lookBehind(light, point, surface->ior - spread, red, unused);
      lookBehind(light, point, surface->ior + spread, blue, unused);
      behind.xyz = {red.xyz.x, behind.xyz.y, blue.xyz.z};
      opacity = {red.w, behind.w, blue.w};
    }
    if (light.frame.settings->environment == nullptr && surface->thickness > 0) {
      const Float before = behind.w;
      showStudioAtRim(light, point, behind);
      opacity = saturate(opacity + gray(behind.w - before));
    }
    terms.body = mix(terms.body, behind.xyz * transmittance, share);
    terms.uncovered = transmittance * (gray(1) - opacity) * share;
  }

  HWY_INLINE void direct(const DirectLight& light, const SurfacePoint& point, Terms& terms) const {
    Float lobe = splat(0.0f);
    if (light.source == LightSource::Lamp) {
      // Light from behind passes as if it were mirrored in the surface and then reflected.
      const Vec3 mirrored = mulAdd(point.normal, dot(point.normal, light.direction) * -2.0f, light.direction);
      const LightAngles behind(point.normal, point.towardsEye, mirrored);
      lobe = specularLobe(roughness, behind.light, point.cosView, behind.half) * behind.light;
    }
    terms.body = mix(terms.body, transmittance * lobe, share);
  }

  HWY_INLINE void describe(Lobes& lobes) const { lobes.transmission = share; }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::transmission
HWY_AFTER_NAMESPACE();

#endif
