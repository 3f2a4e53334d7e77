// The interface between the rasterizer and the shading modes.
//
// A shader is made for each batch from its ShaderUniforms, and has
//   uint32_t needs() const                    the attributes that it reads, as bits of Needs;
//   Vec4 operator()(const Fragments&) const   a display colour, premultiplied by its alpha.
// In place of the latter, a long shader may take a whole strip and work through it in steps:
//   void operator()(std::span<const Fragments>, Vec4* colors) const
#if defined(MESHKILN_MATERIAL_SHADER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_SHADER_INL
#undef MESHKILN_MATERIAL_SHADER_INL
#else
#define MESHKILN_MATERIAL_SHADER_INL
#endif

#include "renderer/film/packed_color-inl.hpp"
#include "renderer/film/tone_map-inl.hpp"
#include "renderer/material/strip-inl.hpp"
#include "renderer/scene/srgb.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

struct ShaderUniforms {
  const FrameUniforms& frame;
  const SweepDraw& draw;
  const Material& material;
  const g3::Appearance& surface;

  /// What baseColor() and map() need for these roles.
  uint32_t needsFor(std::initializer_list<g3::MapRole> roles) const {
    uint32_t needs = Needs::kColor;
    for (const g3::MapRole role : roles)
      if (material.has(role))
        needs |= Needs::map(role) | (material.map(role).sampling.uvSet == 1 ? Needs::kSecondUv : Needs::kUv);
    return needs;
  }

  /// The material must have a map in `role`.
  template <Channels kChannels>
  HWY_INLINE Vec4 map(g3::MapRole role, const Fragments& fragments) const {
    if (HWY_LIKELY(fragments.hasTexel(role))) return fragments.texel(role);
    const Map& chosen = material.map(role);
    return sampleTexture<kChannels>(*chosen.texture, chosen.sampling, fragments.uv(chosen.sampling.uvSet),
                                    frame.settings->anisotropy);
  }

  /// Factor, texture and vertex colour together, linear. Alpha is 1 unless the draw is blended.
  HWY_INLINE Vec4 baseColor(const Fragments& fragments) const {
    const bool blended = draw.coverage == Coverage::Blended && !draw.farWall;
    const g3::colorf& factor = surface.baseColor;
    Vec4 color{splat(g3::vec3f{factor.r, factor.g, factor.b}), splat(factor.a)};
    const auto multiply = [&](const Vec4& by) MESHKILN_INLINE { color = {color.xyz * by.xyz, color.w * by.w}; };
    if (material.has(g3::MapRole::BaseColor))
      multiply(blended ? map<Channels::ColorAlpha>(g3::MapRole::BaseColor, fragments)
                       : map<Channels::Color>(g3::MapRole::BaseColor, fragments));
    if (fragments.hasColor()) multiply(fragments.color());
    return {color.xyz, blended ? saturate(color.w) : splat(1.0f)};
  }

  /// The alpha of baseColor(), whether or not the draw is blended.
  HWY_INLINE Float alpha(const Fragments& fragments) const {
    Float value = splat(surface.baseColor.a);
    if (material.has(g3::MapRole::BaseColor)) value = value * map<Channels::Alpha>(g3::MapRole::BaseColor, fragments).w;
    return fragments.hasColor() ? value * fragments.color().w : value;
  }

  /// For a shader that shows no colour of the material: `color` as see-through as the surface is.
  HWY_INLINE Vec4 covering(const Vec3& color, const Fragments& fragments) const {
    const Float opacity = draw.coverage == Coverage::Blended ? saturate(alpha(fragments)) : splat(1.0f);
    return {color * opacity, opacity};
  }
  uint32_t coveringNeeds() const {
    return draw.coverage == Coverage::Blended ? needsFor({g3::MapRole::BaseColor}) | Needs::kOnlyAlpha : 0;
  }

  /// `normal`, bent by the normal map in `role`. It needs Needs::kTangent.
  HWY_INLINE Vec3 mappedNormal(g3::MapRole role, float scale, const Vec3& normal, const Fragments& fragments) const {
    const Vec3 texel = map<Channels::Data>(role, fragments).xyz;
    const Vec4 tangent = fragments.tangent(normal);
    const Vec3 bitangent = cross(normal, tangent.xyz) * tangent.w;
    return normalize(mulAdd(tangent.xyz, mulAdd(texel.x, 2 * scale, -scale),
                            mulAdd(bitangent, mulAdd(texel.y, 2 * scale, -scale), normal * mulAdd(texel.z, 2, -1))));
  }
};

HWY_INLINE Vec4 premultiply(const Vec3& color, Float alpha) { return {color * alpha, alpha}; }

/// Just enough shading to show the form of a surface, for modes that display data. It needs Needs::kNormal.
HWY_INLINE Float headlight(const Fragments& fragments) {
  return mulAdd(atLeast(dot(fragments.normal(), fragments.towardsEye()), 0), 0.45f, 0.55f);
}

/// Draws the wireframe and the fog over a shaded colour.
MESHKILN_OUT_OF_LINE void addOverlays(const ShaderUniforms& uniforms, const Fragments& fragments, Vec4& color) {
  const Draw& draw = *uniforms.draw.source;
  if (draw.style.wireframe && draw.geometry->shape == Shape::Triangles) {
    const float halfWidth = 0.4f * static_cast<float>(uniforms.frame.settings->supersample);
    const Float ink = saturate(halfWidth + 0.5f - fragments.edgeDistance()) * 0.85f;
    color = {mix(color.xyz, gray(0.06f), ink), mix(color.w, splat(1.0f), ink)};
  }
  if (const std::optional<Fog>& fog = uniforms.frame.fog) {
    const bool linear = uniforms.frame.linear && shadingModes()[draw.style.mode].lit;
    color = throughFog(*fog, linear ? linearOfSrgb(unitColorOf(fog->color)) : unitColorOf(fog->color),
                       fragments.depth(), color);
  }
}

/// What a lit mode gives for some radiance: a display colour, or exposed light for the linear plane.
HWY_INLINE Vec3 develop(const FrameUniforms& frame, const Vec3& radiance) {
  const Vec3 exposed = expose(radiance, frame.exposure);
  return frame.linear ? exposed : srgbFromLinear(toneMapped(frame.toneMap, exposed));
}

/// From radiance and straight alpha to what a lit mode gives, a step at a time.
MESHKILN_OUT_OF_LINE void developStrip(const ShaderUniforms& uniforms, std::span<Vec4> colors) {
  const FrameUniforms& frame = uniforms.frame;
  if (frame.linear) {
    for (Vec4& color : colors) color.xyz = expose(color.xyz, frame.exposure);
  } else {
    for (Vec4& color : colors) color.xyz = toneMapped(frame.toneMap, expose(color.xyz, frame.exposure));
    for (Vec4& color : colors) color.xyz = srgbFromLinear(color.xyz);
  }
  if (uniforms.draw.coverage == Coverage::Blended)
    for (Vec4& color : colors) color = premultiply(color.xyz, color.w);
}

/// From 1 at the front of the sphere around the scene's bounds to just above 0 at its back.
HWY_INLINE Float nearnessOf(const FrameUniforms& frame, Float depth) {
  return clamp((frame.farthestDepth - depth) * (1 / (frame.farthestDepth - frame.nearestDepth)), 1.0f / 65535, 1);
}

HWY_INLINE void storeLight(const Vec4& light, g3::vec4f* to) {
  hn::StoreInterleaved4(light.xyz.x, light.xyz.y, light.xyz.z, light.w, kFloats, &to->x);
}

/// Turns a premultiplied display colour into linear light.
MESHKILN_OUT_OF_LINE void decodeDisplayColor(Vec4& color) {
  color.xyz = linearFromSrgb(saturate(color.xyz * (1.0f / atLeast(color.w, 1e-6f)))) * color.w;
}

/// A shader that is no mode takes these as they are.
template <class Shader>
constexpr ShadingMode modeOf() {
  if constexpr (requires { Shader::kMode; }) return Shader::kMode;
  return {};
}

/// Whether the wireframe and the fog are drawn over a shader's colour.
enum class Overlays : uint8_t { Drawn, None };

template <class Shader, Overlays kOverlays = Overlays::Drawn>
void runShader(const FrameUniforms& frame, Batch& batch) {
  const Draw& draw = *batch.draw->source;
  const ShaderUniforms uniforms{frame, *batch.draw, *draw.material, draw.material->appearance};
  const Shader shader{uniforms};
  StripReader reader(frame, batch, shader.needs());
  const bool overlays = kOverlays == Overlays::Drawn && (draw.style.wireframe || frame.fog);
  for (int first = 0; first < batch.fragmentCount; first += kStripVectors * kLanes) {
    const std::span<const Fragments> strip = reader.read(first);
    Vec4 colors[kStripVectors];
    if constexpr (requires { shader(strip, colors); })
      shader(strip, colors);
    else
      for (size_t i = 0; i < strip.size(); ++i) colors[i] = shader(strip[i]);
    for (size_t i = 0; i < strip.size(); ++i) {
      if (overlays) addOverlays(uniforms, strip[i], colors[i]);
      if (kOverlays == Overlays::Drawn && frame.linear) {
        if (!modeOf<Shader>().lit) decodeDisplayColor(colors[i]);
        storeLight(colors[i], batch.light + first + i * kLanes);
      } else {
        PackedLanes::pack(colors[i]).store(batch.colors + first + i * kLanes);
      }
    }
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
