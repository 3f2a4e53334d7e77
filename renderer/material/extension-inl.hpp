// What a material extension is: a file in extensions/, with a struct Layer in a namespace of the file's name.
//
// A Layer derives from Extension, has `static bool applies(const Material&)`, and replaces the steps that it needs.
// Light from all around and light from one direction are both put together from the same Terms.
#if defined(MESHKILN_MATERIAL_EXTENSION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSION_INL
#undef MESHKILN_MATERIAL_EXTENSION_INL
#else
#define MESHKILN_MATERIAL_EXTENSION_INL
#endif

#include "renderer/light/surroundings-inl.hpp"
#include "renderer/material/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// One factor of a layer times its map, if it has one.
class LayerReader {
 public:
  LayerReader(const ShaderUniforms& shaderUniforms, const Fragments& read)
      : uniforms(shaderUniforms), fragments(read) {}

  HWY_INLINE Vec3 color(g3::MapRole role, g3::vec3f factor) const { return read<Channels::Color>(role, factor).xyz; }
  HWY_INLINE Vec3 data(g3::MapRole role, g3::vec3f factor) const { return read<Channels::Data>(role, factor).xyz; }
  HWY_INLINE Float red(g3::MapRole role, float factor) const { return data(role, {factor, 0, 0}).x; }
  HWY_INLINE Float green(g3::MapRole role, float factor) const { return data(role, {0, factor, 0}).y; }
  HWY_INLINE Float alpha(g3::MapRole role, float factor) const { return read<Channels::Alpha>(role, {factor, 0, 0}).w; }

  const ShaderUniforms& uniforms;
  const Fragments& fragments;

 private:
  template <Channels kChannels>
  HWY_NOINLINE void multiply(g3::MapRole role, Vec4& value) const {
    const Vec4 texel = uniforms.map<kChannels>(role, fragments);
    value = {value.xyz * texel.xyz, value.w * texel.w};
  }

  template <Channels kChannels>
  HWY_INLINE Vec4 read(g3::MapRole role, g3::vec3f factor) const {
    Vec4 value{splat(factor), splat(factor.x)};
    if (uniforms.material.has(role)) multiply<kChannels>(role, value);
    return value;
  }
};

/// How the surface reflects where it is no metal.
struct Dielectric {
  Vec3 normalReflectance;
  Float weight;
};

/// A layer over the rest.
struct Cover {
  Vec3 added;
  Float kept;  ///< The share of what lies under it.
};

/// Radiances for light from all around; for light from one direction, the BRDF times its cosine.
struct Terms {
  Vec3 body;   ///< What a dielectric gives back from within.
  Vec3 gloss;  ///< What a white metal reflects.
  Vec3 dielectricFresnel, metalFresnel;
  Cover fuzz, coat;
  Vec3 uncovered;     ///< Beside `body`: the share of the picture's background that shows through.
  Float backgroundV;  ///< Where that background is seen, from 0 at the top of the frame to 1.

  /// The share of `body` in the result. A coloured reflection dims it by its largest channel, which keeps its hue.
  HWY_INLINE Float bodyShare(Float metallic) const { return (1.0f - largest(dielectricFresnel)) * (1.0f - metallic); }

  HWY_INLINE Vec3 base(Float metallic) const {
    return mulAdd(body, bodyShare(metallic), gloss * mix(dielectricFresnel, metalFresnel, metallic));
  }

  HWY_INLINE Vec3 covered(Float metallic) const {
    return mulAdd(mulAdd(base(metallic), fuzz.kept, fuzz.added), coat.kept, coat.added);
  }
};

struct AmbientLight {
  const FrameUniforms& frame;
  const Surroundings& surroundings;
  Vec3 position;
  Float key;  ///< The share of the key light that is not shadowed.
};

/// Cosines between a surface, a light and the eye.
struct LightAngles {
  Float light, half, viewHalf;

  HWY_INLINE LightAngles(const Vec3& normal, const Vec3& towardsEye, const Vec3& towardsLight) {
    const Vec3 halfway = towardsEye + towardsLight;
    const Float length2 = dot(halfway, halfway) + 1e-20f, inverseLength = 1.0f / hn::Sqrt(length2);
    light = saturate(dot(normal, towardsLight));
    half = saturate(dot(normal, halfway) * inverseLength);
    viewHalf = atMost(length2 * inverseLength * 0.5f, 1);
  }
};

enum class LightSource : uint8_t {
  Lamp,  ///< The terms are those of glTF's specification.
  Ray,   ///< Each lobe's integral is what it takes from an even sky, and what glass refracts is left to other rays.
};

struct DirectLight {
  Vec3 direction;  ///< Towards the light.
  LightAngles angles;
  LightSource source;
};

/// What the tracer needs to draw directions in which the surface scatters much.
struct Lobes {
  Vec3 tangent;
  Float alphaAlong, alphaAcross;  ///< Of the gloss, with respect to `tangent`.
  Vec3 coatNormal;
  Float coatRoughness;
  Float diffuseBehind;  ///< The share of the diffuse light that leaves on the far side.
  Float transmission;   ///< The share of the body that is refracted.
};

struct Extension {
  static constexpr bool kNeedsTangent = false;
  static constexpr bool kLitFromBehind = false;  ///< Light from under the shading normal may show.

  HWY_INLINE void read(const LayerReader&, const SurfacePoint&, Dielectric&) {}
  HWY_INLINE void ambient(const AmbientLight&, const SurfacePoint&, Terms&) const {}
  HWY_INLINE void direct(const DirectLight&, const SurfacePoint&, Terms&) const {}
  HWY_INLINE void describe(Lobes&) const {}
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
