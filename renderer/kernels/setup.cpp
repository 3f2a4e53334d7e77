// Transforms, culls and snaps triangles, a vector of them at a time.
// Corners are transformed for each triangle: that costs less than keeping transformed vertices in memory.
#include <bit>

#include "renderer/frame/bins.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/kernels/setup.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {
namespace {

struct Corner {
  Vec4 clip;
  Int x, y;
  Float depth;
  FloatMask inBand;  ///< In front of the near plane, inside the guard band, and finite.
};

HWY_INLINE Corner projectCorner(const g3::vec4f* positions, const uint32_t* indices, const g3::mat4f& clipFromLocal,
                                const Viewport& viewport) {
  const Vec3 local = loadFours([&](int lane) { return &positions[indices[lane * 3]].x; }).xyz;
  const Vec4 clip{transformPoint(clipFromLocal, local), rowTimesPoint(clipFromLocal, 3, local)};
  const Float inverseW = 1.0f / clip.w;
  const Float x = clip.xyz.x * inverseW, y = clip.xyz.y * inverseW;
  const Float band = splat(kGuardBand - 1);  // What the clipper would touch must not pass by rounding.
  return {clip, roundToInt(x) + splat(viewport.width * kSubpixels / 2),
          roundToInt(y) + splat(viewport.height * kSubpixels / 2), clip.xyz.z * inverseW,
          hn::And(clip.xyz.z <= clip.w, hn::And(hn::Abs(x) < band, hn::Abs(y) < band))};
}

/// Whether a line of samples inside the frame lies between the corners, along one axis.
HWY_INLINE IntMask spansSamples(Int a, Int b, Int c, int size, int samples) {
  const int spacingBits = samples == 1 ? kSubpixelBits : kSubpixelBits - 2;
  const Int half = splat(1 << (spacingBits - 1));
  const Int low = hn::Max(hn::Min(a, hn::Min(b, c)), splat(0));
  const Int high = hn::Min(hn::Max(a, hn::Max(b, c)), splat(size * kSubpixels - 1));
  return hn::ShiftRightSame(high + half, spacingBits) > hn::ShiftRightSame(low + half - splat(1), spacingBits);
}

/// Whether all three corners lie beyond the same side of the view.
HWY_INLINE FloatMask outsideView(const Corner (&corners)[3], const Viewport& viewport) {
  const auto all = [&](auto outside) HWY_ATTR {
    return hn::And(outside(corners[0].clip), hn::And(outside(corners[1].clip), outside(corners[2].clip)));
  };
  const float right = static_cast<float>(viewport.width * kSubpixels) / 2;
  const float bottom = static_cast<float>(viewport.height * kSubpixels) / 2;
  return hn::Or(hn::Or(hn::Or(all([&](const Vec4& p) HWY_ATTR { return p.xyz.x > p.w * right; }),
                              all([&](const Vec4& p) HWY_ATTR { return p.xyz.x < p.w * -right; })),
                       hn::Or(all([&](const Vec4& p) HWY_ATTR { return p.xyz.y > p.w * bottom; }),
                              all([&](const Vec4& p) HWY_ATTR { return p.xyz.y < p.w * -bottom; }))),
                all([&](const Vec4& p) HWY_ATTR { return p.xyz.z > p.w; }));
}

/// A vector of triangles, spilled so that single lanes can be picked.
struct SetUpLanes {
  int32_t x[3][kLanes], y[3][kLanes];
  float depth[kLanes], depthPerX[kLanes], depthPerY[kLanes];
  float clip[3][4][kLanes];
  uint32_t ready = 0;  ///< Bits of the lanes that are set up.
  uint32_t hard = 0;   ///< Bits of the lanes that need clipTriangle().

  HWY_INLINE void setUp(const Corner (&corners)[3], const PassDraw& draw, const Viewport& viewport) {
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
    ready = ((keepNegative ? laneBits(negative) : 0) | (keepPositive ? laneBits(positive) : 0)) &
            laneBits(hn::And(forInts(easy), hn::And(spansSamples(a.x, b.x, c.x, viewport.width, viewport.samples),
                                                    spansSamples(a.y, b.y, c.y, viewport.height, viewport.samples))));
    if (ready == 0) return;

    store(a.x, x[0]);
    store(a.y, y[0]);
    store(hn::IfThenElse(negative, c.x, b.x), x[1]);
    store(hn::IfThenElse(negative, c.y, b.y), y[1]);
    store(hn::IfThenElse(negative, b.x, c.x), x[2]);
    store(hn::IfThenElse(negative, b.y, c.y), y[2]);
    const Float toB = b.depth - a.depth, toC = c.depth - a.depth, inverseArea = 1.0f / area;
    store(a.depth, depth);
    store((toB * acY - toC * abY) * inverseArea, depthPerX);
    store((toC * abX - toB * acX) * inverseArea, depthPerY);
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

void setUpTriangles(const PassDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out) {
  g3::mat4f clipFromLocal = viewport.clipFromView() * draw.viewFromLocal;
  if (draw.source->style.onTop)
    for (int column = 0; column < 4; ++column) clipFromLocal.m[column * 4 + 2] = clipFromLocal.m[column * 4 + 3];

  const uint32_t end = range.first + range.count;
  for (uint32_t first = range.first; first < end; first += kLanes) {
    const uint32_t* indices = &draw.source->geometry->indices[size_t{first} * 3];
    const uint32_t count = std::min<uint32_t>(kLanes, end - first);
    uint32_t padded[kLanes * 3];
    if (count < kLanes) {
      std::fill(std::copy_n(indices, count * 3, padded), std::end(padded), indices[0]);
      indices = padded;
    }
    const Corner corners[3] = {projectCorner(draw.positions, indices, clipFromLocal, viewport),
                               projectCorner(draw.positions, indices + 1, clipFromLocal, viewport),
                               projectCorner(draw.positions, indices + 2, clipFromLocal, viewport)};
    SetUpLanes lanes;
    lanes.setUp(corners, draw, viewport);
    for (uint32_t left = (lanes.ready | lanes.hard) & ((1u << count) - 1); left != 0; left &= left - 1) {
      const int i = std::countr_zero(left);
      if (HWY_UNLIKELY(lanes.hard >> i & 1)) {
        clipTriangle({lanes.clipCorner(0, i), lanes.clipCorner(1, i), lanes.clipCorner(2, i)}, draw, range.draw,
                     first + i, viewport, out);
        continue;
      }
      out.emplace_back() = {{lanes.x[0][i], lanes.x[1][i], lanes.x[2][i]},
                            {lanes.y[0][i], lanes.y[1][i], lanes.y[2][i]},
                            lanes.depth[i],
                            lanes.depthPerX[i],
                            lanes.depthPerY[i],
                            range.draw,
                            first + i};
    }
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(setUpTriangles);

void setUpTriangles(const PassDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out) {
  HWY_DYNAMIC_DISPATCH(setUpTriangles)(draw, range, viewport, out);
}

}  // namespace meshkiln::render
#endif
