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

/// What glTF's material extensions add.
struct SurfaceLayers {
  Vec3 normalReflectance;  ///< Of the dielectric.
  Float specularWeight;
  Float clearcoat, clearcoatRoughness;  ///< `clearcoat` includes the coat's Fresnel term.
  Vec3 clearcoatNormal;
  Vec3 sheenColor;
  Float sheenRoughness, sheenAlbedo;
  Float transmission, thickness;  ///< `thickness` is in metres.
  Float transmissionRoughness;
  Vec3 transmittance;  ///< What the base colour and the volume let through.
};

constexpr float normalReflectanceOf(float ior) { return (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1)); }

inline bool hasSheen(const g3::Appearance& surface) { return !(surface.sheenColor == g3::vec3f{0, 0, 0}); }

inline bool hasLayers(const Material& material) {
  const g3::Appearance& surface = material.appearance;
  return surface.specular != 1 || !(surface.specularColor == g3::vec3f{1, 1, 1}) ||
         material.has(g3::MapRole::Specular) || material.has(g3::MapRole::SpecularColor) || surface.clearcoat > 0 ||
         hasSheen(surface) || surface.transmission > 0;
}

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

/// One factor of a layer times its map, if it has one.
class LayerReader {
 public:
  LayerReader(const ShaderUniforms& uniforms, const Fragments& fragments)
      : uniforms_(uniforms), fragments_(fragments) {}

  template <Channels kChannels>
  HWY_NOINLINE void multiply(g3::MapRole role, Vec4& value) const {
    if (!uniforms_.material.has(role)) return;
    const Vec4 texel = uniforms_.map<kChannels>(role, fragments_);
    value = {value.xyz * texel.xyz, value.w * texel.w};
  }

  template <Channels kChannels>
  HWY_INLINE Vec4 read(g3::MapRole role, g3::vec3f factor) const {
    Vec4 value{splat(factor), splat(factor.x)};
    multiply<kChannels>(role, value);
    return value;
  }
  HWY_INLINE Vec3 color(g3::MapRole role, g3::vec3f factor) const { return read<Channels::Color>(role, factor).xyz; }
  HWY_INLINE Float red(g3::MapRole role, float factor) const {
    return read<Channels::Data>(role, {factor, 0, 0}).xyz.x;
  }
  HWY_INLINE Float green(g3::MapRole role, float factor) const {
    return read<Channels::Data>(role, {0, factor, 0}).xyz.y;
  }
  HWY_INLINE Float alpha(g3::MapRole role, float factor) const { return read<Channels::Alpha>(role, {factor, 0, 0}).w; }

 private:
  const ShaderUniforms& uniforms_;
  const Fragments& fragments_;
};

HWY_INLINE void readGlass(const ShaderUniforms& uniforms, const LayerReader& reader, const SurfacePoint& point,
                          SurfaceLayers& layers) {
  const g3::Appearance& surface = uniforms.surface;
  const float scale = meanScaleOf(uniforms.draw.source->worldFromLocal);
  layers.transmission = saturate(reader.red(g3::MapRole::Transmission, surface.transmission));
  layers.thickness = reader.green(g3::MapRole::Thickness, surface.thickness * scale);
  layers.transmissionRoughness = point.roughness * std::clamp(2 * surface.ior - 2, 0.0f, 1.0f);
  layers.transmittance = point.baseColor;
  if (surface.attenuationDistance <= 0) return;
  const auto beer = [&](float color) MESHKILN_INLINE {
    return exp2(log2(splat(std::max(color, 1e-9f))) * layers.thickness * (1 / surface.attenuationDistance));
  };
  const g3::vec3f& color = surface.attenuationColor;
  layers.transmittance = layers.transmittance * Vec3{beer(color.x), beer(color.y), beer(color.z)};
}

/// Leaves alone the members of layers that the material does not have.
HWY_INLINE void readLayers(const ShaderUniforms& uniforms, const Fragments& fragments, const SurfacePoint& point,
                           SurfaceLayers& layers) {
  using enum g3::MapRole;
  const g3::Appearance& surface = uniforms.surface;
  const LayerReader reader(uniforms, fragments);
  const float dielectric = normalReflectanceOf(surface.ior);
  layers.normalReflectance = saturate(reader.color(SpecularColor, surface.specularColor * dielectric));
  layers.specularWeight = saturate(reader.alpha(Specular, surface.specular));
  if (surface.clearcoat > 0) {
    layers.clearcoatNormal =
        uniforms.material.has(ClearcoatNormal)
            ? uniforms.mappedNormal(ClearcoatNormal, surface.clearcoatNormalScale, point.smoothNormal, fragments)
            : point.smoothNormal;
    const Float edge = fifthPower(1.0f - saturate(dot(layers.clearcoatNormal, point.towardsEye)));
    layers.clearcoat = saturate(reader.red(Clearcoat, surface.clearcoat)) * mulAdd(edge, 0.96f, 0.04f);
    layers.clearcoatRoughness = saturate(reader.green(ClearcoatRoughness, surface.clearcoatRoughness));
  }
  if (hasSheen(surface)) {
    layers.sheenColor = reader.color(SheenColor, surface.sheenColor);
    layers.sheenRoughness = saturate(reader.alpha(SheenRoughness, surface.sheenRoughness));
    layers.sheenAlbedo = saturate(kSheenAlbedo(point.cosView, layers.sheenRoughness));
  }
  if (surface.transmission > 0) readGlass(uniforms, reader, point, layers);
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
