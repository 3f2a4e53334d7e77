// glTF's physically based materials.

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
        layered_(hasLayers(uniforms.material) || !uniforms.frame.lights.empty()),
        packedOcclusion_(uniforms.material.has(g3::MapRole::Occlusion) &&
                         sameLookup(uniforms.material.map(g3::MapRole::Occlusion),
                                    uniforms.material.map(g3::MapRole::MetallicRoughness))) {}

  uint32_t needs() const {
    using enum g3::MapRole;
    const bool bent = uniforms_.material.has(Normal) || uniforms_.material.has(ClearcoatNormal);
    return Needs::kNormal | (bent ? Needs::kTangent : 0) |
           uniforms_.needsFor({BaseColor, MetallicRoughness, Occlusion, Emissive, Specular, SpecularColor, Clearcoat,
                               ClearcoatRoughness, SheenColor, SheenRoughness, Transmission, Thickness});
  }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    if (!unlit_ && !layered_) return shade<false>(fragments);
    Vec4 color;
    shadeUnusual(Fragments(fragments), color);
    return color;
  }

 private:
  /// Out of line, so that a plain material's loop stays small.
  HWY_NOINLINE void shadeUnusual(const Fragments& fragments, Vec4& color) const {
    if (unlit_) {
      const Vec4 base = uniforms_.baseColor(fragments);
      color = premultiply(
          displayColor(uniforms_.frame, uniforms_.surface.unlit ? base.xyz : base.xyz + emission(fragments)), base.w);
    } else {
      color = shade<true>(fragments);
    }
  }

  template <bool kLayered>
  HWY_INLINE Vec4 shade(const Fragments& fragments) const {
    const FrameUniforms& frame = uniforms_.frame;
    const g3::Surface& surface = uniforms_.surface;
    const SurfacePoint point = readSurface(uniforms_, fragments, packedOcclusion_);
    SurfaceLayers layers;
    layers.clearcoat = splat(0.0f);
    if constexpr (kLayered) readLayers(uniforms_, fragments, point, layers);

    const Float key = keyLight(fragments, point);
    Vec3 uncovered = gray(0);
    Vec3 radiance = ambient<kLayered>(fragments, point, layers, key, uncovered) * occlusion(fragments, point);
    if (kLayered && !frame.lights.empty()) addPunctualLights(uniforms_, point, layers, fragments.position(), radiance);
    if (!(surface.emissive == g3::vec3f{0, 0, 0}))
      radiance = mulAdd(emission(fragments), kLayered ? 1.0f - layers.clearcoat : splat(1.0f), radiance);
    if (kLayered && surface.transmission > 0) return glassColor(radiance, uncovered, point.alpha);
    return premultiply(displayColor(frame, radiance), point.alpha);
  }

  HWY_INLINE Vec3 emission(const Fragments& fragments) const {
    const Vec3 factor = splat(uniforms_.surface.emissive);
    if (!uniforms_.material.has(g3::MapRole::Emissive)) return factor;
    return factor * uniforms_.map<Channels::Color>(g3::MapRole::Emissive, fragments).xyz;
  }

  /// The share of the key light that is not shadowed.
  HWY_INLINE Float keyLight(const Fragments& fragments, const SurfacePoint& point) const {
    const ShadowMap* map = uniforms_.frame.shadow;
    if (map == nullptr) return splat(1.0f);
    // Past the terminator the light fades by its angle alone, so those lanes need no lookup.
    const Float facing = saturate(mulAdd(dot(point.smoothNormal, splat(map->towardsLight)), 4, 1));
    if (hn::AllTrue(kFloats, facing == splat(0.0f))) return facing;
    return facing * lightThrough(*map, fragments.position(), point.smoothNormal);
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
  template <bool kLayered>
  HWY_INLINE Vec3 ambient(const Fragments& fragments, const SurfacePoint& point, const SurfaceLayers& layers, Float key,
                          Vec3& uncovered) const {
    const g3::Surface& surface = uniforms_.surface;
    const bool mapped = uniforms_.material.has(g3::MapRole::MetallicRoughness);
    const AmbientReflectance reflectance(mapped ? kGgxAlbedo(point.cosView, point.roughness) : albedo_(point.cosView),
                                         mapped ? kGgxGrazing(point.cosView, point.roughness) : grazing_(point.cosView),
                                         point.cosView, point.roughness);
    const Vec3 reflection = reflect(point.towardsEye, point.normal);
    const Vec3 gloss = surroundings_.specular(reflection, point.roughness, key);
    const Vec3 fresnel = kLayered ? reflectance(layers.normalReflectance, layers.specularWeight)
                                  : gray(reflectance(splat(normalReflectanceOf(surface.ior)), splat(1.0f)));
    Vec3 body = point.baseColor * surroundings_.diffuse(point.normal, key);
    if (kLayered && surface.transmission > 0 && uniforms_.frame.backdrop != nullptr) {
      const Vec4 behind = lightBehind(uniforms_.frame, surface.ior, point, layers, fragments.position());
      body = mix(body, behind.xyz * layers.transmittance, layers.transmission);
      uncovered = layers.transmittance * (gray(1) - fresnel) *
                  (layers.transmission * (1.0f - behind.w) * (1.0f - point.metallic));
    }
    Vec3 radiance = mix(body, gloss, fresnel);
    if (surface.metallic > 0)
      radiance = mix(radiance, gloss * reflectance(point.baseColor, splat(1.0f)), point.metallic);
    if (kLayered && hasSheen(surface)) {
      const Vec3 sheen = surroundings_.sheen(point.normal, reflection, layers.sheenRoughness, key) * layers.sheenColor;
      radiance = mulAdd(sheen, layers.sheenAlbedo, radiance * (1.0f - largest(layers.sheenColor) * layers.sheenAlbedo));
    }
    if (kLayered && surface.clearcoat > 0) {
      const Vec3 coat =
          surroundings_.specular(reflect(point.towardsEye, layers.clearcoatNormal), layers.clearcoatRoughness, key);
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
    const Vec3 color = displayColor(uniforms_.frame, radiance);
    return {color * alpha, hn::Max(1.0f - srgbFromLinear(clear), largest(color)) * alpha};
  }

  const ShaderUniforms& uniforms_;
  Surroundings surroundings_;
  AlbedoCurve albedo_, grazing_;
  bool unlit_, layered_, packedOcclusion_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE::pbr
HWY_AFTER_NAMESPACE();
