// The model's own point, spot and directional lights.
#if defined(MESHKILN_LIGHT_LAMPS_INL) == defined(HWY_TARGET_TOGGLE)
#include <bit>

#ifdef MESHKILN_LIGHT_LAMPS_INL
#undef MESHKILN_LIGHT_LAMPS_INL
#else
#define MESHKILN_LIGHT_LAMPS_INL
#endif

#include "renderer/light/uniforms.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

struct IncomingLight {
  Vec3 direction;  ///< Towards the light.
  Float falloff;   ///< Times the light's intensity, the irradiance on a surface that faces it.
  Float distance;
};

HWY_INLINE IncomingLight lightAt(const ViewLight& light, const Vec3& position) {
  if (light.type == g3::LightType::Directional) return {splat(light.backwards), splat(1.0f), splat(1e30f)};
  const Vec3 offset = splat(light.position) - position;
  const Float distance2 = dot(offset, offset) + 1e-20f, distance = hn::Sqrt(distance2), nearness = 1.0f / distance;
  const Vec3 direction = offset * nearness;
  Float falloff = atLeast(1.0f - square(distance2 * light.inverseRangeSquared), 0) * square(nearness);
  if (light.type == g3::LightType::Spot)
    falloff =
        falloff * square(saturate(mulAdd(dot(direction, splat(light.backwards)), light.coneScale, light.coneOffset)));
  return {direction, falloff, distance};
}

/// Calls visit(light), in their order, for the lights whose range reaches the box around `positions`.
template <class Visit>
HWY_INLINE void forEachLightNear(const FrameUniforms& frame, std::span<const Vec3> positions, const Visit& visit) {
  Vec3 low = gray(Box::kHuge), high = gray(-Box::kHuge);
  for (const Vec3& point : positions) {
    low = {hn::Min(low.x, point.x), hn::Min(low.y, point.y), hn::Min(low.z, point.z)};
    high = {hn::Max(high.x, point.x), hn::Max(high.y, point.y), hn::Max(high.z, point.z)};
  }
  low = {hn::MinOfLanes(kFloats, low.x), hn::MinOfLanes(kFloats, low.y), hn::MinOfLanes(kFloats, low.z)};
  high = {hn::MaxOfLanes(kFloats, high.x), hn::MaxOfLanes(kFloats, high.y), hn::MaxOfLanes(kFloats, high.z)};
  const LampSpheres& reach = frame.reach;
  for (size_t first = 0; first < frame.lights.size(); first += kLanes) {
    const Vec3 centre{load(&reach.x[first]), load(&reach.y[first]), load(&reach.z[first])};
    const Vec3 gap = atLeast(low - centre, 0) + atLeast(centre - high, 0);
    const FloatMask beyond = dot(gap, gap) > load(&reach.radiusSquared[first]);
    for (uint32_t left = laneBits(forInts(hn::Not(beyond))); left != 0; left &= left - 1)
      if (const size_t index = first + std::countr_zero(left); index < frame.lights.size()) visit(frame.lights[index]);
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
