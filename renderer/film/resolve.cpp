#include "renderer/film/resolve.hpp"

#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/film/resolve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/film/packed_color-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

inline constexpr int kSumBits = 6;  // A sum is this many bits finer than a byte.

/// Premultiplied, from 0 to 255.
HWY_INLINE Vec4 backgroundOfRow(const Background& background, int y, int height) {
  const float t = (static_cast<float>(y) + 0.5f) / static_cast<float>(height);
  const auto premultiplied = [](Rgba8 c) {
    return g3::vec4f{float(c.r), float(c.g), float(c.b), 255} * (float(c.a) / 255);
  };
  const g3::vec4f top = premultiplied(background.top);
  const g3::vec4f color = top + (premultiplied(background.bottom) - top) * t;
  return {splat(g3::vec3f{color.x, color.y, color.z}), splat(color.w)};
}

/// Rgba8 with straight alpha. For an opaque sum it equals opaquePixels(), whatever the other lanes hold.
HWY_INLINE Int pixelsOver(const PackedLanes& sums, const Vec4& background) {
  const Vec4 sum = sums.unpack();
  const Float through = (float{kFullSum} - sum.w) * (1.0f / kFullSum);
  // Added light may pass its alpha, and over a transparent background would be lost with it.
  const Float alpha = hn::Max(255.0f - through * (255.0f - background.w), largest(sum.xyz) * (1.0f / (1 << kSumBits)));
  const Float unmultiply = hn::IfThenElseZero(alpha >= splat(0.5f), 255.0f / alpha);
  const auto byte = [](Float value)
                        MESHKILN_INLINE { return clamp(roundToInt(value + 0x1p-8f), splat(0), splat(255)); };
  const Vec3 color = (sum.xyz * (1.0f / (1 << kSumBits)) + background.xyz * through) * unmultiply;
  return hn::Or3(byte(color.x), hn::ShiftLeft<8>(byte(color.y)), hn::ShiftLeft<16>(byte(color.z))) |
         hn::ShiftLeft<24>(byte(alpha));
}

HWY_INLINE Int opaquePixels(const PackedLanes& sums) {
  const auto bytes = [](Int pair) MESHKILN_INLINE {
    return hn::ShiftRight<kSumBits>(pair + splat(0x10001 << (kSumBits - 1))) & splat(0xFF00FF);
  };
  return bytes(sums.redBlue) | hn::ShiftLeft<8>(bytes(sums.greenAlpha));
}

/// Writes an empty tile past the cache, which saves reading it in first. Returns false if it is not that simple.
bool streamBackground(const FilmTile& tile, const Background& background, Rgba8* pixels) {
  if (background.top != background.bottom || tile.frameWidth % kMaxLanes != 0 ||
      reinterpret_cast<uintptr_t>(pixels) % (kMaxLanes * sizeof(Rgba8)) != 0)
    return false;
  const Int bare = pixelsOver({splat(0), splat(0)}, backgroundOfRow(background, 0, tile.frameHeight));
  for (int y = 0; y < tile.height(); ++y)
    for (int x = 0; x < tile.width(); x += kLanes)
      hn::Stream(bare, kInts, reinterpret_cast<int32_t*>(pixels + tile.rowStart(y) + x));
  hwy::FlushStream();
  return true;
}

bool resolveTile(const FilmTile& tile, const PackedColor* sums, const PackedColor* sky, const Background& behind,
                 Rgba8* frame) {
  if (sums == nullptr && sky == nullptr && streamBackground(tile, behind, frame)) return false;
  const int width = tile.width(), height = tile.height();
  const PackedLanes nothing{splat(0), splat(0)};
  Vec4 background;
  Int bare = splat(0), seen = splat(0);
  for (int y = 0; y < height; ++y) {
    if (y == 0 || behind.top != behind.bottom) {
      background = backgroundOfRow(behind, tile.y + y, tile.frameHeight);
      bare = pixelsOver(nothing, background);
    }
    if (y + 4 < height)
      for (int x = 0; x < width; x += kMaxLanes) __builtin_prefetch(frame + tile.rowStart(y + 4) + x);
    auto* row = reinterpret_cast<uint32_t*>(frame + tile.rowStart(y));
    for (int x = 0; x < width; x += kLanes) {
      const PackedLanes sum = sums != nullptr ? PackedLanes::load(sums + y * kTileSide + x) : nothing;
      Int pixels = bare;
      if (sky != nullptr) {
        const Vec4 color = PackedLanes::load(sky + y * kTileSide + x).unpack();
        pixels = pixelsOver(sum, {color.xyz * (255.0f / kColorOne), splat(255.0f)});
      } else if (!hn::AllTrue(kInts, (sum.redBlue | sum.greenAlpha) == splat(0))) {
        pixels = hn::AllTrue(kInts, sum.alpha() == splat(kFullSum)) ? opaquePixels(sum) : pixelsOver(sum, background);
      }
      if (HWY_LIKELY(x + kLanes <= width)) {
        store(pixels, row + x);
        seen = hn::Or3(seen, sum.redBlue, sum.greenAlpha);
      } else {
        uint32_t last[kLanes];
        store(pixels, last);
        std::memcpy(row + x, last, sizeof(uint32_t) * static_cast<size_t>(width - x));
        seen = seen | hn::IfThenElseZero(laneIndex() < splat(width - x), sum.redBlue | sum.greenAlpha);
      }
    }
  }
  return !hn::AllTrue(kInts, seen == splat(0));
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(resolveTile);

bool resolveTile(const FilmTile& tile, const PackedColor* sums, const PackedColor* sky, const Background& background,
                 Rgba8* pixels) {
  return HWY_DYNAMIC_DISPATCH(resolveTile)(tile, sums, sky, background, pixels);
}

}  // namespace meshkiln::render
#endif
