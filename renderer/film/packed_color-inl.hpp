// PackedColor in vectors.
#if defined(MESHKILN_FILM_PACKED_COLOR_INL) == defined(HWY_TARGET_TOGGLE)
#include <cstdint>

#ifdef MESHKILN_FILM_PACKED_COLOR_INL
#undef MESHKILN_FILM_PACKED_COLOR_INL
#else
#define MESHKILN_FILM_PACKED_COLOR_INL
#endif

#include "renderer/film/packed_color.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

struct PackedLanes {
  Int redBlue, greenAlpha;

  static HWY_INLINE PackedLanes load(const PackedColor* from) {
    PackedLanes lanes;
    hn::LoadInterleaved2(kInts, reinterpret_cast<const int32_t*>(from), lanes.redBlue, lanes.greenAlpha);
    return lanes;
  }

  /// Channels outside 0 to 1, or above alpha, are clamped.
  static HWY_INLINE PackedLanes pack(const Vec4& premultiplied) {
    const auto channel = [](Float value, Int most)
                             HWY_ATTR { return clamp(roundToInt(value * float{kColorOne}), splat(0), most); };
    const Int alpha = channel(premultiplied.w, splat(kColorOne));
    const Vec3& color = premultiplied.xyz;
    return {channel(color.x, alpha) | hn::ShiftLeft<16>(channel(color.z, alpha)),
            channel(color.y, alpha) | hn::ShiftLeft<16>(alpha)};
  }

  HWY_INLINE void store(PackedColor* to) const {
    hn::StoreInterleaved2(redBlue, greenAlpha, kInts, reinterpret_cast<int32_t*>(to));
  }

  HWY_INLINE Int alpha() const { return hn::ShiftRight<16>(greenAlpha); }

  /// In the packed units.
  HWY_INLINE Vec4 unpack() const {
    const Int low = splat(0xFFFF);
    return {{toFloat(redBlue & low), toFloat(greenAlpha & low), toFloat(hn::ShiftRight<16>(redBlue))},
            toFloat(alpha())};
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
