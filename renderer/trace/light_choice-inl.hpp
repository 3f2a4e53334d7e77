// Picks the directions in which a surface looks for light: one towards the sky, and one towards a lamp.
#if defined(MESHKILN_TRACE_LIGHT_CHOICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_TRACE_LIGHT_CHOICE_INL
#undef MESHKILN_TRACE_LIGHT_CHOICE_INL
#else
#define MESHKILN_TRACE_LIGHT_CHOICE_INL
#endif

#include "renderer/light/lamps-inl.hpp"
#include "renderer/light/surroundings-inl.hpp"
#include "renderer/trace/paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Veach's power heuristic. The sky's probability counts for more than its table says, as the best of several is taken.
HWY_INLINE Float skyShare(Float skyProbability, Float lobeProbability) {
  constexpr float kSkyAdvantage = 1.5f;
  const Float ratio = atMost(lobeProbability / mulAdd(skyProbability, kSkyAdvantage, 1e-20f), 1e12f);
  return 1.0f / mulAdd(ratio, ratio, splat(1.0f));
}

HWY_INLINE Float skyProbabilityOf(const TraceScene& scene, const Vec3& direction) {
  const Vec3 inSky = transformDirection(scene.frame.skyFromView, direction);
  const Vec3 place = octahedralPlace(inSky);
  const auto cell = [](Float share) MESHKILN_INLINE {
    return roundToInt(hn::Floor(confine(share * float{SkySampler::kSide}, SkySampler::kSide - 1)));
  };
  return hn::GatherIndex(kFloats, scene.sky.densities.data(),
                         cell(place.y) * splat(SkySampler::kSide) + cell(place.x)) *
         square(place.z) * place.z;
}

struct LightChoice {
  Vec3 direction;
  Vec3 weight;        ///< The radiance or irradiance, over the probability of the choice.
  Float probability;  ///< For the sky: that of its table, for a steradian.
  Float distance;
};

/// Takes one of a few of the table's directions, in proportion to the light that each gives a surface (Talbot 2005).
/// `floor` is the least weight of a direction: 0 if nothing shows from behind. Both numbers are from 0 to 1.
MESHKILN_OUT_OF_LINE void chooseSkyLight(const TraceScene& scene, const Vec3& normal, float floor, const Float& place,
                                         const Float& pick, LightChoice& choice) {
  constexpr int kCandidates = 2, kStretch = SkySampler::kSamples / kCandidates;
  int32_t first[kLanes];
  store(roundToInt(hn::Floor(confine(place * float{kStretch}, kStretch - 1))), first);
  const Vec3 normalInSky = transformDirection(scene.frame.skyFromView, normal);
  Vec4 directions[kCandidates], weights[kCandidates];
  Float total = splat(0.0f);
  for (int i = 0; i < kCandidates; ++i) {
    const SkySampler::Sample* samples = &scene.sky.samples[i * kStretch];
    directions[i] = loadFours([&](int lane) MESHKILN_INLINE { return &samples[first[lane]].direction.x; });
    weights[i] = loadFours([&](int lane) MESHKILN_INLINE { return &samples[first[lane]].weight.x; });
    const Float cosine = dot(directions[i].xyz, normalInSky);
    const Float facing = atLeast(hn::IfThenElseZero(cosine > splat(0.0f), cosine + 0.1f), floor);
    weights[i].w = weights[i].w * facing * skyShare(directions[i].w, hn::Abs(cosine) * (1 / g3::kPi));
    total = total + weights[i].w;
  }
  Vec4 direction = directions[0], weight = weights[0];
  Float passed = splat(0.0f);
  for (int i = 1; i < kCandidates; ++i) {
    passed = passed + weights[i - 1].w;
    const FloatMask later = pick * total >= passed;
    direction = {select(later, directions[i].xyz, direction.xyz), hn::IfThenElse(later, directions[i].w, direction.w)};
    weight = {select(later, weights[i].xyz, weight.xyz), hn::IfThenElse(later, weights[i].w, weight.w)};
  }
  choice = {transformDirection(scene.frame.viewFromSky, direction.xyz),
            weight.xyz * hn::IfThenElseZero(weight.w > splat(0.0f), total / (weight.w * float{kCandidates})),
            direction.w, splat(Box::kHuge)};
}

/// Takes one of the frame's lamps, in proportion to its light.
MESHKILN_OUT_OF_LINE void chooseLamp(const FrameUniforms& frame, const Vec3& position, const Vec3& normal, float floor,
                                     const Float& pick, LightChoice& choice) {
  const auto worth = [&](const ViewLight& light, const IncomingLight& incoming) MESHKILN_INLINE {
    return incoming.falloff * atLeast(dot(normal, incoming.direction), floor) *
           (light.intensity.x + light.intensity.y + light.intensity.z);
  };
  Float total = splat(0.0f), passed = splat(0.0f);
  forEachLightNear(frame, {&position, 1}, [&](const ViewLight& light) MESHKILN_INLINE {
    total = total + worth(light, lightAt(light, position));
  });
  choice = {normal, gray(0), splat(0.0f), splat(0.0f)};
  forEachLightNear(frame, {&position, 1}, [&](const ViewLight& light) MESHKILN_INLINE {
    const IncomingLight incoming = lightAt(light, position);
    const Float share = worth(light, incoming);
    const FloatMask taken = hn::And(share > splat(0.0f), pick * total >= passed);
    choice.direction = select(taken, incoming.direction, choice.direction);
    choice.weight = select(taken, splat(light.intensity) * (incoming.falloff * total / share), choice.weight);
    choice.distance = hn::IfThenElse(taken, incoming.distance, choice.distance);
    passed = passed + share;
  });
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
