// How much of a light reaches a point.
#if defined(MESHKILN_LIGHT_SHADOW_INL) == defined(HWY_TARGET_TOGGLE)
#include <algorithm>

#ifdef MESHKILN_LIGHT_SHADOW_INL
#undef MESHKILN_LIGHT_SHADOW_INL
#else
#define MESHKILN_LIGHT_SHADOW_INL
#endif

#include "renderer/light/uniforms.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Chebyshev's bound on the share of the filtered depths that are at least `value`.
HWY_INLINE Float shareBeyond(Float value, Float mean, Float meanSquare, float warp) {
  constexpr float kDepthNoise = 0.0015f;  // Of the map's range. Closer than this, a surface does not shadow itself.
  const Float variance = hn::Max(hn::NegMulAdd(mean, mean, meanSquare), square(value * (warp * kDepthNoise)));
  const Float behind = atLeast(value - mean, 0);
  return variance / mulAdd(behind, behind, variance);
}

/// Call its three steps in order.
class ShadowLookup {
 public:
  HWY_INLINE void locate(const ShadowMap& map, const Vec3& position, const Vec3& normal) {
    // Stepping off the surface by about the blur's radius leaves no acne on slopes.
    const Vec3 point = transformPoint(map.mapFromView, mulAdd(normal, splat(1.5f * map.texelSize), position));
    locateTexel(map, point, splat(0.0f));
  }

  /// `point` is in the texels of a face that starts at row `firstRow`, with its depth in z.
  HWY_INLINE void locateTexel(const ShadowMap& map, const Vec3& point, Float firstRow) {
    const auto last = static_cast<float>(map.side - 2);
    const Float x = confine(point.x - 0.5f, last), y = confine(point.y - 0.5f, last) + firstRow;
    const Float left = hn::Floor(x), top = hn::Floor(y);
    column_ = roundToInt(left);
    row_ = roundToInt(top);
    store(row_ * splat(map.side) + column_, texels_);
    right_ = x - left;
    bottom_ = y - top;
    depth_ = point.z;
  }

  HWY_INLINE void fetch(const ShadowMap& map) {
    if (kLanes == 16 && fetchNearby(map)) return;
    blendCorners([&](int right, int down) MESHKILN_INLINE {
      const g3::vec4f* moments = map.moments.data() + down * map.side + right;
      return loadFours([&](int lane) MESHKILN_INLINE { return &moments[texels_[lane]].x; });
    });
  }

  /// From 0 in full shadow to 1.
  HWY_INLINE Float light() const {
    const Float near = exp2(clamp(depth_, 0.02f, 1) * ShadowMap::kNearWarp), far = 1.0f / square(square(near));
    const Float bound = hn::Min(shareBeyond(far, moments_.xyz.x, moments_.xyz.y, ShadowMap::kFarWarp),
                                shareBeyond(hn::Neg(near), hn::Neg(moments_.xyz.z), moments_.w, ShadowMap::kNearWarp));
    constexpr float kLeak = 0.1f;  // The bound is loose behind several occluders.
    return saturate((bound - kLeak) * (1 / (1 - kLeak)));
  }

 private:
  template <class Corner>
  HWY_INLINE void blendCorners(const Corner& corner) {
    // Weighted sums, since the difference that a lerp takes would lose the far smaller of two warped depths.
    const auto blend = [](const Vec4& a, const Vec4& b, Float t) MESHKILN_INLINE {
      return Vec4{mulAdd(b.xyz, t, a.xyz * (1.0f - t)), mulAdd(b.w, t, a.w * (1.0f - t))};
    };
    moments_ = blend(blend(corner(0, 0), corner(1, 0), right_), blend(corner(0, 1), corner(1, 1), right_), bottom_);
  }

  /// A texel covers many pixels, so sixteen lanes mostly read within 4x4 texels, which four vectors hold.
  HWY_INLINE bool fetchNearby(const ShadowMap& map) {
    const Int left = hn::MinOfLanes(kInts, column_), top = hn::MinOfLanes(kInts, row_);
    const int x = hn::GetLane(left), y = hn::GetLane(top);
    if (std::max(x, y % map.side) > map.side - 4 || !hn::AllTrue(kInts, hn::Max(column_ - left, row_ - top) < splat(3)))
      return false;
    const auto row = [&](int down) MESHKILN_INLINE { return load(&map.moments[(y + down) * map.side + x].x); };
    const Vec4 window = transposeBlocks(row(0), row(1), row(2), row(3));  // Column by column.
    const Int first = hn::ShiftLeft<2>(column_ - left) + (row_ - top);
    blendCorners([&](int right, int down) MESHKILN_INLINE {
      const auto lanes = hn::IndicesFromVec(kFloats, first + splat(4 * right + down));
      const auto pick = [&](Float moment) MESHKILN_INLINE { return hn::TableLookupLanes(moment, lanes); };
      return Vec4{{pick(window.xyz.x), pick(window.xyz.y), pick(window.xyz.z)}, pick(window.w)};
    });
    return true;
  }

  alignas(64) uint32_t texels_[kLanes];
  Int column_, row_;
  Float right_, bottom_, depth_;
  Vec4 moments_;
};

HWY_INLINE Float lightThrough(const ShadowMap& map, const Vec3& position, const Vec3& normal) {
  ShadowLookup lookup;
  lookup.locate(map, position, normal);
  lookup.fetch(map);
  return lookup.light();
}

/// `normal` is on the lamp's side of the surface.
MESHKILN_OUT_OF_LINE void lampLightThrough(const LampShadow& shadow, const Vec3& position, const Vec3& normal,
                                           Float& result) {
  const ShadowMap& map = shadow.map;
  ShadowLookup lookup;
  if (shadow.faces == 0) {
    lookup.locate(map, position, normal);
  } else {
    Vec3 point = transformPoint(map.mapFromView, position);
    point = mulAdd(transformDirection(map.mapFromView, normal),
                   hn::Sqrt(dot(point, point)) * (2 / shadow.texelsPerSlope), point);
    Float face = splat(0.0f);
    if (shadow.faces == 6) {
      // Face 2i looks along minus axis i and face 2i + 1 along it. Up is axis i + 2.
      const Vec3 size{hn::Abs(point.x), hn::Abs(point.y), hn::Abs(point.z)};
      const FloatMask alongX = size.x >= hn::Max(size.y, size.z), alongY = size.y >= size.z;
      point = select(alongX, {point.y, point.z, point.x}, select(alongY, {point.z, point.x, point.y}, point));
      const FloatMask forwards = point.z > splat(0.0f);
      face = hn::IfThenZeroElse(alongX, hn::IfThenElse(alongY, splat(2.0f), splat(4.0f))) +
             hn::IfThenElseZero(forwards, splat(1.0f));
      point = select(forwards, {hn::Neg(point.x), point.y, hn::Neg(point.z)}, point);
    }
    const Float toTexels = -shadow.texelsPerSlope / atMost(point.z, -1e-20f),
                half = splat(static_cast<float>(map.side) / 2);
    lookup.locateTexel(map,
                       {mulAdd(point.x, toTexels, half), hn::NegMulAdd(point.y, toTexels, half),
                        (point.z + shadow.farthest) * (1 / (shadow.farthest - shadow.nearest))},
                       face * static_cast<float>(map.side));
  }
  lookup.fetch(map);
  result = lookup.light();
}

/// The ground's shadow fades out towards its rim and the frame's edges, so that it is never cut off. `radiusSquared` is
/// 1 at the rim, and `frameDistance` is a share of the frame's shorter side.
HWY_INLINE Float groundFade(Float radiusSquared, Float frameDistance) {
  return smoothstep(frameDistance * 16.0f) * smoothstep((1.0f - radiusSquared) * 2.0f);
}

/// The open share of the sky above a surface, weighted by the cosine.
MESHKILN_OUT_OF_LINE void ambientOpenness(std::span<const ShadowMap> maps, const Vec3& position, const Vec3& normal,
                                          Float& result) {
  Float open = splat(0.0f), total = splat(1e-6f);
  for (const ShadowMap& map : maps) {
    const Float weight = atLeast(dot(normal, splat(map.towardsLight)), 0);
    if (hn::AllTrue(kFloats, weight == splat(0.0f))) continue;
    open = mulAdd(weight, lightThrough(map, position, normal), open);
    total = total + weight;
  }
  result = open / total;
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
