// glTF's physically based materials.
#if defined(MESHKILN_MATERIAL_MODES_PBR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_PBR_INL
#undef MESHKILN_MATERIAL_MODES_PBR_INL
#else
#define MESHKILN_MATERIAL_MODES_PBR_INL
#endif

#include "renderer/light/shadow-inl.hpp"
#include "renderer/light/surroundings-inl.hpp"
#include "renderer/material/punctual-inl.hpp"
#include "renderer/material/refraction-inl.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::pbr {

class Shader {
 public:
  static constexpr ShadingMode kMode{.name = "pbr", .summary = "glTF's physically based materials", .lit = true};

  explicit Shader(const ShaderUniforms& uniforms)
      : uniforms_(uniforms),
        surroundings_(uniforms.frame),
        albedo_(kGgxAlbedo, std::clamp(uniforms.surface.roughness, 0.0f, 1.0f)),
        grazing_(kGgxGrazing, std::clamp(uniforms.surface.roughness, 0.0f, 1.0f)),
        unlit_(uniforms.surface.unlit || !uniforms.draw.source->geometry->canBeLit()),
        layered_(hasLayers(uniforms.material) || !uniforms.frame.lights.empty()) {}

  uint32_t needs() const {
    using enum g3::MapRole;
    const bool bent = uniforms_.material.has(Normal) || uniforms_.material.has(ClearcoatNormal);
    return Needs::kNormal | (bent ? Needs::kTangent : 0) |
           uniforms_.needsFor({BaseColor, MetallicRoughness, Normal, Occlusion, Emissive, Specular, SpecularColor,
                               Clearcoat, ClearcoatRoughness, SheenColor, SheenRoughness, Transmission, Thickness});
  }

  HWY_INLINE void operator()(std::span<const Fragments> strip, Vec4* colors) const {
    const size_t count = strip.size();
    if (unlit_) {
      for (size_t i = 0; i < count; ++i) colors[i] = unlitLight(strip[i]);
    } else {
      SurfacePoint points[kStripVectors];
      Float keys[kStripVectors];
      for (size_t i = 0; i < count; ++i) readSurface(uniforms_, strip[i], points[i]);
      for (size_t i = 0; i < count; ++i) bendNormal(uniforms_, strip[i], points[i]);
      findKeyLight(strip, points, keys);
      if (layered_) {
        for (size_t i = 0; i < count; ++i) shadeLayered(strip[i], points[i], keys[i], colors[i]);
        return;
      }
      Ambient ambients[kStripVectors];
      if (uniforms_.material.has(g3::MapRole::MetallicRoughness)) {
        for (size_t i = 0; i < count; ++i)
          ambients[i].gather(surroundings_, points[i], GlossLobe(points[i].roughness), keys[i]);
      } else {
        const GlossLobe lobe(points[0].roughness);
        for (size_t i = 0; i < count; ++i) ambients[i].gather(surroundings_, points[i], lobe, keys[i]);
      }
      for (size_t i = 0; i < count; ++i) colors[i] = {plainLight(strip[i], points[i], ambients[i]), points[i].alpha};
    }
    for (size_t i = 0; i < count; ++i) colors[i] = premultiply(develop(uniforms_.frame, colors[i].xyz), colors[i].w);
  }

 private:
  /// The light that reaches a surface from its surroundings.
  struct Ambient {
    Vec3 gloss, diffuse;

    HWY_INLINE void gather(const Surroundings& surroundings, const SurfacePoint& point, const GlossLobe& lobe,
                           Float key) {
      gloss = surroundings.specular(reflect(point.towardsEye, point.normal), lobe, key);
      diffuse = surroundings.diffuse(point.normal, key);
    }
  };

  HWY_INLINE Vec4 unlitLight(const Fragments& fragments) const {
    const Vec4 base = uniforms_.baseColor(fragments);
    return {uniforms_.surface.unlit ? base.xyz : base.xyz + emission(fragments), base.w};
  }

  HWY_INLINE bool glows() const { return !(uniforms_.surface.emissive == g3::vec3f{0, 0, 0}); }

  HWY_INLINE AmbientReflectance reflectanceOf(const SurfacePoint& point) const {
    const bool mapped = uniforms_.material.has(g3::MapRole::MetallicRoughness);
    return {mapped ? kGgxAlbedo(point.cosView, point.roughness) : albedo_(point.cosView),
            mapped ? kGgxGrazing(point.cosView, point.roughness) : grazing_(point.cosView), point.cosView,
            point.roughness};
  }

  /// A dielectric that reflects `fresnel` and gives back `body` from within, mixed with the metal.
  HWY_INLINE Vec3 baseLayer(const SurfacePoint& point, const AmbientReflectance& reflectance, const Vec3& gloss,
                            const Vec3& body, const Vec3& fresnel) const {
    const Vec3 dielectric = mix(body, gloss, fresnel);
    if (uniforms_.surface.metallic <= 0 || hn::AllTrue(kFloats, point.metallic == splat(0.0f))) return dielectric;
    return mix(dielectric, gloss * reflectance(point.baseColor, splat(1.0f)), point.metallic);
  }

  HWY_INLINE Vec3 plainLight(const Fragments& fragments, const SurfacePoint& point, const Ambient& ambient) const {
    const AmbientReflectance reflectance = reflectanceOf(point);
    const Float fresnel = reflectance(splat(normalReflectanceOf(uniforms_.surface.ior)), splat(1.0f));
    const Vec3 radiance =
        baseLayer(point, reflectance, ambient.gloss, point.baseColor * ambient.diffuse, gray(fresnel)) *
        occlusion(fragments, point);
    return glows() ? radiance + emission(fragments) : radiance;
  }

  /// With glTF's material extensions and the model's own lights, as far as the display colour.
  HWY_NOINLINE void shadeLayered(const Fragments& fragments, const SurfacePoint& point, const Float& key,
                                 Vec4& color) const {
    SurfaceLayers layers;
    layers.clearcoat = splat(0.0f);
    readLayers(uniforms_, fragments, point, layers);
    Vec3 uncovered = gray(0);
    Vec3 radiance = layeredAmbient(fragments, point, layers, key, uncovered) * occlusion(fragments, point);
    if (!uniforms_.frame.lights.empty()) addPunctualLights(uniforms_, point, layers, fragments.position(), radiance);
    if (glows()) radiance = mulAdd(emission(fragments), 1.0f - layers.clearcoat, radiance);
    color = uniforms_.surface.transmission > 0 ? glassColor(radiance, uncovered, point.alpha)
                                               : premultiply(develop(uniforms_.frame, radiance), point.alpha);
  }

  HWY_INLINE Vec3 emission(const Fragments& fragments) const {
    const Vec3 factor = splat(uniforms_.surface.emissive);
    if (!uniforms_.material.has(g3::MapRole::Emissive)) return factor;
    return factor * uniforms_.map<Channels::Color>(g3::MapRole::Emissive, fragments).xyz;
  }

  /// The share of the key light that is not shadowed.
  HWY_INLINE void findKeyLight(std::span<const Fragments> strip, const SurfacePoint* points, Float* keys) const {
    const ShadowMap* map = uniforms_.frame.shadow;
    ShadowLookup lookups[kStripVectors];
    size_t facing[kStripVectors], count = 0;
    for (size_t i = 0; i < strip.size(); ++i) {
      // Past the terminator the light fades by its angle alone, so those lanes need no lookup.
      keys[i] =
          map == nullptr ? splat(1.0f) : saturate(mulAdd(dot(points[i].smoothNormal, splat(map->towardsLight)), 4, 1));
      if (map == nullptr || hn::AllTrue(kFloats, keys[i] == splat(0.0f))) continue;
      lookups[count].locate(*map, strip[i].position(), points[i].smoothNormal);
      facing[count++] = i;
    }
    for (size_t i = 0; i < count; ++i) lookups[i].fetch(*map);
    for (size_t i = 0; i < count; ++i) keys[facing[i]] = keys[facing[i]] * lookups[i].light();
  }

  HWY_INLINE Float occlusion(const Fragments& fragments, const SurfacePoint& point) const {
    if (uniforms_.frame.occlusion.empty()) return point.occlusion;
    Float open;
    ambientOpenness(uniforms_.frame.occlusion, fragments.position(), Vec3(point.smoothNormal), open);
    return hn::Min(point.occlusion, mulAdd(open, 0.85f, 0.15f));  // What blocks the sky gives some light back.
  }

  static HWY_INLINE Vec3 reflect(const Vec3& towardsEye, const Vec3& normal) {
    return normal * (dot(normal, towardsEye) * 2.0f) - towardsEye;
  }

  /// Light from the surroundings. `uncovered` is set to the share of a transparent background that glass lets through.
  HWY_INLINE Vec3 layeredAmbient(const Fragments& fragments, const SurfacePoint& point, const SurfaceLayers& layers,
                                 Float key, Vec3& uncovered) const {
    const g3::Appearance& surface = uniforms_.surface;
    const AmbientReflectance reflectance = reflectanceOf(point);
    Ambient ambient;
    ambient.gather(surroundings_, point, GlossLobe(point.roughness), key);
    const Vec3 fresnel = reflectance(layers.normalReflectance, layers.specularWeight);
    Vec3 body = point.baseColor * ambient.diffuse;
    if (surface.transmission > 0 && uniforms_.frame.backdrop != nullptr) {
      const Vec4 behind = lightBehind(uniforms_.frame, surface.ior, point, layers, fragments.position());
      body = mix(body, behind.xyz * layers.transmittance, layers.transmission);
      uncovered = layers.transmittance * (gray(1) - fresnel) *
                  (layers.transmission * (1.0f - behind.w) * (1.0f - point.metallic));
    }
    Vec3 radiance = baseLayer(point, reflectance, ambient.gloss, body, fresnel);
    if (hasSheen(surface)) {
      const Vec3 sheen =
          surroundings_.sheen(point.normal, reflect(point.towardsEye, point.normal), layers.sheenRoughness, key) *
          layers.sheenColor;
      radiance = mulAdd(sheen, layers.sheenAlbedo, radiance * (1.0f - largest(layers.sheenColor) * layers.sheenAlbedo));
    }
    if (surface.clearcoat > 0) {
      const Vec3 coat = surroundings_.specular(reflect(point.towardsEye, layers.clearcoatNormal),
                                               GlossLobe(layers.clearcoatRoughness), key);
      radiance = mix(radiance, coat, layers.clearcoat);
    }
    return radiance;
  }

  /// Glass over a transparent background is itself see-through, as far as all three channels pass.
  HWY_INLINE Vec4 glassColor(Vec3 radiance, const Vec3& uncovered, Float alpha) const {
    const Float clear = saturate(smallest(uncovered));
    // Alpha cannot tint, so the studio's own light stands in for the page in the channels that pass more.
    if (uniforms_.frame.settings->environment == nullptr)
      radiance = mulAdd(uncovered - gray(clear), splat(0.6f), radiance);
    const Vec3 color = develop(uniforms_.frame, radiance);
    return {color * alpha, hn::Max(1.0f - srgbFromLinear(clear), largest(color)) * alpha};
  }

  const ShaderUniforms& uniforms_;
  Surroundings surroundings_;
  AlbedoCurve albedo_, grazing_;
  bool unlit_, layered_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE::pbr
HWY_AFTER_NAMESPACE();

#endif
