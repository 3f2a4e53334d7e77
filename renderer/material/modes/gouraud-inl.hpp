// As a microcontroller draws: one light evaluated at the corners, interpolated without perspective correction and
// multiplied into encoded colours, with the nearest texel of the full-size texture.
#if defined(MESHKILN_MATERIAL_MODES_GOURAUD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_MODES_GOURAUD_INL
#undef MESHKILN_MATERIAL_MODES_GOURAUD_INL
#else
#define MESHKILN_MATERIAL_MODES_GOURAUD_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::gouraud {

struct Shader {
  static constexpr ShadingMode kMode{.name = "gouraud", .summary = "vertex lighting, as a microcontroller draws it"};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return Needs::kNormal | Needs::kColor | Needs::kSecondUv; }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    const g3::colorf& factor = uniforms.surface.baseColor;
    Vec4 base{splat(g3::vec3f{factor.r, factor.g, factor.b}), splat(factor.a)};
    if (fragments.hasColor()) base.xyz = base.xyz * fragments.color().xyz;
    if (const Map& map = uniforms.material.map(g3::MapRole::BaseColor); map.texture) {
      g3::Sampling sampling = map.sampling;
      sampling.magnify = sampling.minify = g3::Filter::Nearest;
      sampling.mip = g3::MipFilter::None;
      const Vec4 texel = sampleTexture<Channels::ColorAlpha>(*map.texture, sampling, fragments.uv(sampling.uvSet), 1);
      base = {base.xyz * texel.xyz, base.w * texel.w};
    }
    const bool lit = !uniforms.surface.unlit && uniforms.draw.source->geometry->canBeLit();
    return premultiply(srgbFromLinear(saturate(base.xyz)) * (lit ? light(fragments) : splat(1.0f)),
                       uniforms.draw.coverage == Coverage::Blended ? saturate(base.w) : splat(1.0f));
  }

  HWY_INLINE Float light(const Fragments& fragments) const {
    const auto atCorner = [&](int corner) MESHKILN_INLINE {
      const Float cosine = dot(normalize(fragments.cornerNormal(corner)), splat(uniforms.frame.keyDirection));
      return mulAdd(atLeast(cosine, 0), 0.6f, 0.4f);
    };
    Vec3 weights = saturate(fragments.weights());
    if (!uniforms.frame.viewport.orthographic) {
      const auto depthOf = [&](int corner) MESHKILN_INLINE { return hn::Abs(fragments.cornerPosition(corner).z); };
      weights = weights * Vec3{depthOf(0), depthOf(1), depthOf(2)};
    }
    return dot(weights, {atCorner(0), atCorner(1), atCorner(2)}) / (dot(weights, gray(1)) + 1e-30f);
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::gouraud
HWY_AFTER_NAMESPACE();

#endif
