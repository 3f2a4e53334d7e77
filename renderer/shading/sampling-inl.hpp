// Filtered lookups in textures and environment maps.

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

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

/// Calls add(texels, weight) for the four texels around (u, v), which lie from 0 to 1. Lanes in `nearest` put all
/// their weight on one.
template <class Add>
HWY_INLINE void filterLevel(const MipChain& chain, Int level, Float u, Float v, Float weight, FloatMask nearest,
                            const Add& add) {
  const Int width = lookUpLevel(chain.widths, level), stride = width + splat(2);
  const Float x = u * toFloat(width) - 0.5f, y = v * toFloat(lookUpLevel(chain.heights, level)) - 0.5f;
  const Float left = hn::Floor(x), top = hn::Floor(y);
  Float right = x - left, bottom = y - top;
  if (!hn::AllFalse(kFloats, nearest)) {
    right = hn::IfThenElse(nearest, hn::Floor(right + 0.5f), right);
    bottom = hn::IfThenElse(nearest, hn::Floor(bottom + 0.5f), bottom);
  }
  const Int index = lookUpLevel(chain.origins, level) + roundToInt(top) * stride + roundToInt(left);
  const IntPair upper = gatherPairs(chain.texels.data(), index),
                lower = gatherPairs(chain.texels.data(), index + stride);
  const Float lowerWeight = weight * bottom, upperWeight = weight - lowerWeight;
  add(upper.first, upperWeight - upperWeight * right);
  add(upper.second, upperWeight * right);
  add(lower.first, lowerWeight - lowerWeight * right);
  add(lower.second, lowerWeight * right);
}

/// filterLevel() for the two levels around `lod`, which must lie within the chain.
template <class Add>
HWY_INLINE void filterChain(const MipChain& chain, Float lod, Float u, Float v, FloatMask nearest, const Add& add) {
  const Float finer = hn::Floor(lod), blend = lod - finer;
  const Int level = roundToInt(finer);
  filterLevel(chain, level, u, v, 1.0f - blend, nearest, add);
  // A weight of zero adds nothing, so skipping the second level changes no lane.
  if (!hn::AllTrue(kFloats, blend == splat(0.0f)))
    filterLevel(chain, hn::Min(level + splat(1), splat(chain.levelCount - 1)), u, v, blend, nearest, add);
}

/// From 0 to `high`, whatever `value` holds: a lookup must stay inside its table even for a NaN.
HWY_INLINE Float confine(Float value, float high) {
  return atMost(hn::IfThenElseZero(value >= splat(0.0f), value), high);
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

/// Trilinear, with `taps` lookups spread along the longer axis of the pixel's footprint.
template <Channels kChannels>
HWY_NOINLINE void sampleTexture(const Texture& texture, const g3::Sampling& sampling, const TexCoords& given, int taps,
                                Vec4& result) {
  const float(&t)[6] = sampling.uvTransform;
  const bool moved = t[0] != 1 || t[1] != 0 || t[2] != 0 || t[3] != 0 || t[4] != 1 || t[5] != 0;
  const TexCoords uv = moved ? transformCoords(given, t) : given;
  const MipChain& chain = texture.levels;
  const auto width = static_cast<float>(chain.widths[0]), height = static_cast<float>(chain.heights[0]);

  // Lengths of the footprint, in texels and squared.
  const Float alongX = square(uv.uPerX * width) + square(uv.vPerX * height);
  const Float alongY = square(uv.uPerY * width) + square(uv.vPerY * height);
  const Float longer = hn::Max(alongX, alongY);
  Float filtered = longer;
  if (taps > 1) filtered = hn::Max(hn::Min(alongX, alongY), longer * (1 / static_cast<float>(taps * taps)));
  // A float's bits are a piecewise linear logarithm, which is near enough to choose levels by.
  Float lod = clamp(toFloat(bitsOf(filtered)) * 0x1p-24f - 63.5f, 0, static_cast<float>(chain.levelCount - 1));
  FloatMask nearest = hn::FirstN(kFloats, 0);
  if (sampling.magnify == g3::Filter::Nearest) nearest = lod == splat(0.0f);
  if (sampling.minify == g3::Filter::Nearest) nearest = hn::Or(nearest, lod > splat(0.0f));
  if (chain.levelCount == 1 && sampling.magnify != sampling.minify)
    nearest = sampling.magnify == g3::Filter::Nearest ? filtered <= splat(1.0f) : filtered > splat(1.0f);
  if (sampling.mip != g3::MipFilter::Linear)
    lod = sampling.mip == g3::MipFilter::Nearest ? hn::Round(lod) : splat(0.0f);

  Float u = uv.u, v = uv.v, stepU = splat(0.0f), stepV = splat(0.0f);
  if (taps > 1) {
    const Float spread = atLeast(1.0f - hn::Sqrt(atLeast(filtered, 1) / atLeast(longer, 1)), 0) * (1 / float(taps - 1));
    stepU = hn::IfThenElse(alongX > alongY, uv.uPerX, uv.uPerY) * spread;
    stepV = hn::IfThenElse(alongX > alongY, uv.vPerX, uv.vPerY) * spread;
    u = u - stepU * (static_cast<float>(taps - 1) / 2);
    v = v - stepV * (static_cast<float>(taps - 1) / 2);
  }
  TexelSum<kChannels> sum;
  for (int tap = 0; tap < taps; ++tap, u = u + stepU, v = v + stepV)
    filterChain(chain, lod, wrapCoordinate(u, sampling.wrapU), wrapCoordinate(v, sampling.wrapV), nearest,
                [&](Int texels, Float weight) MESHKILN_INLINE { sum.add(texels, weight); });
  result = sum.mean(static_cast<float>(taps));
}

/// A trilinear lookup in an octahedral map of shared-exponent texels. `direction` need not have unit length.
HWY_NOINLINE void sampleSky(const MipChain& chain, float scale, const Vec3& direction, Float lod, Vec3& result) {
  const Float toOctahedron = 0.5f / (hn::Abs(direction.x) + hn::Abs(direction.y) + hn::Abs(direction.z) + 1e-30f);
  const Float x = direction.x * toOctahedron, z = direction.z * toOctahedron;
  const FloatMask below = direction.y < splat(0.0f);
  const Float u = hn::IfThenElse(below, hn::CopySign(0.5f - hn::Abs(z), x), x) + 0.5f;
  const Float v = hn::IfThenElse(below, hn::CopySign(0.5f - hn::Abs(x), z), z) + 0.5f;
  Vec3 sum = gray(0);
  filterChain(chain, confine(lod, static_cast<float>(chain.levelCount - 1)), confine(u, 1), confine(v, 1),
              hn::FirstN(kFloats, 0), [&](Int texels, Float weight) MESHKILN_INLINE {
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
