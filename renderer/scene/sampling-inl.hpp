// Filtered lookups in textures and environment maps.
#if defined(MESHKILN_SCENE_SAMPLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_SCENE_SAMPLING_INL
#undef MESHKILN_SCENE_SAMPLING_INL
#else
#define MESHKILN_SCENE_SAMPLING_INL
#endif

#include "meshkiln/renderer/environment.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

struct TexCoords {
  Float u, v;
  Float uPerX, vPerX, uPerY, vPerY;  ///< For a step of one pixel.
};

HWY_INLINE Int lookUpLevel(const std::array<int32_t, MipChain::kMaxLevels>& table, Int level) {
  if constexpr (kLanes == 16) {
    return hn::TableLookupLanes(load(table.data()), hn::IndicesFromVec(kInts, level));
  } else if constexpr (kLanes == 8) {
    const auto lanes = hn::IndicesFromVec(kInts, level & splat(7));
    return hn::IfThenElse(level < splat(8), hn::TableLookupLanes(load(table.data()), lanes),
                          hn::TableLookupLanes(load(table.data() + 8), lanes));
  } else {
    return hn::GatherIndex(kInts, table.data(), level);
  }
}

/// The level of a chain that each lane reads.
struct LevelShape {
  Int width, height, origin;

  HWY_INLINE LevelShape(const MipChain& chain, int level)
      : width(splat(chain.widths[level])), height(splat(chain.heights[level])), origin(splat(chain.origins[level])) {}
  HWY_INLINE LevelShape(const MipChain& chain, Int level)
      : width(lookUpLevel(chain.widths, level)),
        height(lookUpLevel(chain.heights, level)),
        origin(lookUpLevel(chain.origins, level)) {}
};

/// The texels of a trilinear lookup and their weights. Finding them and fetching them are separate steps, so that maps
/// of one size can share the first.
struct Footprint {
  struct Level {
    alignas(64) uint32_t upper[kLanes], lower[kLanes];  ///< Where each pair of texels starts.
    Float weights[4];

    /// (u, v) lies from 0 to 1. Lanes in `nearest` put all their weight on one texel.
    HWY_INLINE void locate(const LevelShape& shape, Float u, Float v, Float weight, FloatMask nearest) {
      const Int stride = shape.width + splat(2);
      const Float x = u * toFloat(shape.width) - 0.5f, y = v * toFloat(shape.height) - 0.5f;
      const Float left = hn::Floor(x), top = hn::Floor(y);
      Float right = x - left, bottom = y - top;
      if (!hn::AllFalse(kFloats, nearest)) {
        right = hn::IfThenElse(nearest, hn::Floor(right + 0.5f), right);
        bottom = hn::IfThenElse(nearest, hn::Floor(bottom + 0.5f), bottom);
      }
      const Int index = shape.origin + roundToInt(top) * stride + roundToInt(left);
      store(index, upper);
      store(index + stride, lower);
      const Float lowerWeight = weight * bottom, upperWeight = weight - lowerWeight;
      weights[0] = upperWeight - upperWeight * right;
      weights[1] = upperWeight * right;
      weights[2] = lowerWeight - lowerWeight * right;
      weights[3] = lowerWeight * right;
    }
  };

  Level levels[2];
  int levelCount;

  /// `lod` must lie within the chain.
  HWY_INLINE void locate(const MipChain& chain, Float lod, Float u, Float v, FloatMask nearest) {
    const Float finer = hn::Floor(lod), blend = lod - finer;
    const Int level = roundToInt(finer);
    const int first = hn::GetLane(level), last = chain.levelCount - 1;
    const bool alike = hn::AllTrue(kInts, level == splat(first));
    levels[0].locate(alike ? LevelShape(chain, first) : LevelShape(chain, level), u, v, 1.0f - blend, nearest);
    // A weight of zero adds nothing, so skipping the second level changes no lane.
    levelCount = hn::AllTrue(kFloats, blend == splat(0.0f)) ? 1 : 2;
    if (levelCount == 2)
      levels[1].locate(alike ? LevelShape(chain, std::min(first + 1, last))
                             : LevelShape(chain, hn::Min(level + splat(1), splat(last))),
                       u, v, blend, nearest);
  }

  /// Neighbouring lanes mostly share their cache lines.
  HWY_INLINE void prefetch(const MipChain& chain) const {
    for (const Level& level : std::span(levels, levelCount)) {
      HWY_UNROLL(6)
      for (int lane = 0; lane < kLanes; lane += 3) {
        __builtin_prefetch(&chain.texels[level.upper[lane]]);
        __builtin_prefetch(&chain.texels[level.lower[lane]]);
      }
    }
  }

  /// Calls add(texels, weight) for each.
  template <class Add>
  HWY_INLINE void fetch(const MipChain& chain, const Add& add) const {
    for (const Level& level : std::span(levels, levelCount)) {
      const IntPair upper = gatherPairs(chain.texels.data(), level.upper),
                    lower = gatherPairs(chain.texels.data(), level.lower);
      add(upper.first, level.weights[0]);
      add(upper.second, level.weights[1]);
      add(lower.first, level.weights[2]);
      add(lower.second, level.weights[3]);
    }
  }
};

/// Both steps, for a chain with no sampler.
template <class Add>
HWY_INLINE void filterChain(const MipChain& chain, Float lod, Float u, Float v, const Add& add) {
  Footprint footprint;
  footprint.locate(chain, lod, u, v, hn::FirstN(kFloats, 0));
  footprint.fetch(chain, add);
}

HWY_INLINE Float wrapCoordinate(Float value, g3::Wrap wrap) {
  if (wrap == g3::Wrap::Repeat) value = value - hn::Floor(value);
  if (wrap == g3::Wrap::Mirror) value = 1.0f - hn::Abs(1.0f - (value - hn::Floor(value * 0.5f) * 2.0f));
  return confine(value, 1);
}

enum class Channels { Color, ColorAlpha, Data, Alpha };

/// A weighted sum of Rgba8 texels. Channels stay where they lie in the word, which saves a shift for each.
/// sRGB values are summed as squares: that is close to linear light between texels, and exact on them.
template <Channels kChannels>
struct TexelSum {
  static constexpr bool kSrgb = kChannels == Channels::Color || kChannels == Channels::ColorAlpha;

  Vec4 sum;

  HWY_INLINE TexelSum() : sum{gray(0), splat(0.0f)} {}
  HWY_INLINE explicit TexelSum(const Vec4& soFar) : sum(soFar) {}

  HWY_INLINE void add(Int texels, Float weight) {
    if constexpr (kChannels != Channels::Alpha) {
      const Vec3 value{toFloat(texels & splat(0xFF)), toFloat(texels & splat(0xFF00)),
                       toFloat(texels & splat(0xFF0000))};
      sum.xyz = mulAdd(value, kSrgb ? value * weight : gray(weight), sum.xyz);
    }
    if constexpr (kChannels == Channels::ColorAlpha || kChannels == Channels::Alpha)
      sum.w = sum.w + toFloat(shiftRightUnsigned<24>(texels)) * weight;
  }

  /// Linear, from 0 to 1.
  HWY_INLINE Vec4 mean(float totalWeight) const {
    const Vec3 scale = splat(g3::vec3f{1, 0x1p-8f, 0x1p-16f} / 255);
    const Vec3 value = sum.xyz * (1 / totalWeight);
    const Float alpha = kChannels == Channels::Color ? splat(1.0f) : sum.w * (1 / (255 * totalWeight));
    if constexpr (kSrgb)
      return {linearFromSrgb(Vec3{hn::Sqrt(value.x), hn::Sqrt(value.y), hn::Sqrt(value.z)} * scale), alpha};
    return {value * scale, alpha};
  }
};

HWY_INLINE TexCoords transformCoords(const TexCoords& uv, const float (&t)[6]) {
  return {uv.u * t[0] + uv.v * t[1] + t[2],  uv.u * t[3] + uv.v * t[4] + t[5],  uv.uPerX * t[0] + uv.vPerX * t[1],
          uv.uPerX * t[3] + uv.vPerX * t[4], uv.uPerY * t[0] + uv.vPerY * t[1], uv.uPerY * t[3] + uv.vPerY * t[4]};
}

/// Finds tap number `tap` of `taps`, which spread along the longer axis of each pixel's footprint.
MESHKILN_OUT_OF_LINE void locateTexels(const MipChain& chain, const g3::Sampling& sampling,
                                       std::span<const TexCoords> coords, int tap, int taps, Footprint* footprints) {
  const float(&t)[6] = sampling.uvTransform;
  const bool moved = t[0] != 1 || t[1] != 0 || t[2] != 0 || t[3] != 0 || t[4] != 1 || t[5] != 0;
  const bool trilinear = sampling.magnify == g3::Filter::Linear && sampling.minify == g3::Filter::Linear &&
                         sampling.mip == g3::MipFilter::Linear;
  const auto width = static_cast<float>(chain.widths[0]), height = static_cast<float>(chain.heights[0]);
  const auto lastLevel = static_cast<float>(chain.levelCount - 1);
  for (TexCoords uv : coords) {
    if (moved) uv = transformCoords(uv, t);
    // Lengths of the footprint, in texels and squared.
    const Float alongX = square(uv.uPerX * width) + square(uv.vPerX * height);
    const Float alongY = square(uv.uPerY * width) + square(uv.vPerY * height);
    const Float longer = hn::Max(alongX, alongY);
    // One lookup may be a little narrower than a slanted footprint: its blur is wider than a pixel anyway.
    Float filtered = hn::Max(hn::Min(alongX, alongY), longer * 0.5f);
    if (taps > 1) {
      filtered = hn::Max(hn::Min(alongX, alongY), longer * (1 / static_cast<float>(taps * taps)));
      const Float offset = atLeast(1.0f - hn::Sqrt(atLeast(filtered, 1) / atLeast(longer, 1)), 0) *
                           (float(tap) / float(taps - 1) - 0.5f);
      uv.u = uv.u + hn::IfThenElse(alongX > alongY, uv.uPerX, uv.uPerY) * offset;
      uv.v = uv.v + hn::IfThenElse(alongX > alongY, uv.vPerX, uv.vPerY) * offset;
    }
    // A float's bits are a piecewise linear logarithm, which is near enough to choose levels by.
    Float lod = clamp(toFloat(bitsOf(filtered)) * 0x1p-24f - 63.5f, 0, lastLevel);
    FloatMask nearest = hn::FirstN(kFloats, 0);
    if (!trilinear) {
      if (sampling.magnify == g3::Filter::Nearest) nearest = filtered <= splat(1.0f);
      if (sampling.minify == g3::Filter::Nearest) nearest = hn::Or(nearest, filtered > splat(1.0f));
      if (sampling.mip != g3::MipFilter::Linear)
        lod = sampling.mip == g3::MipFilter::Nearest ? hn::Round(lod) : splat(0.0f);
    }
    (footprints++)
        ->locate(chain, lod, wrapCoordinate(uv.u, sampling.wrapU), wrapCoordinate(uv.v, sampling.wrapV), nearest);
  }
}

/// A chain no larger than this mostly stays in a core's cache.
inline constexpr size_t kCachedTexels = size_t{1} << 19;

/// Adds one tap to `values`. After the last, they are the filtered texels.
template <Channels kChannels>
MESHKILN_OUT_OF_LINE void filterTexels(const MipChain& chain, std::span<const Footprint> footprints, int tap, int taps,
                                       Vec4* values) {
  if (chain.texels.size() > kCachedTexels)
    for (const Footprint& footprint : footprints) footprint.prefetch(chain);
  for (size_t i = 0; i < footprints.size(); ++i) {
    TexelSum<kChannels> sum;
    if (tap > 0) sum.sum = values[i];
    footprints[i].fetch(chain, [&](Int texels, Float weight) MESHKILN_INLINE { sum.add(texels, weight); });
    values[i] = sum.sum;
  }
  if (tap < taps - 1) return;
  for (Vec4& value : std::span(values, footprints.size()))
    value = TexelSum<kChannels>(value).mean(static_cast<float>(taps));
}

/// Both steps, for one vector.
template <Channels kChannels>
HWY_INLINE Vec4 sampleTexture(const Texture& texture, const g3::Sampling& sampling, const TexCoords& uv, int taps) {
  Footprint footprint;
  Vec4 value;
  for (int tap = 0; tap < taps; ++tap) {
    locateTexels(texture.levels, sampling, {&uv, 1}, tap, taps, &footprint);
    filterTexels<kChannels>(texture.levels, {&footprint, 1}, tap, taps, &value);
  }
  return value;
}

/// Where a direction lies in an octahedral map, from 0 to 1 in x and y. z is its distance to the octahedron, over its
/// length.
HWY_INLINE Vec3 octahedralPlace(const Vec3& direction) {
  const Float toOctahedron = 0.5f / (hn::Abs(direction.x) + hn::Abs(direction.y) + hn::Abs(direction.z) + 1e-30f);
  const Float x = direction.x * toOctahedron, z = direction.z * toOctahedron;
  const FloatMask below = direction.y < splat(0.0f);
  return {hn::IfThenElse(below, hn::CopySign(0.5f - hn::Abs(z), x), x) + 0.5f,
          hn::IfThenElse(below, hn::CopySign(0.5f - hn::Abs(x), z), z) + 0.5f, toOctahedron * 2.0f};
}

/// Where a direction lies in an equirectangular map, from 0 to 1 in x and y.
HWY_INLINE Vec3 panoramaPlace(const Vec3& direction) {
  const Float aside = hn::Sqrt(mulAdd(direction.x, direction.x, square(direction.z)));
  return {turnsOf(direction.z, direction.x) + 0.5f, turnsOf(aside, direction.y) * 2.0f, splat(0.0f)};
}

/// A trilinear lookup in a map of shared-exponent texels.
MESHKILN_OUT_OF_LINE void sampleSky(const MipChain& chain, float scale, const Vec3& place, Float lod, Vec3& result) {
  const Float u = place.x, v = place.y;
  Vec3 sum = gray(0);
  filterChain(chain, confine(lod, static_cast<float>(chain.levelCount - 1)), confine(u, 1), confine(v, 1),
              [&](Int texels, Float weight) MESHKILN_INLINE {
                const Float power =
                    fromBits(hn::ShiftLeft<23>(shiftRightUnsigned<27>(texels) + splat(127 - kSkyExponentBias)));
                const Vec3 mantissas{toFloat(texels & splat(0x1FF)), toFloat(texels & splat(0x1FF << 9)),
                                     toFloat(texels & splat(0x1FF << 18))};
                sum = mulAdd(mantissas, power * weight, sum);
              });
  result = sum * splat(g3::vec3f{1, 0x1p-9f, 0x1p-18f} * scale);
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
