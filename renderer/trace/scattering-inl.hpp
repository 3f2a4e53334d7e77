// A surface's lobes as the tracer uses them: their value in a direction, and directions drawn in proportion to them.
#if defined(MESHKILN_TRACE_SCATTERING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_TRACE_SCATTERING_INL
#undef MESHKILN_TRACE_SCATTERING_INL
#else
#define MESHKILN_TRACE_SCATTERING_INL
#endif

#include "renderer/material/layered-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Axes in which a normal is z.
struct LocalFrame {
  Vec3 x, y, z;

  HWY_INLINE Vec3 toLocal(const Vec3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
  HWY_INLINE Vec3 toWorld(const Vec3& v) const { return mulAdd(x, v.x, mulAdd(y, v.y, z * v.z)); }
};

HWY_INLINE LocalFrame frameOf(const Vec3& normal, const Vec3& tangent) {
  return {tangent, cross(normal, tangent), normal};
}

/// At a height from -1 to 1, and some turns about z.
HWY_INLINE Vec3 pointOnSphere(Float height, Float turns) {
  const Float radius = hn::Sqrt(atLeast(1.0f - square(height), 0));
  return {radius * cosineOfTurns(turns), radius * cosineOfTurns(turns - 0.25f), height};
}

/// Fresnel's unpolarised reflectance. `eta` is the index on the ray's side over that on the other.
HWY_INLINE Float exactFresnel(Float cosine, Float eta) {
  const Float cosOther = hn::Sqrt(atLeast(1.0f - square(eta) * (1.0f - square(cosine)), 0));
  const auto amplitude = [](Float a, Float b) MESHKILN_INLINE { return (a - b) / (a + b + 1e-12f); };
  return (square(amplitude(eta * cosine, cosOther)) + square(amplitude(cosine, eta * cosOther))) * 0.5f;
}

/// A mirror of GGX's facets, seen from one direction.
struct GlossSampler {
  LocalFrame frame;
  GgxSurface facets;
  FloatMask flat;  ///< Where it is a true mirror, which only the rays that it reflects itself can follow.

  /// A facet, in proportion to how much of it the eye sees (Dupuy and Benyoub 2023).
  HWY_INLINE Vec3 drawFacet(const Vec3& towardsEye, Float u, Float v) const {
    const Vec3 alphas{facets.alphaX, facets.alphaY, splat(1.0f)}, view = normalize(frame.toLocal(towardsEye) * alphas);
    return select(flat, frame.z,
                  frame.toWorld(normalize((pointOnSphere((1.0f - u) * (view.z + 1.0f) - view.z, v) + view) * alphas)));
  }

  /// For a steradian. An even gloss takes its density as specularLobe() does, so that the rounding of both cancels.
  HWY_INLINE Float probability(const Vec3& towardsEye, const Vec3& direction) const {
    const Vec3 view = frame.toLocal(towardsEye);
    const Float alpha2 = square(facets.alphaY), cosHalf = LightAngles(frame.z, towardsEye, direction).half;
    Float density = alpha2 * kInversePi / square(mulAdd(square(cosHalf), alpha2 - 1.0f, splat(1.0f)));
    if (const FloatMask stretched = facets.alphaX > facets.alphaY; !hn::AllFalse(kFloats, stretched))
      density = hn::IfThenElse(stretched, facets.density(normalize(view + frame.toLocal(direction))), density);
    return hn::IfThenElseZero(dot(direction, frame.z) > splat(0.0f),
                              density * 0.5f / (atLeast(view.z, 0) + facets.stretchedLength(view)));
  }
};

struct Bounce {
  Vec3 direction;
  Vec3 weight;        ///< The BSDF times its cosine, over the probability.
  Float probability;  ///< For a steradian, or 0 off a mirror. It means nothing where `refracted`.
  FloatMask diffuse, refracted;
};

class Scatterer {
 public:
  /// `eta` is the index on the ray's side over that on the other, or 1 for a thin wall. `sharpGloss` is 0 for paths
  /// that are not to be mirrored any more: such caustics would be all noise.
  HWY_NOINLINE void read(const ShaderUniforms& uniforms, const ExtensionUse& use, const Fragments& fragments,
                         const SurfacePoint& point, const Float& eta, const Float& sharpGloss) {
    point_ = &point;
    eta_ = eta;
    solid_ = uniforms.surface.thickness > 0;
    surface_.read(uniforms, use, fragments, point);
    const Lobes lobes = surface_.lobes();
    behind_ = lobes.diffuseBehind;
    glossAlbedo_ = ggxAlbedo(point.cosView, point.roughness);
    even_ =
        surface_.evenTerms({glossAlbedo_, kGgxGrazing(point.cosView, point.roughness), point.cosView, point.roughness});
    if (uniforms.surface.transmission > 0 && solid_) {
      const Float exact = exactFresnel(point.cosView, eta);
      const Float weighted = hn::IfThenElse(exact > splat(0.999f), exact, exact * surface_.dielectric().weight);
      even_.dielectricFresnel = mix(even_.dielectricFresnel, gray(weighted),
                                    lobes.transmission * (1.0f - smoothstep(point.roughness * 2.0f)));
    }
    const auto kept = [&](Float roughness)
                          MESHKILN_INLINE { return hn::Max(sharpGloss, smoothstep(mulAdd(roughness, 5, -0.25f))); };
    glossKept_ = kept(point.roughness);
    coatKept_ = kept(lobes.coatRoughness);
    gloss_ = {frameOf(point.normal, lobes.tangent),
              {lobes.alphaAlong, lobes.alphaAcross},
              lobes.alphaAlong <= ggxAlpha(splat(0.0f))};
    coat_ = {frameOf(lobes.coatNormal, perpendicularTo(lobes.coatNormal)),
             {ggxAlpha(lobes.coatRoughness), ggxAlpha(lobes.coatRoughness)},
             ggxAlpha(lobes.coatRoughness) <= ggxAlpha(splat(0.0f))};
    chooseLobes(use.bits != 0 ? surface_.underRay(point.normal, even_, glossAlbedo_) : even_, lobes.transmission);
  }

  const LayeredSurface& surface() const { return surface_; }
  /// Whether evaluate() gives nothing in any direction.
  HWY_INLINE bool isAllMirrors() const {
    return hn::AllTrue(kFloats, diffuseChance_ + hn::IfThenZeroElse(gloss_.flat, glossChance_) +
                                        hn::IfThenZeroElse(coat_.flat, coatChance_) ==
                                    splat(0.0f));
  }
  HWY_INLINE const Vec3& diffuseAlbedo() const { return diffuseAlbedo_; }
  HWY_INLINE Float emissionKept() const { return emissionKept_; }

  /// The BSDF times its cosine, but for what is mirrored or refracted, and the probability that draw() gives the
  /// direction.
  HWY_NOINLINE void evaluate(const Vec3& direction, Vec3& value, Float& probability) const {
    Terms terms = surface_.underRay(direction, even_, glossAlbedo_);
    terms.gloss = terms.gloss * hn::IfThenZeroElse(gloss_.flat, glossKept_);
    terms.coat.added = terms.coat.added * hn::IfThenZeroElse(coat_.flat, coatKept_);
    value = terms.covered(point_->metallic);
    const Float cosine = dot(direction, point_->normal);
    probability =
        hn::Abs(cosine) * hn::IfThenElse(cosine > splat(0.0f), 1.0f - behind_, behind_) * diffuseChance_ * kInversePi;
    for (const auto& [sampler, chance] : {std::pair(&gloss_, &glossChance_), std::pair(&coat_, &coatChance_)})
      if (const FloatMask used = hn::AndNot(sampler->flat, *chance > splat(0.0f)); !hn::AllFalse(kFloats, used))
        probability =
            probability + hn::IfThenElseZero(used, sampler->probability(point_->towardsEye, direction) * *chance);
  }

  /// `numbers` are from 0 to 1: one picks the lobe, and two a direction in it.
  HWY_NOINLINE void draw(const Vec3& numbers, Bounce& bounce) const {
    const Vec3& eye = point_->towardsEye;
    const Float choice = numbers.x, u = numbers.y, v = numbers.z;
    bounce.diffuse = choice < diffuseChance_;
    bounce.refracted = hn::AndNot(bounce.diffuse, choice < diffuseChance_ + refractedChance_);
    const FloatMask coated = choice > 1.0f - coatChance_;
    Vec3 facet = gloss_.drawFacet(eye, u, v);
    if (!hn::AllFalse(kFloats, coated)) facet = select(coated, coat_.drawFacet(eye, u, v), facet);
    const Float side = hn::CopySign(splat(1.0f), choice - diffuseChance_ * behind_);
    bounce.direction =
        select(bounce.diffuse, gloss_.frame.toWorld(pointOnSphere(hn::Sqrt(1.0f - u) * side, v)), reflect(eye, facet));
    evaluate(bounce.direction, bounce.weight, bounce.probability);
    bounce.weight = bounce.weight * (1.0f / (bounce.probability + 1e-20f));
    const FloatMask offCoat = hn::And(coated, coat_.flat),
                    offGloss = hn::AndNot(hn::Or(coated, hn::Or(bounce.diffuse, bounce.refracted)), gloss_.flat);
    bounce.weight = select(offCoat, gray(coatWeight_ / (coatChance_ + 1e-20f)),
                           select(offGloss, glossWeight_ * (1.0f / (glossChance_ + 1e-20f)), bounce.weight));
    bounce.probability = hn::IfThenZeroElse(hn::Or(offCoat, offGloss), bounce.probability);
    if (hn::AllFalse(kFloats, bounce.refracted)) return;
    bounce.direction = select(bounce.refracted, throughGlass(facet), bounce.direction);
    bounce.weight = select(bounce.refracted, refractedWeight_ * (1.0f / (refractedChance_ + 1e-20f)), bounce.weight);
  }

 private:
  /// A faint lobe is drawn more often than its share, as it may mirror a light that is far brighter than the rest.
  HWY_INLINE void chooseLobes(const Terms& terms, Float transmission) {
    const Float metallic = point_->metallic, under = terms.fuzz.kept * terms.coat.kept,
                body = terms.bodyShare(metallic) * under;
    refractedWeight_ = point_->baseColor * (body * transmission);
    emissionKept_ = terms.coat.kept;
    diffuseAlbedo_ = point_->baseColor * (body * (1.0f - transmission) * (1.0f - behind_));
    const auto boosted = [](Float share) MESHKILN_INLINE { return mulAdd(hn::Sqrt(atLeast(share, 0)), 0.5f, share); };
    const Float diffuse = boosted(mulAdd(body * (1.0f - transmission), hn::Max(largest(point_->baseColor), behind_),
                                         (1.0f - terms.fuzz.kept) * terms.coat.kept));
    glossWeight_ = mix(terms.dielectricFresnel, terms.metalFresnel, metallic) * (under * glossKept_);
    coatWeight_ = (1.0f - terms.coat.kept) * coatKept_;
    const Float gloss = boosted(largest(glossWeight_)), coat = boosted(coatWeight_),
                refracted = boosted(largest(refractedWeight_));
    const Float scale = 1.0f / (diffuse + gloss + coat + refracted + 1e-20f);
    diffuseChance_ = diffuse * scale;
    glossChance_ = gloss * scale;
    coatChance_ = coat * scale;
    refractedChance_ = refracted * scale;
  }

  /// A thin wall passes the reflection's mirror image. A facet of a solid that cannot refract the ray reflects it.
  HWY_INLINE Vec3 throughGlass(const Vec3& facet) const {
    const Vec3 &eye = point_->towardsEye, reflected = reflect(eye, facet);
    if (!solid_) return reflected - point_->normal * (dot(reflected, point_->normal) * 2.0f);
    const Float cosine = dot(eye, facet), cosOther2 = 1.0f - square(eta_) * (1.0f - square(cosine));
    return select(cosOther2 > splat(0.0f), facet * (eta_ * cosine - hn::Sqrt(atLeast(cosOther2, 0))) - eye * eta_,
                  reflected);
  }

  const SurfacePoint* point_;
  bool solid_;
  LayeredSurface surface_;
  Terms even_;
  GlossSampler gloss_, coat_;
  Float eta_, behind_, glossAlbedo_, glossKept_, coatKept_, emissionKept_;
  Float diffuseChance_, glossChance_, coatChance_, refractedChance_;
  Vec3 diffuseAlbedo_, refractedWeight_, glossWeight_;  ///< Over all directions.
  Float coatWeight_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
