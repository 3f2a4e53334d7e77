// From a tile's sums of samples to the frame's pixels, over the background.

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

inline constexpr int kFullSum = 4 * kColorOne;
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
  const Float alpha = 255.0f - through * (255.0f - background.w);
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
inline bool streamBackground(const TileJob& job, Image& image) {
  const Background& background = job.frame.background;
  if (background.environment || background.top != background.bottom || image.width % kMaxLanes != 0) return false;
  const Int pixels = pixelsOver({splat(0), splat(0)}, backgroundOfRow(background, 0, image.height));
  for (int y = job.y; y < std::min(job.y + kTileSide, image.height); ++y)
    for (int x = job.x; x < std::min(job.x + kTileSide, image.width); x += kLanes)
      hn::Stream(pixels, kInts, reinterpret_cast<int32_t*>(image.row(y) + x));
  hwy::FlushStream();
  return true;
}

/// `sums` is null for a tile with no triangle. Returns whether any pixel shows more than the background.
inline bool resolveTile(const TileJob& job, const PackedColor* sums, Image& image) {
  const FrameUniforms& frame = job.frame;
  const int width = std::min(kTileSide, image.width - job.x), height = std::min(kTileSide, image.height - job.y);
  const bool sky = frame.background.environment;
  const PackedLanes nothing{splat(0), splat(0)};
  Vec4 background;
  Int bare = splat(0), seen = splat(0);
  for (int y = 0; y < height; ++y) {
    if (y == 0 || frame.background.top != frame.background.bottom) {
      background = backgroundOfRow(frame.background, job.y + y, image.height);
      bare = pixelsOver(nothing, background);
    }
    PackedColor skyRow[kTileSide];
    if (sky) shadeSky(frame, job.x, job.y + y, skyRow);
    if (y + 4 < height)
      for (int x = 0; x < width; x += kMaxLanes) __builtin_prefetch(image.row(job.y + y + 4) + job.x + x);
    auto* row = reinterpret_cast<uint32_t*>(image.row(job.y + y) + job.x);
    for (int x = 0; x < width; x += kLanes) {
      const PackedLanes sum = sums != nullptr ? PackedLanes::load(sums + y * kTileSide + x) : nothing;
      Int pixels = bare;
      if (sky) {
        const Vec4 color = PackedLanes::load(skyRow + x).unpack();
        pixels = pixelsOver(sum, {color.xyz * (255.0f / kColorOne), splat(255.0f)});
      } else if (!hn::AllTrue(kInts, sum.alpha() == splat(0))) {
        pixels = hn::AllTrue(kInts, sum.alpha() == splat(kFullSum)) ? opaquePixels(sum) : pixelsOver(sum, background);
      }
      if (HWY_LIKELY(x + kLanes <= width)) {
        store(pixels, row + x);
        seen = seen | sum.alpha();
      } else {
        uint32_t last[kLanes];
        store(pixels, last);
        std::memcpy(row + x, last, sizeof(uint32_t) * static_cast<size_t>(width - x));
        seen = seen | hn::IfThenElseZero(laneIndex() < splat(width - x), sum.alpha());
      }
    }
  }
  return !hn::AllTrue(kInts, seen == splat(0));
}

/// Each texel takes 2x2 pixels. `depths` is a visibility buffer of one sample, or null for a tile with no triangle.
inline void resolveMoments(const TileJob& job, const float* depths, ShadowMap& map) {
  constexpr int kSide = kTileSide / 2;
  const auto rowAt = [&](int y) { return &map.moments[static_cast<size_t>(job.y / 2 + y) * map.side + job.x / 2]; };
  if (depths == nullptr) {
    for (int y = 0; y < kSide; ++y) std::fill_n(rowAt(y), kSide, g3::vec4f{1, 1, 1, 1});
    return;
  }
  alignas(64) float rows[kTileSide][kTileSide];
  for (uint32_t block = 0; block < kTileBlocks; ++block)
    for (int y = 0; y < kBlockHeight; ++y)
      std::memcpy(&rows[blockY(block) + y][blockX(block)], depths + block * kLanes + y * kBlockWidth,
                  sizeof(float) * kBlockWidth);
  static_assert(ShadowMap::kFarWarp == 4 * ShadowMap::kNearWarp);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; x += kLanes) {
      Float square2x2[4];
      hn::LoadInterleaved2(kFloats, &rows[2 * y][2 * x], square2x2[0], square2x2[1]);
      hn::LoadInterleaved2(kFloats, &rows[2 * y + 1][2 * x], square2x2[2], square2x2[3]);
      Vec4 sum{gray(0), splat(0.0f)};
      HWY_UNROLL(4)
      for (const Float depth : square2x2) {
        const Float near = exp2(depth * ShadowMap::kNearWarp), far = 1.0f / square(square(near));
        sum = {sum.xyz + Vec3{far, square(far), near}, sum.w + square(near)};
      }
      const Vec3 mean = sum.xyz * 0.25f;
      hn::StoreInterleaved4(mean.x, mean.y, mean.z, sum.w * 0.25f, kFloats, &rowAt(y)[x].x);
    }
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
