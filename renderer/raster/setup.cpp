// Transforms, culls and snaps triangles, a vector of them at a time.
// Corners are transformed for each triangle: that costs less than keeping transformed vertices in memory.
#include <bit>
#include <cstring>

#include "renderer/raster/bins.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/raster/setup.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/raster/corners-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {
namespace {

/// The corners' extent along one axis, inside the frame.
struct Extent {
  Int low, high;

  HWY_INLINE Extent(Int a, Int b, Int c, int size)
      : low(hn::Max(hn::Min(a, hn::Min(b, c)), splat(0))),
        high(hn::Min(hn::Max(a, hn::Max(b, c)), splat(size * kSubpixels - 1))) {}

  /// Whether a line of samples lies within it.
  HWY_INLINE IntMask spansSamples(const Viewport& viewport) const {
    // Four samples lie on odd eighths of a pixel, and the centre on an even one.
    const int spacingBits = kSubpixelBits - (viewport.samples == 1 ? 0 : viewport.withCentres ? 3 : 2);
    const Int half = splat(sampleMargin(viewport.samples));
    const IntMask spans =
        hn::ShiftRightSame(high + half, spacingBits) > hn::ShiftRightSame(low + half - splat(1), spacingBits);
    if (!viewport.withCentres) return spans;
    // A pixel's own edge is an even eighth too, but no sample lies on it.
    return hn::AndNot(hn::ShiftRight<kSubpixelBits>(low + half - splat(1)) > hn::ShiftRight<kSubpixelBits>(high - half),
                      spans);
  }

  /// Those lines' first tile, and their last in the third byte.
  HWY_INLINE Int tiles(int samples) const {
    const Int margin = splat(sampleMargin(samples));
    const Int first = hn::ShiftRight<kSubpixelBits + kTileBits>(low + margin - splat(1));
    return first | hn::ShiftLeft<16>(hn::ShiftRight<kSubpixelBits + kTileBits>(high - margin));
  }
};

/// Whether all three corners lie beyond the same side of the view.
HWY_INLINE FloatMask outsideView(const Corner (&corners)[3], const Viewport& viewport) {
  const auto all = [&](auto outside) MESHKILN_INLINE {
    return hn::And(outside(corners[0].clip), hn::And(outside(corners[1].clip), outside(corners[2].clip)));
  };
  const float right = static_cast<float>(viewport.width * kSubpixels) / 2;
  const float bottom = static_cast<float>(viewport.height * kSubpixels) / 2;
  return hn::Or(hn::Or(hn::Or(all([&](const Vec4& p) MESHKILN_INLINE { return p.xyz.x > p.w * right; }),
                              all([&](const Vec4& p) MESHKILN_INLINE { return p.xyz.x < p.w * -right; })),
                       hn::Or(all([&](const Vec4& p) MESHKILN_INLINE { return p.xyz.y > p.w * bottom; }),
                              all([&](const Vec4& p) MESHKILN_INLINE { return p.xyz.y < p.w * -bottom; }))),
                all([&](const Vec4& p) MESHKILN_INLINE { return p.xyz.z > p.w; }));
}

/// A vector of triangles, spilled so that single lanes can be picked.
struct SetUpLanes {
  alignas(64) g3::vec4f fours[3][kLanes];  ///< The thirds of each ScreenTriangle, where placeOfFour() says.
  float clip[3][4][kLanes];
  uint32_t ready = 0;  ///< Bits of the lanes that are set up.
  uint32_t hard = 0;   ///< Bits of the lanes that need clipTriangle().

  HWY_INLINE void setUp(const Corner (&corners)[3], const SweepDraw& draw, uint32_t drawIndex, uint32_t first,
                        const Viewport& viewport) {
    const auto& [a, b, c] = corners;
    const Float abX = toFloat(b.x - a.x), abY = toFloat(b.y - a.y), acX = toFloat(c.x - a.x), acY = toFloat(c.y - a.y);
    const Float product = abX * acY, area = product - acX * abY;
    // Products below 2^24 are exact. Above that, a long sliver's area is lost in their rounding.
    const FloatMask sliver = hn::And(hn::Abs(product) >= splat(0x1p24f), hn::Abs(area) < hn::Abs(product) * 0x1p-12f);
    const FloatMask easy = hn::AndNot(sliver, hn::And(a.inBand, hn::And(b.inBand, c.inBand)));
    hard = hn::AllTrue(kFloats, easy) ? 0 : laneBits(forInts(hn::Not(hn::Or(easy, outsideView(corners, viewport)))));
    if (hard != 0) spillClipSpace(corners);

    // Screen y points down, so a counter-clockwise triangle has a negative area.
    const IntMask negative = forInts(area < splat(0.0f)), positive = forInts(area > splat(0.0f));
    const bool keepNegative = draw.mirrored ? draw.keepBack : draw.keepFront;
    const bool keepPositive = draw.mirrored ? draw.keepFront : draw.keepBack;
    const Extent across(a.x, b.x, c.x, viewport.width), down(a.y, b.y, c.y, viewport.height);
    ready = ((keepNegative ? laneBits(negative) : 0) | (keepPositive ? laneBits(positive) : 0)) &
            laneBits(hn::And(forInts(easy), hn::And(across.spansSamples(viewport), down.spansSamples(viewport))));
    if (ready == 0) return;

    const auto wound = [&](Int ifNegative, Int otherwise)
                           MESHKILN_INLINE { return fromBits(hn::IfThenElse(negative, ifNegative, otherwise)); };
    const IntMask backwards = draw.mirrored ? negative : positive;
    const Vec3 plane =
        depthPlaneOf(corners, area) * hn::IfThenElse(forFloats(backwards), splat(kBackFaceDepth), splat(1.0f));
    const Int back = hn::IfThenElseZero(backwards, splat(INT32_MIN));
    storeFours({{fromBits(a.x), wound(c.x, b.x), wound(b.x, c.x)}, fromBits(a.y)}, fours[0]);
    storeFours({{wound(c.y, b.y), wound(b.y, c.y), plane.z}, plane.x}, fours[1]);
    storeFours({{plane.y, fromBits(back | splat(static_cast<int32_t>(drawIndex))),
                 fromBits(laneIndex() + splat(static_cast<int32_t>(first)))},
                fromBits(across.tiles(viewport.samples) | hn::ShiftLeft<8>(down.tiles(viewport.samples)))},
               fours[2]);
  }

  HWY_INLINE void copyTo(int lane, ScreenTriangle& triangle) const {
    HWY_UNROLL(3)
    for (int third = 0; third < 3; ++third)
      std::memcpy(reinterpret_cast<g3::vec4f*>(&triangle) + third, &fours[third][placeOfFour(lane)], sizeof(g3::vec4f));
  }

  HWY_INLINE void spillClipSpace(const Corner (&corners)[3]) {
    for (int i = 0; i < 3; ++i) {
      store(corners[i].clip.xyz.x, clip[i][0]);
      store(corners[i].clip.xyz.y, clip[i][1]);
      store(corners[i].clip.xyz.z, clip[i][2]);
      store(corners[i].clip.w, clip[i][3]);
    }
  }

  g3::vec4f clipCorner(int corner, int lane) const {
    return {clip[corner][0][lane], clip[corner][1][lane], clip[corner][2][lane], clip[corner][3][lane]};
  }
};

}  // namespace

void setUpTriangles(const SweepDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out) {
  g3::mat4f clipFromLocal = viewport.clipFromView() * draw.viewFromLocal;
  if (draw.source->style.onTop)
    for (int column = 0; column < 4; ++column) clipFromLocal.m[column * 4 + 2] = clipFromLocal.m[column * 4 + 3];

  const uint32_t end = range.first + range.count;
  for (uint32_t first = range.first; first < end; first += kLanes) {
    const uint32_t count = std::min<uint32_t>(kLanes, end - first);
    Corner corners[3];
    projectTriangles(draw, first, count, clipFromLocal, viewport, corners);
    SetUpLanes lanes;
    lanes.setUp(corners, draw, range.draw, first, viewport);
    for (uint32_t left = (lanes.ready | lanes.hard) & ((1u << count) - 1); left != 0; left &= left - 1) {
      const int i = std::countr_zero(left);
      if (HWY_UNLIKELY(lanes.hard >> i & 1)) {
        clipTriangle({lanes.clipCorner(0, i), lanes.clipCorner(1, i), lanes.clipCorner(2, i)}, draw, range.draw,
                     first + i, viewport, out);
        continue;
      }
      lanes.copyTo(i, out.emplace_back());
    }
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(setUpTriangles);

void setUpTriangles(const SweepDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out) {
  HWY_DYNAMIC_DISPATCH(setUpTriangles)(draw, range, viewport, out);
}

}  // namespace meshkiln::render
#endif
