#include "base/encode/png_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/encode/png_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace meshkiln::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Takes from each byte whichever of its three neighbours is nearest to left + up - corner, all in eight bits.
template <class Tag>
HWY_INLINE void filterLanes(Tag tag, const uint8_t* row, const uint8_t* above, size_t pixelBytes, uint8_t* out) {
  using Bytes = hn::Vec<Tag>;
  const auto distance = [](Bytes a, Bytes b) HWY_ATTR { return hn::Sub(hn::Max(a, b), hn::Min(a, b)); };
  const auto isAtMost = [](Bytes a, Bytes b) HWY_ATTR { return hn::Eq(hn::Min(a, b), a); };
  const Bytes left = hn::LoadU(tag, row - pixelBytes), up = hn::LoadU(tag, above),
              corner = hn::LoadU(tag, above - pixelBytes);
  const Bytes toLeft = distance(up, corner), toUp = distance(left, corner);
  // The corner can be the nearest only if it lies between the others.
  const auto between = hn::Xor(isAtMost(corner, left), isAtMost(corner, up));
  const auto cornerWins = hn::AndNot(isAtMost(hn::Min(toLeft, toUp), distance(toLeft, toUp)), between);
  const Bytes nearest = hn::IfThenElse(cornerWins, corner, hn::IfThenElse(isAtMost(toLeft, toUp), left, up));
  hn::StoreU(hn::Sub(hn::LoadU(tag, row), nearest), tag, out);
}

void filterPaeth(const uint8_t* row, const uint8_t* above, size_t count, size_t pixelBytes, uint8_t* out) {
  const hn::ScalableTag<uint8_t> wide;
  size_t at = 0;
  for (; at < pixelBytes; ++at) out[at] = static_cast<uint8_t>(row[at] - above[at]);
  for (; at + hn::Lanes(wide) <= count; at += hn::Lanes(wide))
    filterLanes(wide, row + at, above + at, pixelBytes, out + at);
  for (; at < count; ++at) filterLanes(hn::CappedTag<uint8_t, 1>(), row + at, above + at, pixelBytes, out + at);
}

}  // namespace meshkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln {

HWY_EXPORT(filterPaeth);

void filterPaeth(const uint8_t* row, const uint8_t* above, size_t count, size_t pixelBytes, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(filterPaeth)(row, above, count, pixelBytes, out);
}

}  // namespace meshkiln
#endif
