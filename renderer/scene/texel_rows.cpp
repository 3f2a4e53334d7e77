#include "renderer/scene/texel_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/scene/texel_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

bool allOpaque(const uint32_t* texels, int count) {
  Int common = splat(-1);
  int x = 0;
  for (; x + kLanes <= count; x += kLanes) common = common & load(texels + x);
  for (; x < count; ++x) common = common & splat(static_cast<int32_t>(texels[x]));
  return hn::AllTrue(kInts, shiftRightUnsigned<24>(common) == splat(255));
}

void premultiplyRow(const uint32_t* texels, int count, uint32_t* out) {
  const auto premultiplied = [](Int straight) MESHKILN_INLINE {
    const Int alpha = shiftRightUnsigned<24>(straight);
    const auto channel = [&](int shift) MESHKILN_INLINE {
      const Int product = (hn::ShiftRightSame(straight, shift) & splat(255)) * alpha;
      // (p + p / 256 + 1) / 256 is p / 255, rounded down.
      return hn::ShiftLeftSame(hn::ShiftRight<8>(product + hn::ShiftRight<8>(product) + splat(1)), shift);
    };
    return hn::Or3(channel(0), channel(8), channel(16)) | hn::ShiftLeft<24>(alpha);
  };
  int x = 0;
  for (; x + kLanes <= count; x += kLanes) store(premultiplied(load(texels + x)), out + x);
  for (; x < count; ++x) out[x] = hn::GetLane(premultiplied(splat(static_cast<int32_t>(texels[x]))));
}

/// sRGB channels are averaged as squares, as the texture filter does.
HWY_INLINE Int halveTexels(const uint32_t* upper, const uint32_t* lower, bool srgb) {
  Int square2x2[4];
  hn::LoadInterleaved2(kInts, reinterpret_cast<const int32_t*>(upper), square2x2[0], square2x2[1]);
  hn::LoadInterleaved2(kInts, reinterpret_cast<const int32_t*>(lower), square2x2[2], square2x2[3]);
  Int result = splat(0);
  HWY_UNROLL(4)
  for (int shift = 0; shift < 32; shift += 8) {
    const bool squares = srgb && shift < 24;
    Float sum = splat(0.0f);
    HWY_UNROLL(4)
    for (const Int texels : square2x2) {
      const Float value = toFloat(hn::ShiftRightSame(texels, shift) & splat(255));
      sum = sum + (squares ? square(value) : value);
    }
    result = result | hn::ShiftLeftSame(roundToInt(squares ? hn::Sqrt(sum * 0.25f) : sum * 0.25f), shift);
  }
  return result;
}

void halveRows(const uint32_t* upper, const uint32_t* lower, int count, bool srgb, uint32_t* out) {
  int x = 0;
  for (; x + kLanes <= count; x += kLanes) store(halveTexels(upper + 2 * x, lower + 2 * x, srgb), out + x);
  if (x >= count) return;
  uint32_t rest[2][2 * kLanes] = {}, halved[kLanes];
  std::copy_n(upper + 2 * x, 2 * (count - x), rest[0]);
  std::copy_n(lower + 2 * x, 2 * (count - x), rest[1]);
  store(halveTexels(rest[0], rest[1], srgb), halved);
  std::copy_n(halved, count - x, out + x);
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(allOpaque);
HWY_EXPORT(premultiplyRow);
HWY_EXPORT(halveRows);

bool allOpaque(const uint32_t* texels, int count) { return HWY_DYNAMIC_DISPATCH(allOpaque)(texels, count); }

void premultiplyRow(const uint32_t* texels, int count, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(premultiplyRow)(texels, count, out);
}

void halveRows(const uint32_t* upper, const uint32_t* lower, int count, bool srgb, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(halveRows)(upper, lower, count, srgb, out);
}

}  // namespace meshkiln::render
#endif
