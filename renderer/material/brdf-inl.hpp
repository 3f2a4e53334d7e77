// The terms of glTF's material model. `roughness` is perceptual: its square is GGX's alpha.
#if defined(MESHKILN_MATERIAL_BRDF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_BRDF_INL
#undef MESHKILN_MATERIAL_BRDF_INL
#else
#define MESHKILN_MATERIAL_BRDF_INL
#endif

#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

inline constexpr float kInversePi = 1 / g3::kPi;

constexpr float normalReflectanceOf(float ior) { return (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1)); }

/// The floor gives a mirror a highlight that a pixel can hit, and keeps divisors from cancelling.
HWY_INLINE Float ggxAlpha(Float roughness) { return square(atLeast(roughness, 0.045f)); }

/// Microfacets that may be rougher along x than along y. The surface's normal is z.
struct GgxSurface {
  Float alphaX, alphaY;

  HWY_INLINE Float density(const Vec3& facet) const {
    const Float area = alphaX * alphaY;
    const Vec3 scaled{facet.x * alphaY, facet.y * alphaX, facet.z * area};
    return area * square(area / (dot(scaled, scaled) + 1e-30f)) * kInversePi;
  }

  /// Smith's masking of a direction is twice its cosine over the sum of that cosine and this.
  HWY_INLINE Float stretchedLength(const Vec3& direction) const {
    const Vec3 stretched{direction.x * alphaX, direction.y * alphaY, direction.z};
    return hn::Sqrt(dot(stretched, stretched));
  }
};

/// Some unit vector at right angles to a unit one (Duff et al. 2017).
HWY_INLINE Vec3 perpendicularTo(const Vec3& n) {
  const Float sign = hn::CopySign(splat(1.0f), n.z), scaledX = n.x * sign * (-1.0f / (sign + n.z));
  return {mulAdd(n.x, scaledX, splat(1.0f)), n.y * scaledX, hn::Neg(sign * n.x)};
}

/// GGX's distribution times Smith's height-correlated visibility (Heitz 2014).
HWY_INLINE Float specularLobe(Float roughness, Float cosLight, Float cosView, Float cosHalf) {
  const Float alpha2 = square(ggxAlpha(roughness));
  const Float spread = mulAdd(square(cosHalf), alpha2 - 1.0f, splat(1.0f));
  const auto masking = [&](Float cosine)
                           MESHKILN_INLINE { return hn::Sqrt(mulAdd(square(cosine), 1.0f - alpha2, alpha2)); };
  return alpha2 * (0.5f * kInversePi) /
         (square(spread) * mulAdd(cosLight, masking(cosView), cosView * masking(cosLight)) + 1e-20f);
}

/// Estevez and Kulla's "Charlie" distribution times Ashikhmin's visibility.
HWY_INLINE Float sheenLobe(Float roughness, Float cosLight, Float cosView, Float cosHalf) {
  const Float power = 1.0f / square(atLeast(roughness, 0.07f));
  const Float distribution = (power + 2.0f) * exp2(log2(atLeast(1.0f - square(cosHalf), 1e-8f)) * power * 0.5f);
  return distribution * (kInversePi / 8) / (cosLight + cosView - cosLight * cosView + 1e-4f);
}

HWY_INLINE Vec3 schlick(const Vec3& normalReflectance, Float grazingReflectance, Float cosine) {
  return mix(normalReflectance, gray(grazingReflectance), fifthPower(1.0f - cosine));
}

/// A lobe integrated over the hemisphere, as a polynomial in the view's cosine (rows) and the roughness (columns).
/// The coefficients come from scripts/fit_curves.py.
struct AlbedoFit {
  float coefficients[6][5];

  HWY_INLINE Float operator()(Float cosView, Float roughness) const {
    Float sum = polynomial(roughness, coefficients[5]);
    HWY_UNROLL(5)
    for (int row = 4; row >= 0; --row) sum = mulAdd(sum, cosView, polynomial(roughness, coefficients[row]));
    return sum;
  }
};

/// An AlbedoFit for one roughness.
struct AlbedoCurve {
  float coefficients[6] = {};

  AlbedoCurve(const AlbedoFit& fit, float roughness) {
    for (int row = 0; row < 6; ++row)
      for (int column = 4; column >= 0; --column)
        coefficients[row] = coefficients[row] * roughness + fit.coefficients[row][column];
  }
  HWY_INLINE Float operator()(Float cosView) const { return polynomial(cosView, coefficients); }
};

/// Of a white GGX lobe.
inline constexpr AlbedoFit kGgxAlbedo{{{1.0262976f, -1.0303811f, 2.2228312f, -0.65907478f, -0.64878115f},
                                       {0.057829144f, 5.0155152f, -22.504442f, 19.949042f, -4.5533739f},
                                       {-1.0014883f, 2.6035489f, 15.724735f, -15.447011f, 2.0961584f},
                                       {2.4631461f, -30.330289f, 83.505064f, -114.54667f, 54.157051f},
                                       {-2.2777038f, 37.346456f, -128.67149f, 178.09387f, -81.583635f},
                                       {0.73692428f, -13.863944f, 51.814737f, -72.638718f, 33.245522f}}};

/// The part of that which Schlick's Fresnel reflects even from a black surface.
inline constexpr AlbedoFit kGgxGrazing{{{1.0516531f, -1.5841375f, -4.3135687f, 10.6451f, -5.7951308f},
                                        {-5.5833446f, 28.869275f, -49.323093f, 27.491106f, -1.4865905f},
                                        {11.976871f, -138.24952f, 409.24171f, -454.16944f, 172.04076f},
                                        {-12.804086f, 276.10826f, -977.36303f, 1225.0093f, -514.01555f},
                                        {6.7049562f, -247.23131f, 957.07204f, -1269.1089f, 556.42363f},
                                        {-1.3448278f, 82.114312f, -335.4624f, 460.40114f, -207.31786f}}};

inline constexpr AlbedoFit kSheenAlbedo{{{1.6589068f, -1.4143001f, 7.266161f, -21.025488f, 14.441303f},
                                         {-15.007761f, 62.993428f, -174.25731f, 256.49234f, -133.60496f},
                                         {47.254108f, -373.31602f, 1237.8557f, -1698.3534f, 796.20644f},
                                         {-65.839839f, 816.94322f, -3024.1771f, 4163.2198f, -1905.8936f},
                                         {40.683043f, -763.28862f, 3011.0241f, -4151.9061f, 1875.389f},
                                         {-8.7236723f, 258.08409f, -1057.7092f, 1451.525f, -646.35316f}}};

HWY_INLINE Float ggxAlbedo(Float cosView, Float roughness) { return clamp(kGgxAlbedo(cosView, roughness), 0.2f, 1); }

/// The share of light from all around that a GGX lobe reflects, with multiple scattering (Fdez-Aguera 2019).
class AmbientReflectance {
 public:
  HWY_INLINE AmbientReflectance(Float albedo, Float grazing, Float cosView, Float roughness)
      : albedo_(atMost(albedo, 1)),
        grazing_(atLeast(grazing, 0)),
        gloss_(1.0f - roughness),
        edge_(fifthPower(1.0f - cosView)) {}

  HWY_INLINE Float operator()(Float normalReflectance, Float weight) const {
    const Float fresnel = mulAdd(atLeast(gloss_ - normalReflectance, 0), edge_, normalReflectance);
    const Float once = mulAdd(fresnel, albedo_ - grazing_, grazing_) * weight;
    const Float meanFresnel = mulAdd(normalReflectance, 20.0f / 21, 1.0f / 21) * weight;
    return once / hn::NegMulAdd(meanFresnel, 1.0f - albedo_, splat(1.0f));
  }

  HWY_INLINE Vec3 operator()(const Vec3& normalReflectance, Float weight) const {
    return {(*this)(normalReflectance.x, weight), (*this)(normalReflectance.y, weight),
            (*this)(normalReflectance.z, weight)};
  }

 private:
  Float albedo_, grazing_, gloss_, edge_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
