// glTF's physically based materials.
#if defined(MESHKILN_MATERIAL_MODES_PBR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_PBR_INL
#undef MESHKILN_MATERIAL_MODES_PBR_INL
#else
#define MESHKILN_MATERIAL_MODES_PBR_INL
#endif

#include "renderer/film/page-inl.hpp"
#include "renderer/light/lamps-inl.hpp"
#include "renderer/light/shadow-inl.hpp"
#include "renderer/material/layered-inl.hpp"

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
        extensions_(MaterialLayers::useOf(uniforms.material)) {}

  uint32_t needs() const { return surfaceNeeds(uniforms_, extensions_); }

  HWY_INLINE void operator()(std::span<const Fragments> strip, Vec4* colors) const {
    const size_t count = strip.size();
    if (uniforms_.surface.unlit || !uniforms_.draw.source->geometry->canBeLit()) return shadeUnlit(strip, colors);
    SurfacePoint points[kStripVectors];
    Float keys[kStripVectors];
    for (size_t i = 0; i < count; ++i) readSurface(uniforms_, strip[i], points[i]);
    for (size_t i = 0; i < count; ++i) bendNormal(uniforms_, strip[i], points[i]);
    findKeyLight(strip, points, keys);
    if (!uniforms_.frame.occlusion.empty()) addOcclusion(strip, points);
    if (extensions_.bits != 0 || !uniforms_.frame.lights.empty()) return shadeLayered(strip, points, keys, colors);
    Ambient ambients[kStripVectors];
    if (uniforms_.material.has(g3::MapRole::MetallicRoughness)) {
      for (size_t i = 0; i < count; ++i)
        ambients[i].gather(surroundings_, points[i], surroundings_.lobe(points[i].roughness), keys[i]);
    } else {
      const GlossLobe lobe = surroundings_.lobe(points[0].roughness);
      for (size_t i = 0; i < count; ++i) ambients[i].gather(surroundings_, points[i], lobe, keys[i]);
    }
    for (size_t i = 0; i < count; ++i) colors[i] = {plainLight(strip[i], points[i], ambients[i]), points[i].alpha};
    developStrip(uniforms_, {colors, count});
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

  /// A cloud's own colours are measurements, which no tone map is to change. One without any is shaded by its depth.
  HWY_NOINLINE void shadeUnlit(std::span<const Fragments> strip, Vec4* colors) const {
    const FrameUniforms& frame = uniforms_.frame;
    const bool cloud = uniforms_.draw.source->geometry->shape == Shape::Points, measured = cloud && strip[0].hasColor();
    const bool byDepth = cloud && !measured && !uniforms_.surface.unlit &&
                         !uniforms_.material.has(g3::MapRole::BaseColor) &&
                         uniforms_.draw.source->geometry->pointSpacing > 0;
    for (size_t i = 0; i < strip.size(); ++i) {
      Vec4& color = colors[i];
      color = uniforms_.baseColor(strip[i]);
      if (byDepth) color.xyz = color.xyz * mulAdd(square(smoothstep(nearnessOf(frame, strip[i].depth()))), 0.9f, 0.05f);
      if (!uniforms_.surface.unlit) color.xyz = color.xyz + emissionOf(uniforms_, strip[i]);
      if (measured) {
        const Vec3 exposed = expose(color.xyz, frame.exposure);
        color = premultiply(frame.linear ? exposed : srgbFromLinear(saturate(exposed)), color.w);
      }
    }
    if (!measured) developStrip(uniforms_, {colors, strip.size()});
  }

  HWY_INLINE AmbientReflectance reflectanceOf(const SurfacePoint& point) const {
    const bool mapped = uniforms_.material.has(g3::MapRole::MetallicRoughness);
    return {mapped ? kGgxAlbedo(point.cosView, point.roughness) : albedo_(point.cosView),
            mapped ? kGgxGrazing(point.cosView, point.roughness) : grazing_(point.cosView), point.cosView,
            point.roughness};
  }

  /// What Terms::base() gives without extensions, in fewer steps.
  HWY_INLINE Vec3 plainLight(const Fragments& fragments, const SurfacePoint& point, const Ambient& ambient) const {
    const AmbientReflectance reflectance = reflectanceOf(point);
    const Float fresnel = reflectance(splat(normalReflectanceOf(uniforms_.surface.ior)), splat(1.0f));
    Vec3 radiance = mix(point.baseColor * ambient.diffuse, ambient.gloss, fresnel);
    if (uniforms_.surface.metallic > 0 && !hn::AllTrue(kFloats, point.metallic == splat(0.0f)))
      radiance = mix(radiance, ambient.gloss * reflectance(point.baseColor, splat(1.0f)), point.metallic);
    radiance = radiance * point.occlusion;
    return glows(uniforms_.surface) ? radiance + emissionOf(uniforms_, fragments) : radiance;
  }

  /// With glTF's material extensions and the model's own lights, as far as the display colour.
  HWY_NOINLINE void shadeLayered(std::span<const Fragments> strip, const SurfacePoint* points, const Float* keys,
                                 Vec4* colors) const {
    const size_t count = strip.size();
    LayeredSurface surfaces[kStripVectors];
    Vec3 positions[kStripVectors];
    Vec4 uncovered[kStripVectors];  // With Terms::backgroundV in w.
    for (size_t i = 0; i < count; ++i) {
      surfaces[i].read(uniforms_, extensions_, strip[i], points[i]);
      positions[i] = strip[i].position();
    }
    for (size_t i = 0; i < count; ++i) {
      const SurfacePoint& point = points[i];
      const Terms terms =
          surfaces[i].ambient({uniforms_.frame, surroundings_, positions[i], keys[i]}, reflectanceOf(point));
      colors[i] = {terms.covered(point.metallic) * point.occlusion, point.alpha};
      if (glows(uniforms_.surface))
        colors[i].xyz = mulAdd(emissionOf(uniforms_, strip[i]), terms.coat.kept, colors[i].xyz);
      uncovered[i] = {terms.uncovered * (terms.bodyShare(point.metallic) * terms.fuzz.kept * terms.coat.kept),
                      terms.backgroundV};
    }
    if (!uniforms_.frame.lights.empty()) {
      forEachLightNear(uniforms_.frame, {positions, count}, [&](const ViewLight& light) MESHKILN_INLINE {
        for (size_t i = 0; i < count; ++i) addLamp(light, surfaces[i], points[i], positions[i], colors[i].xyz);
      });
    }
    if (uniforms_.surface.transmission <= 0) return developStrip(uniforms_, {colors, count});
    for (size_t i = 0; i < count; ++i) {
      const Vec4 color = overPage(uniforms_.frame, colors[i].xyz, uncovered[i].xyz, uncovered[i].w);
      colors[i] = {color.xyz * colors[i].w, color.w * colors[i].w};
    }
  }

  static HWY_INLINE Vec4 overPage(const FrameUniforms& frame, const Vec3& radiance, const Vec3& uncovered, Float v) {
    const Vec3 exposed = expose(radiance, frame.exposure);
    if (frame.linear) return lightOverPage(frame.background, exposed, uncovered, v);
    return colorOverPage(frame.background, toneMapped(frame.toneMap, exposed), uncovered, v);
  }

  HWY_INLINE void addLamp(const ViewLight& light, const LayeredSurface& surface, const SurfacePoint& point,
                          const Vec3& position, Vec3& radiance) const {
    IncomingLight incoming = lightAt(light, position);
    // Where these say that a light adds nothing it adds zero, so skipping it changes no lane.
    const Float facing = extensions_.litFromBehind ? splat(1.0f) : dot(point.normal, incoming.direction);
    if (hn::AllTrue(kFloats, hn::Min(facing, incoming.falloff) <= splat(0.0f))) return;
    if (light.shadow != nullptr) {
      Float lit;
      const Float side = hn::CopySign(splat(1.0f), dot(point.smoothNormal, incoming.direction));
      lampLightThrough(*light.shadow, position, point.smoothNormal * side, lit);
      incoming.falloff = incoming.falloff * lit;
    }
    radiance = mulAdd(splat(light.intensity) * incoming.falloff, surface.underLamp(incoming.direction), radiance);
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

  HWY_NOINLINE void addOcclusion(std::span<const Fragments> strip, SurfacePoint* points) const {
    constexpr float kBounced = 0.25f;  // What blocks the sky gives some light back.
    for (size_t i = 0; i < strip.size(); ++i) {
      Float open;
      ambientOpenness(uniforms_.frame.occlusion, strip[i].position(), points[i].smoothNormal, open);
      points[i].occlusion = hn::Min(points[i].occlusion, mulAdd(open, 1 - kBounced, kBounced));
    }
  }

  const ShaderUniforms& uniforms_;
  Surroundings surroundings_;
  AlbedoCurve albedo_, grazing_;
  ExtensionUse extensions_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE::pbr
HWY_AFTER_NAMESPACE();

#endif
