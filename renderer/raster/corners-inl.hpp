// Projects and snaps the corners of a vector of triangles.
#if defined(MESHKILN_RASTER_CORNERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_RASTER_CORNERS_INL
#undef MESHKILN_RASTER_CORNERS_INL
#else
#define MESHKILN_RASTER_CORNERS_INL
#endif

#include "renderer/raster/triangle.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

struct Corner {
  Vec4 clip;
  Int x, y;
  Float offX, offY;  ///< From the snapped corner to the true one, in subpixels.
  Float depth;
  FloatMask inBand;  ///< In front of the near plane, inside the guard band, and finite.
};

HWY_INLINE Corner projectCorner(const g3::vec4f* positions, const uint32_t* indices, const g3::mat4f& clipFromLocal,
                                const Viewport& viewport, int constantRow) {
  const Vec3 local = loadFours([&](int lane) MESHKILN_INLINE { return &positions[indices[lane * 3]].x; }).xyz;
  Vec4 clip;
  clip.xyz.x = rowTimesPoint(clipFromLocal, 0, local);
  clip.xyz.y = rowTimesPoint(clipFromLocal, 1, local);
  // Of the other two rows, one is constant in each kind of view.
  const float(&m)[16] = clipFromLocal.m;
  clip.xyz.z = constantRow == 2 ? splat(m[14]) : rowTimesPoint(clipFromLocal, 2, local);
  clip.w = constantRow == 3 ? splat(m[15]) : rowTimesPoint(clipFromLocal, 3, local);
  const Float inverseW = 1.0f / clip.w;
  const Float x = clip.xyz.x * inverseW, y = clip.xyz.y * inverseW;
  const Float band = splat(kGuardBand - 1);  // What the clipper would touch must not pass by rounding.
  return {clip,
          roundToInt(x) + splat(viewport.width * kSubpixels / 2),
          roundToInt(y) + splat(viewport.height * kSubpixels / 2),
          x - toFloat(roundToInt(x)),
          y - toFloat(roundToInt(y)),
          clip.xyz.z * inverseW,
          hn::And(clip.xyz.z <= clip.w, hn::And(hn::Abs(x) < band, hn::Abs(y) < band))};
}

/// `count` triangles from `first` on. Spare lanes get one with no area.
HWY_INLINE void projectTriangles(const SweepDraw& draw, uint32_t first, uint32_t count, const g3::mat4f& clipFromLocal,
                                 const Viewport& viewport, Corner (&corners)[3]) {
  const uint32_t* indices = &draw.source->geometry->indices[size_t{first} * 3];
  uint32_t padded[kLanes * 3];
  if (HWY_UNLIKELY(count < kLanes)) {
    std::fill(std::copy_n(indices, count * 3, padded), std::end(padded), indices[0]);
    indices = padded;
  }
  const int constantRow = draw.source->style.onTop ? -1 : viewport.orthographic ? 3 : 2;
  HWY_UNROLL(3)
  for (int i = 0; i < 3; ++i)
    corners[i] = projectCorner(draw.positions, indices + i, clipFromLocal, viewport, constantRow);
}

/// The slopes in x and y, and the depth at the first snapped corner, as setDepthPlane() in clip.cpp explains.
HWY_INLINE Vec3 depthPlaneOf(const Corner (&corners)[3], Float snappedArea) {
  const auto& [a, b, c] = corners;
  const Float snapped[4] = {toFloat(b.x - a.x), toFloat(b.y - a.y), toFloat(c.x - a.x), toFloat(c.y - a.y)};
  const Float exact[4] = {snapped[0] + (b.offX - a.offX), snapped[1] + (b.offY - a.offY),
                          snapped[2] + (c.offX - a.offX), snapped[3] + (c.offY - a.offY)};
  const Float area = exact[0] * exact[3] - exact[2] * exact[1];
  const FloatMask sound = hn::Abs(area - snappedArea) < hn::Abs(snappedArea) * 0.5f;
  const auto side = [&](int i) MESHKILN_INLINE { return hn::IfThenElse(sound, exact[i], snapped[i]); };
  const Float inverseArea = 1.0f / hn::IfThenElse(sound, area, snappedArea), toB = b.depth - a.depth,
              toC = c.depth - a.depth;
  const Float perX = (toB * side(3) - toC * side(1)) * inverseArea,
              perY = (toC * side(0) - toB * side(2)) * inverseArea;
  return {perX, perY, a.depth - hn::IfThenElseZero(sound, perX * a.offX + perY * a.offY)};
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
