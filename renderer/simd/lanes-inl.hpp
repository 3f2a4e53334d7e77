// Short names for Highway's vectors of 32-bit lanes, and the maths on them that every kernel shares.
//
// Like every -inl.hpp file here it is compiled once for each instruction set, which its guard allows for.
// Pixels must not depend on the vector width, so no result may depend on another lane or on a hardware estimate.
// Whatever picks a sample or a texel avoids MulAdd too, which not every instruction set fuses.
#if defined(MESHKILN_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#include <algorithm>
#include <array>
#include <cstdint>

#ifdef MESHKILN_SIMD_LANES_INL
#undef MESHKILN_SIMD_LANES_INL
#else
#define MESHKILN_SIMD_LANES_INL
#endif

#include <hwy/highway.h>

#include "meshkiln/math.hpp"
#include "renderer/simd/width.hpp"

#undef MESHKILN_INLINE
#if HWY_TARGET == HWY_STATIC_TARGET && (HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SCALAR)
// The fallback is compiled last and seldom run. Forced inline, its loops over lanes would take minutes to compile.
#undef HWY_INLINE
#define HWY_INLINE inline
#define MESHKILN_INLINE
#else
/// For a lambda in a kernel: called out of line, it would pass its vectors through memory.
#define MESHKILN_INLINE HWY_ATTR __attribute__((always_inline))
#endif
/// For a long function in a header, which its callers share.
#define MESHKILN_OUT_OF_LINE inline __attribute__((noinline))

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, kMaxLanes> kFloats;
inline constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
inline constexpr hn::RebindToUnsigned<decltype(kFloats)> kWords;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

using Float = hn::Vec<decltype(kFloats)>;
using Int = hn::Vec<decltype(kInts)>;
using FloatMask = hn::Mask<decltype(kFloats)>;
using IntMask = hn::Mask<decltype(kInts)>;

HWY_INLINE Float splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Int splat(int32_t value) { return hn::Set(kInts, value); }
HWY_INLINE Int laneIndex() { return hn::Iota(kInts, 0); }
HWY_INLINE Float load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE Int load(const int32_t* from) { return hn::LoadU(kInts, from); }
HWY_INLINE Int load(const uint32_t* from) { return load(reinterpret_cast<const int32_t*>(from)); }
HWY_INLINE void store(Float value, float* to) { hn::StoreU(value, kFloats, to); }
HWY_INLINE void store(Int value, int32_t* to) { hn::StoreU(value, kInts, to); }
HWY_INLINE void store(Int value, uint32_t* to) { store(value, reinterpret_cast<int32_t*>(to)); }

HWY_INLINE Float toFloat(Int value) { return hn::ConvertTo(kFloats, value); }
HWY_INLINE Int bitsOf(Float value) { return hn::BitCast(kInts, value); }
HWY_INLINE Float fromBits(Int bits) { return hn::BitCast(kFloats, bits); }
HWY_INLINE IntMask forInts(FloatMask mask) { return hn::RebindMask(kInts, mask); }
HWY_INLINE FloatMask forFloats(IntMask mask) { return hn::RebindMask(kFloats, mask); }

/// The nearest integer, ties to even, for magnitudes up to 2^22. Anything else gives some number, never a trap.
HWY_INLINE Int roundToInt(Float value) {
  const Float magic = splat(12582912.0f);  // 1.5 * 2^23: the sum's last bit is worth 1.
  return bitsOf(value + magic) - bitsOf(magic);
}

template <int kBits>
HWY_INLINE Int shiftRightUnsigned(Int value) {
  return hn::BitCast(kInts, hn::ShiftRight<kBits>(hn::BitCast(kWords, value)));
}

/// Bit i is lane i.
HWY_INLINE uint32_t laneBits(IntMask mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(kInts, mask, bytes);
  return bytes[0] | (kLanes > 8 ? uint32_t{bytes[1]} << 8 : 0);
}

/// For each mask of up to eight lanes, the lanes that it chooses.
alignas(32) inline constexpr auto kChosenLanes = [] {
  std::array<std::array<int32_t, kLanes>, 1 << std::min(kLanes, 8)> table{};
  for (size_t mask = 0; mask < table.size(); ++mask)
    for (int lane = 0, count = 0; lane < kLanes; ++lane)
      if ((mask >> lane & 1) != 0) table[mask][count++] = lane;
  return table;
}();

/// Packs the chosen lanes at `to` and returns their number. It may overwrite a whole vector.
HWY_INLINE int appendLanes(Int value, IntMask chosen, uint32_t* to) {
  if constexpr (kLanes == 16)
    store(hn::Compress(value, chosen), to);  // Compressing straight into memory is very slow on Zen 4.
  else                                       // Highway's own table is copied to the stack for each call.
    store(hn::TableLookupLanes(value, hn::SetTableIndices(kInts, kChosenLanes[laneBits(chosen)].data())), to);
  return static_cast<int>(hn::CountTrue(kInts, chosen));
}

HWY_INLINE Float operator+(Float a, float b) { return a + splat(b); }
HWY_INLINE Float operator-(Float a, float b) { return a - splat(b); }
HWY_INLINE Float operator-(float a, Float b) { return splat(a) - b; }
HWY_INLINE Float operator*(Float a, float b) { return a * splat(b); }
HWY_INLINE Float operator/(float a, Float b) { return splat(a) / b; }
HWY_INLINE Float mulAdd(Float a, Float b, Float c) { return hn::MulAdd(a, b, c); }
HWY_INLINE Float mulAdd(Float a, float b, Float c) { return hn::MulAdd(a, splat(b), c); }
HWY_INLINE Float mulAdd(Float a, float b, float c) { return hn::MulAdd(a, splat(b), splat(c)); }
HWY_INLINE Float atLeast(Float value, float low) { return hn::Max(value, splat(low)); }
HWY_INLINE Float atMost(Float value, float high) { return hn::Min(value, splat(high)); }
HWY_INLINE Float clamp(Float value, float low, float high) { return atMost(atLeast(value, low), high); }
HWY_INLINE Int clamp(Int value, Int low, Int high) { return hn::Min(hn::Max(value, low), high); }
HWY_INLINE Float saturate(Float value) { return clamp(value, 0, 1); }
HWY_INLINE Float mix(Float a, Float b, Float t) { return mulAdd(b - a, t, a); }
HWY_INLINE Float square(Float value) { return value * value; }
HWY_INLINE Float fifthPower(Float value) { return square(square(value)) * value; }

/// From 0 to `high`, whatever `value` holds: a lookup must stay inside its table even for a NaN.
HWY_INLINE Float confine(Float value, float high) {
  return atMost(hn::IfThenElseZero(value >= splat(0.0f), value), high);
}

HWY_INLINE Float smoothstep(Float t) {
  t = saturate(t);
  return square(t) * mulAdd(t, -2, 3);
}

/// Coefficients start with the constant term.
template <size_t kCount>
HWY_INLINE Float polynomial(Float x, const float (&coefficients)[kCount]) {
  Float sum = splat(coefficients[kCount - 1]);
  HWY_UNROLL(8)
  for (size_t i = kCount - 1; i > 0; --i) sum = mulAdd(sum, x, splat(coefficients[i - 1]));
  return sum;
}

// The coefficients below come from scripts/fit_curves.py.

/// Within 5e-6 of the result.
HWY_INLINE Float exp2(Float x) {
  constexpr float kCoefficients[] = {1, 0.69301862f, 0.24144477f, 0.051952091f, 0.013580322f};
  x = clamp(x, -126, 126);
  const Int whole = roundToInt(x - 0.5f);
  return polynomial(x - toFloat(whole), kCoefficients) * fromBits(hn::ShiftLeft<23>(whole + splat(127)));
}

/// Within 3e-6, for positive `x`.
HWY_INLINE Float log2(Float x) {
  constexpr float kCoefficients[] = {0,           1.4425531f,   -0.71828106f, 0.45826772f, -0.27953336f,
                                     0.12344824f, -0.026456669f};
  const Float mantissa = fromBits((bitsOf(x) & splat(0x7FFFFF)) | bitsOf(splat(1.0f)));
  return polynomial(mantissa - 1.0f, kCoefficients) + toFloat(hn::ShiftRight<23>(bitsOf(x)) - splat(127));
}

/// The cosine of `turns` times two pi, within 4e-6, by Taylor's series for the sine of a quarter turn.
HWY_INLINE Float cosineOfTurns(Float turns) {
  constexpr float kCoefficients[] = {1, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880};
  const Float angle = (0.25f - hn::Abs(turns - hn::Round(turns))) * (2 * g3::kPi);
  return angle * polynomial(square(angle), kCoefficients);
}

/// atan2(y, x) over two pi, within 2e-6, by Abramowitz and Stegun's 4.4.47.
HWY_INLINE Float turnsOf(Float y, Float x) {
  constexpr float kCoefficients[] = {0.9998660f, -0.3302995f, 0.1801410f, -0.0851330f, 0.0208351f};
  const Float wide = hn::Abs(x), tall = hn::Abs(y), ratio = hn::Min(wide, tall) / (hn::Max(wide, tall) + 1e-30f);
  Float turns = ratio * polynomial(square(ratio), kCoefficients) * (0.5f / g3::kPi);
  turns = hn::IfThenElse(tall > wide, 0.25f - turns, turns);
  return hn::CopySign(hn::IfThenElse(x < splat(0.0f), 0.5f - turns, turns), y);
}

/// Both directions are within a twentieth of an 8-bit step of the sRGB curve, from 0 to 1.
HWY_INLINE Float linearFromSrgb(Float encoded) {
  constexpr float kCoefficients[] = {0.00091684757f, 0.032746756f, 0.51937806f,
                                     0.66717489f,    -0.30740324f, 0.087297885f};
  return hn::IfThenElse(encoded < splat(0.04045f), encoded * (1 / 12.92f), polynomial(encoded, kCoefficients));
}

HWY_INLINE Float srgbFromLinear(Float linear) {
  constexpr float kCoefficients[] = {-0.042230896f, 1.5752299f, -1.89908f,   3.8969114f,
                                     -5.0004119f,   3.4163617f, -0.94692894f};
  return hn::IfThenElse(linear < splat(0.0031308f), linear * 12.92f, polynomial(hn::Sqrt(linear), kCoefficients));
}

/// A direction, position or colour in each lane.
struct Vec3 {
  Float x, y, z;
};

struct Vec4 {
  Vec3 xyz;
  Float w;
};

HWY_INLINE Vec3 splat(g3::vec3f v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
HWY_INLINE Vec3 gray(Float value) { return {value, value, value}; }
HWY_INLINE Vec3 gray(float value) { return gray(splat(value)); }
HWY_INLINE Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Vec3 operator*(const Vec3& a, Float s) { return a * gray(s); }
HWY_INLINE Vec3 operator*(const Vec3& a, float s) { return a * gray(s); }
HWY_INLINE Vec3 mulAdd(const Vec3& a, const Vec3& b, const Vec3& c) {
  return {mulAdd(a.x, b.x, c.x), mulAdd(a.y, b.y, c.y), mulAdd(a.z, b.z, c.z)};
}
HWY_INLINE Vec3 mulAdd(const Vec3& a, Float s, const Vec3& c) { return mulAdd(a, gray(s), c); }
HWY_INLINE Vec3 mix(const Vec3& a, const Vec3& b, const Vec3& t) { return mulAdd(b - a, t, a); }
HWY_INLINE Vec3 mix(const Vec3& a, const Vec3& b, Float t) { return mulAdd(b - a, t, a); }
HWY_INLINE Vec3 atLeast(const Vec3& v, float low) { return {atLeast(v.x, low), atLeast(v.y, low), atLeast(v.z, low)}; }
HWY_INLINE Vec3 saturate(const Vec3& v) { return {saturate(v.x), saturate(v.y), saturate(v.z)}; }
HWY_INLINE Float largest(const Vec3& v) { return hn::Max(v.x, hn::Max(v.y, v.z)); }
HWY_INLINE Float smallest(const Vec3& v) { return hn::Min(v.x, hn::Min(v.y, v.z)); }
HWY_INLINE Float dot(const Vec3& a, const Vec3& b) { return mulAdd(a.z, b.z, mulAdd(a.y, b.y, a.x * b.x)); }
HWY_INLINE Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Vec3 select(FloatMask mask, const Vec3& yes, const Vec3& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

/// A zero vector stays zero.
HWY_INLINE Vec3 normalize(const Vec3& v) { return v * (1.0f / hn::Sqrt(dot(v, v) + 1e-37f)); }

HWY_INLINE Vec3 reflect(const Vec3& towardsEye, const Vec3& normal) {
  return normal * (dot(normal, towardsEye) * 2.0f) - towardsEye;
}

HWY_INLINE Vec3 linearFromSrgb(const Vec3& c) {
  return {linearFromSrgb(c.x), linearFromSrgb(c.y), linearFromSrgb(c.z)};
}
HWY_INLINE Vec3 srgbFromLinear(const Vec3& c) {
  return {srgbFromLinear(c.x), srgbFromLinear(c.y), srgbFromLinear(c.z)};
}

/// One row of a matrix times a point, unfused.
HWY_INLINE Float rowTimesPoint(const g3::mat4f& matrix, int row, const Vec3& p) {
  return (p.x * matrix.m[row] + p.y * matrix.m[4 + row]) + (p.z * matrix.m[8 + row] + matrix.m[12 + row]);
}
HWY_INLINE Vec3 transformPoint(const g3::mat4f& matrix, const Vec3& p) {
  return {rowTimesPoint(matrix, 0, p), rowTimesPoint(matrix, 1, p), rowTimesPoint(matrix, 2, p)};
}
HWY_INLINE Vec3 transformDirection(const g3::mat4f& matrix, const Vec3& v) {
  return mulAdd(splat(matrix.column(2)), v.z, mulAdd(splat(matrix.column(1)), v.y, splat(matrix.column(0)) * v.x));
}

/// Transposes each 4x4 square that the four vectors' 128-bit blocks make.
HWY_INLINE Vec4 transposeBlocks(Float a, Float b, Float c, Float d) {
#if HWY_TARGET == HWY_SCALAR
  return {{a, b, c}, d};
#else
  const Float xyOfAc = hn::InterleaveLower(kFloats, a, c), xyOfBd = hn::InterleaveLower(kFloats, b, d);
  const Float zwOfAc = hn::InterleaveUpper(kFloats, a, c), zwOfBd = hn::InterleaveUpper(kFloats, b, d);
  return {{hn::InterleaveLower(kFloats, xyOfAc, xyOfBd), hn::InterleaveUpper(kFloats, xyOfAc, xyOfBd),
           hn::InterleaveLower(kFloats, zwOfAc, zwOfBd)},
          hn::InterleaveUpper(kFloats, zwOfAc, zwOfBd)};
#endif
}

/// A vector whose 128-bit blocks are at address(lane), address(lane + 4) and so on.
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> loadBlocks(Tag tag, int lane, const Address& address) {
  if constexpr (hn::MaxLanes(Tag()) <= 4) {
    return hn::LoadU(tag, address(lane));
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<Tag> half;
    return hn::Combine(tag, loadBlocks(half, lane + int{hn::MaxLanes(half)}, address), loadBlocks(half, lane, address));
#endif
  }
}

/// The four floats at address(lane) for each lane. Several times faster than four gathers.
template <class Address>
HWY_INLINE Vec4 loadFours(const Address& address) {
#if HWY_TARGET == HWY_SCALAR
  const float* four = address(0);
  return {{splat(four[0]), splat(four[1]), splat(four[2])}, splat(four[3])};
#else
  return transposeBlocks(loadBlocks(kFloats, 0, address), loadBlocks(kFloats, 1, address),
                         loadBlocks(kFloats, 2, address), loadBlocks(kFloats, 3, address));
#endif
}

/// Where storeFours() puts a lane.
constexpr int placeOfFour(int lane) { return kLanes < 4 ? lane : lane % 4 * (kLanes / 4) + lane / 4; }

/// The inverse of loadFours(), in the order that takes the fewest shuffles.
HWY_INLINE void storeFours(const Vec4& lanes, g3::vec4f* to) {
  const Vec4 fours = transposeBlocks(lanes.xyz.x, lanes.xyz.y, lanes.xyz.z, lanes.w);
  auto* const floats = reinterpret_cast<float*>(to);
  store(fours.xyz.x, floats);
  store(fours.xyz.y, floats + kLanes);
  store(fours.xyz.z, floats + 2 * kLanes);
  store(fours.w, floats + 3 * kLanes);
}

struct IntPair {
  Int first, second;
};

/// words[index] and words[index + 1] for each lane. It reads two more words, and is much faster than gathers are.
HWY_INLINE IntPair gatherPairs(const uint32_t* words, const uint32_t (&indices)[kLanes]) {
  const Vec3 fours =
      loadFours([&](int lane) MESHKILN_INLINE { return reinterpret_cast<const float*>(words + indices[lane]); }).xyz;
  return {bitsOf(fours.x), bitsOf(fours.y)};
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
