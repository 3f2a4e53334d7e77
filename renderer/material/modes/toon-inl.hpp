// Cel shading in encoded colours, with MMD's sphere and toon maps where the material has them, or as VRM's MToon.
#if defined(MESHKILN_MATERIAL_MODES_TOON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_TOON_INL
#undef MESHKILN_MATERIAL_MODES_TOON_INL
#else
#define MESHKILN_MATERIAL_MODES_TOON_INL
#endif

#include "renderer/material/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::toon {

struct Shader {
  static constexpr ShadingMode kMode{.name = "toon", .summary = "cel shading with outlines", .outlined = true};

  const ShaderUniforms& uniforms;

  uint32_t needs() const {
    return Needs::kNormal | uniforms.needsFor({g3::MapRole::BaseColor}) |
           (uniforms.surface.mtoon > 0 ? uniforms.needsFor({g3::MapRole::ShadeColor, g3::MapRole::Emissive}) : 0);
  }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    const Vec4 base = uniforms.baseColor(fragments);
    const Vec3 normal = fragments.normal();
    const bool isMtoon = uniforms.surface.mtoon > 0;
    Vec3 color = base.xyz;
    if (isMtoon) lightAsMtoon(fragments, normal, color);
    color = srgbFromLinear(saturate(color));
    if (uniforms.material.has(g3::MapRole::Sphere)) {
      const Vec3 sphere = lookUp(g3::MapRole::Sphere, mulAdd(normal.x, 0.5f, 0.5f), mulAdd(normal.y, -0.5f, 0.5f));
      color = uniforms.surface.sphereMode == g3::SphereMode::Add ? color + sphere : color * sphere;
    }
    if (!isMtoon && !uniforms.surface.unlit && uniforms.draw.source->geometry->canBeLit()) color = color * ramp(normal);
    return premultiply(saturate(color), base.w);
  }

  /// The light is nearer the camera than the key light, so that a face is mostly lit.
  HWY_INLINE Float lightCosine(const Vec3& normal) const {
    return dot(normal, splat(g3::normalize(uniforms.frame.keyDirection + g3::vec3f{0, 0, 0.4f})));
  }

  /// Turns a linear base colour into the lit one.
  HWY_NOINLINE void lightAsMtoon(const Fragments& fragments, const Vec3& normal, Vec3& color) const {
    const g3::Appearance& surface = uniforms.surface;
    Vec3 shade = splat(surface.shadeColor);
    if (uniforms.material.has(g3::MapRole::ShadeColor))
      shade = shade * uniforms.map<Channels::Color>(g3::MapRole::ShadeColor, fragments).xyz;
    const float softness = std::max(1 - surface.shadingToony, 1e-3f);
    const Float lit = saturate(mulAdd(lightCosine(normal) + surface.shadingShift, 0.5f / softness, 0.5f));
    const Float edge = clamp((1 + surface.rimLift) - dot(normal, fragments.towardsEye()), 1e-6f, 1);
    color = mulAdd(splat(surface.rimColor), exp2(log2(edge) * surface.rimPower), mix(shade, color, lit)) +
            emissionOf(uniforms, fragments);
  }

  HWY_INLINE Vec3 ramp(const Vec3& normal) const {
    const Float cosine = lightCosine(normal);
    if (uniforms.material.has(g3::MapRole::Toon))
      return lookUp(g3::MapRole::Toon, splat(0.5f), clamp(mulAdd(cosine, -0.5f, 0.5f), 0.02f, 0.98f));
    return mix(splat(g3::vec3f{0.68f, 0.66f, 0.76f}), gray(1), smoothstep(mulAdd(cosine, 16, -3.5f)));
  }

  HWY_INLINE Vec3 lookUp(g3::MapRole role, Float u, Float v) const {
    const Map& map = uniforms.material.map(role);
    const Float zero = splat(0.0f);
    const Vec4 texel = sampleTexture<Channels::Color>(*map.texture, map.sampling, {u, v, zero, zero, zero, zero}, 1);
    return srgbFromLinear(texel.xyz);
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::toon
HWY_AFTER_NAMESPACE();

#endif
