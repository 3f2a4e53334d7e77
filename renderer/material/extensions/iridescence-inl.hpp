// KHR_materials_iridescence: interference in a thin film, by Belcour and Barla (2017), to the second order.
#if defined(MESHKILN_MATERIAL_EXTENSIONS_IRIDESCENCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSIONS_IRIDESCENCE_INL
#undef MESHKILN_MATERIAL_EXTENSIONS_IRIDESCENCE_INL
#else
#define MESHKILN_MATERIAL_EXTENSIONS_IRIDESCENCE_INL
#endif

#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::iridescence {

/// The colour of a spectrum that is a cosine of the wave number: what two beams add to the mean, for some nanometres
/// between their paths. The CIE curves are fitted by Gaussians, whose Fourier transforms are Gaussians too.
MESHKILN_OUT_OF_LINE void fringeColor(const Float& nanometres, Vec3& color) {
  const auto peak = [&](float weight, float wavesPerNanometre, float spread) MESHKILN_INLINE {
    return cosineOfTurns(nanometres * wavesPerNanometre) * exp2(square(nanometres) * -spread) * weight;
  };
  const Float x = peak(0.8466f, 1.6810e-3f, 2.465e-7f) + peak(0.1539f, 2.2399e-3f, 2.579e-7f);
  const Float y = peak(1.0002f, 1.7953e-3f, 5.299e-7f), z = peak(1.0011f, 2.2084e-3f, 3.766e-7f);
  color = mulAdd(
      splat(g3::vec3f{3.24045f, -0.96927f, 0.05564f}), x,
      mulAdd(splat(g3::vec3f{-1.53714f, 1.87601f, -0.20403f}), y, splat(g3::vec3f{-0.49853f, 0.04156f, 1.05723f}) * z));
}

struct Film {
  Float ior, cosInside;
  Float outerReflectance;
  Vec3 first, second;  ///< Fringes between beams that are one and two round trips apart.

  /// For one channel of what lies under the film.
  HWY_INLINE Float reflectance(Float base, Float firstFringe, Float secondFringe) const {
    const Float amplitude = hn::Sqrt(clamp(base, 0, 0.9999f)), baseIor = (amplitude + 1.0f) / (1.0f - amplitude);
    const Float inner = mix(square((baseIor - ior) / (baseIor + ior)), splat(1.0f), fifthPower(1.0f - cosInside));
    const Float passed = 1.0f - outerReflectance, roundTrip = clamp(outerReflectance * inner, 1e-5f, 0.9999f);
    const Float fromWithin = square(passed) * inner / (1.0f - roundTrip);
    // A reflection off a denser base turns the wave over.
    const Float step = hn::CopySign(hn::Sqrt(roundTrip), ior - baseIor);
    return saturate(mulAdd((fromWithin - passed) * step * 2.0f, mulAdd(step, secondFringe, firstFringe),
                           outerReflectance + fromWithin));
  }

  HWY_NOINLINE void reflectOff(const Vec3& base, Vec3& result) const {
    result = {reflectance(base.x, first.x, second.x), reflectance(base.y, first.y, second.y),
              reflectance(base.z, first.z, second.z)};
  }
};

struct Layer : Extension {
  static bool applies(const Material& material) { return material.appearance.iridescence > 0; }

  Float share;
  Vec3 onDielectric, onMetal;

  HWY_INLINE void read(const LayerReader& reader, const SurfacePoint& point, Dielectric& dielectric) {
    const g3::Appearance& surface = reader.uniforms.surface;
    const Float nanometres = mulAdd(reader.green(g3::MapRole::FilmThickness, 1),
                                    surface.thickestFilm - surface.thinnestFilm, surface.thinnestFilm);
    share = hn::IfThenElseZero(nanometres > splat(0.0f),
                               saturate(reader.red(g3::MapRole::Iridescence, surface.iridescence)));
    const float ior = std::max(surface.iridescenceIor, 1.0f);
    Film film;
    film.ior = splat(ior);
    film.cosInside = hn::Sqrt(1.0f - (1.0f - square(point.cosView)) * (1 / (ior * ior)));
    film.outerReflectance = mix(splat(normalReflectanceOf(ior)), splat(1.0f), fifthPower(1.0f - point.cosView));
    const Float detour = nanometres * film.cosInside * (2 * ior);
    fringeColor(detour, film.first);
    fringeColor(detour * 2.0f, film.second);
    film.reflectOff(dielectric.normalReflectance, onDielectric);
    film.reflectOff(point.baseColor, onMetal);
  }

  HWY_INLINE void tint(Terms& terms) const {
    terms.dielectricFresnel = mix(terms.dielectricFresnel, onDielectric, share);
    terms.metalFresnel = mix(terms.metalFresnel, onMetal, share);
  }

  HWY_INLINE void ambient(const AmbientLight&, const SurfacePoint&, Terms& terms) const { tint(terms); }
  HWY_INLINE void direct(const DirectLight&, const SurfacePoint&, Terms& terms) const { tint(terms); }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::iridescence
HWY_AFTER_NAMESPACE();

#endif
