#include "renderer/light/moments.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/light/moments.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

void resolveMoments(const float* depths, int left, int top, DepthStraightening straightening, ShadowMap& map) {
  constexpr int kSide = kTileSide / 2;
  const auto rowAt = [&](int y) { return &map.moments[static_cast<size_t>(top / 2 + y) * map.side + left / 2]; };
  if (depths == nullptr) {
    for (int y = 0; y < kSide; ++y) std::fill_n(rowAt(y), kSide, g3::vec4f{1, 1, 1, 1});
    return;
  }
  static_assert(ShadowMap::kFarWarp == 4 * ShadowMap::kNearWarp);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; x += kLanes) {
      Float square2x2[4];
      hn::LoadInterleaved2(kFloats, depths + 2 * y * kTileSide + 2 * x, square2x2[0], square2x2[1]);
      hn::LoadInterleaved2(kFloats, depths + (2 * y + 1) * kTileSide + 2 * x, square2x2[2], square2x2[3]);
      Vec4 sum{gray(0), splat(0.0f)};
      HWY_UNROLL(4)
      for (Float depth : square2x2) {
        if (straightening.scale != 0)
          depth = saturate(straightening.offset - straightening.scale / atLeast(depth, 1e-20f));
        const Float near = exp2(depth * ShadowMap::kNearWarp), far = 1.0f / square(square(near));
        sum = {sum.xyz + Vec3{far, square(far), near}, sum.w + square(near)};
      }
      const Vec3 mean = sum.xyz * 0.25f;
      hn::StoreInterleaved4(mean.x, mean.y, mean.z, sum.w * 0.25f, kFloats, &rowAt(y)[x].x);
    }
  }
}

void blurFloats(const float* in, size_t step, size_t count, float* out) {
  for (size_t i = 0; i < count; i += kLanes) {
    const auto at = [&](size_t tap) MESHKILN_INLINE { return load(in + i + tap * step); };
    store(((at(0) + at(4)) + (at(1) + at(3)) * 4.0f + at(2) * 6.0f) * (1.0f / 16), out + i);
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(resolveMoments);
HWY_EXPORT(blurFloats);

void resolveMoments(const float* depths, int x, int y, DepthStraightening straightening, ShadowMap& map) {
  HWY_DYNAMIC_DISPATCH(resolveMoments)(depths, x, y, straightening, map);
}
void blurFloats(const float* in, size_t step, size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(blurFloats)(in, step, count, out);
}

}  // namespace meshkiln::render
#endif
