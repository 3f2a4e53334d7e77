// A surface with all the extensions of its material.
#if defined(MESHKILN_MATERIAL_LAYERED_INL) == defined(HWY_TARGET_TOGGLE)
#include <type_traits>

#ifdef MESHKILN_MATERIAL_LAYERED_INL
#undef MESHKILN_MATERIAL_LAYERED_INL
#else
#define MESHKILN_MATERIAL_LAYERED_INL
#endif

#include "material_extensions-inl.hpp"  // Made by CMake from extensions/. It defines MESHKILN_EXTENSION_LAYERS.
#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// What a material's extensions ask for, found once for a batch.
struct ExtensionUse {
  uint32_t bits = 0;  ///< One for each extension that applies.
  bool needsTangent = false, litFromBehind = false;
};

template <class... Layers>
class LayerStack : private Layers... {
 public:
  static ExtensionUse useOf(const Material& material) {
    ExtensionUse use;
    uint32_t bit = 1;
    const auto add = [&]<class Layer>(std::type_identity<Layer>) {
      if (Layer::applies(material))
        use = {use.bits | bit, use.needsTangent || Layer::kNeedsTangent, use.litFromBehind || Layer::kLitFromBehind};
      bit *= 2;
    };
    (add(std::type_identity<Layers>()), ...);
    return use;
  }

  HWY_NOINLINE void read(uint32_t bits, const LayerReader& reader, const SurfacePoint& point, Dielectric& dielectric) {
    ((has<Layers>(bits) ? Layers::read(reader, point, dielectric) : void()), ...);
  }
  HWY_NOINLINE void ambient(uint32_t bits, const AmbientLight& light, const SurfacePoint& point, Terms& terms) const {
    ((has<Layers>(bits) ? Layers::ambient(light, point, terms) : void()), ...);
  }
  HWY_NOINLINE void direct(uint32_t bits, const DirectLight& light, const SurfacePoint& point, Terms& terms) const {
    ((has<Layers>(bits) ? Layers::direct(light, point, terms) : void()), ...);
  }
  HWY_INLINE void describe(uint32_t bits, Lobes& lobes) const {
    ((has<Layers>(bits) ? Layers::describe(lobes) : void()), ...);
  }

 private:
  template <class Layer>
  static constexpr bool has(uint32_t bits) {
    constexpr std::array kIsLayer{std::is_same_v<Layer, Layers>...};
    constexpr auto kPlace = std::ranges::find(kIsLayer, true) - kIsLayer.begin();
    return (bits >> kPlace & 1) != 0;
  }
};

using MaterialLayers = LayerStack<MESHKILN_EXTENSION_LAYERS>;

/// What readSurface(), bendNormal() and LayeredSurface need of the fragments.
inline uint32_t surfaceNeeds(const ShaderUniforms& uniforms, const ExtensionUse& use) {
  uint32_t needs = Needs::kNormal | Needs::kColor | (use.needsTangent ? Needs::kTangent : 0);
  for (int index = 0; index < g3::kMapRoleCount; ++index)
    if (const auto role = static_cast<g3::MapRole>(index); uniforms.material.has(role))
      needs |= uniforms.needsFor({role}) | (g3::spaceOf(role) == g3::MapSpace::Tangent ? Needs::kTangent : 0);
  return needs;
}

class LayeredSurface {
 public:
  /// `point` must outlive this.
  HWY_INLINE void read(const ShaderUniforms& uniforms, const ExtensionUse& use, const Fragments& fragments,
                       const SurfacePoint& point) {
    point_ = &point;
    bits_ = use.bits;
    dielectric_ = {gray(normalReflectanceOf(uniforms.surface.ior)), splat(1.0f)};
    if (bits_ != 0) layers_.read(bits_, LayerReader(uniforms, fragments), point, dielectric_);
  }

  const Dielectric& dielectric() const { return dielectric_; }

  /// Terms with the Fresnel factors of light from all around, and no light.
  HWY_INLINE Terms evenTerms(const AmbientReflectance& reflectance) const {
    const Vec3 fresnel = bits_ == 0 ? gray(reflectance(dielectric_.normalReflectance.x, dielectric_.weight))
                                    : reflectance(dielectric_.normalReflectance, dielectric_.weight);
    return termsOf(gray(0), gray(0), fresnel, reflectance(point_->baseColor, splat(1.0f)));
  }

  HWY_INLINE Terms ambient(const AmbientLight& light, const AmbientReflectance& reflectance) const {
    const Surroundings& around = light.surroundings;
    Terms terms = evenTerms(reflectance);
    terms.body = point_->baseColor * around.diffuse(point_->normal, light.key);
    terms.gloss =
        around.specular(reflect(point_->towardsEye, point_->normal), around.lobe(point_->roughness), light.key);
    if (bits_ != 0) layers_.ambient(bits_, light, *point_, terms);
    return terms;
  }

  /// The BRDF times the cosine of a lamp's direction.
  HWY_INLINE Vec3 underLamp(const Vec3& direction) const {
    const SurfacePoint& point = *point_;
    const LightAngles angles(point.normal, point.towardsEye, direction);
    const Terms terms =
        termsOf(point.baseColor * (angles.light * kInversePi), gray(gloss(angles)),
                schlick(dielectric_.normalReflectance * dielectric_.weight, dielectric_.weight, angles.viewHalf),
                schlick(point.baseColor, splat(1.0f), angles.viewHalf));
    if (bits_ == 0) return terms.base(point.metallic);
    Terms layered = terms;
    layers_.direct(bits_, {direction, angles, LightSource::Lamp}, point, layered);
    return layered.covered(point.metallic);
  }

  /// Fills in the light of a ray. `terms` are evenTerms(), and `glossAlbedo` is the integral of the plain gloss.
  HWY_INLINE Terms underRay(const Vec3& direction, Terms terms, Float glossAlbedo) const {
    const LightAngles angles(point_->normal, point_->towardsEye, direction);
    terms.body = point_->baseColor * (angles.light * kInversePi);
    terms.gloss = gray(gloss(angles) / glossAlbedo);
    if (bits_ != 0) layers_.direct(bits_, {direction, angles, LightSource::Ray}, *point_, terms);
    return terms;
  }

  HWY_INLINE Lobes lobes() const {
    const Float alpha = ggxAlpha(point_->roughness), none = splat(0.0f);
    Lobes lobes{perpendicularTo(point_->normal), alpha, alpha, point_->normal, splat(1.0f), none, none};
    layers_.describe(bits_, lobes);
    return lobes;
  }

 private:
  static HWY_INLINE Terms termsOf(const Vec3& body, const Vec3& gloss, const Vec3& dielectric, const Vec3& metal) {
    const Cover none{gray(0), splat(1.0f)};
    return {body, gloss, dielectric, metal, none, none, gray(0), splat(0.0f)};
  }

  HWY_INLINE Float gloss(const LightAngles& angles) const {
    return specularLobe(point_->roughness, angles.light, point_->cosView, angles.half) * angles.light;
  }

  const SurfacePoint* point_;
  uint32_t bits_;
  Dielectric dielectric_;
  MaterialLayers layers_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
