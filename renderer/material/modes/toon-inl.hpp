// Cel shading in encoded colours, with MMD's sphere and toon maps where the material has them.
#if defined(MESHKILN_MATERIAL_MODES_TOON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_TOON_INL
#undef MESHKILN_MATERIAL_MODES_TOON_INL
#else
#define MESHKILN_MATERIAL_MODES_TOON_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::toon {

struct Shader {
  static constexpr ShadingMode kMode{.name = "toon", .summary = "cel shading with outlines", .outlined = true};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return Needs::kNormal | uniforms.needsFor({g3::MapRole::BaseColor}); }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    const Vec4 base = uniforms.baseColor(fragments);
    Vec3 color = srgbFromLinear(saturate(base.xyz));
    const Vec3 normal = fragments.normal();
    if (uniforms.material.has(g3::MapRole::Sphere)) {
      const Vec3 sphere = lookUp(g3::MapRole::Sphere, mulAdd(normal.x, 0.5f, 0.5f), mulAdd(normal.y, -0.5f, 0.5f));
      color = uniforms.surface.sphereMode == g3::SphereMode::Add ? color + sphere : color * sphere;
    }
    if (!uniforms.surface.unlit && uniforms.draw.source->geometry->canBeLit()) color = color * ramp(normal);
    return premultiply(saturate(color), base.w);
  }

  HWY_INLINE Vec3 ramp(const Vec3& normal) const {
    // Nearer the camera than the key light, so that a face is mostly lit.
    const Float cosine = dot(normal, splat(g3::normalize(uniforms.frame.keyDirection + g3::vec3f{0, 0, 0.4f})));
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
