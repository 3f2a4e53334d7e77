// Which samples of a tile a triangle covers: exact fixed-point edge functions with the top-left rule.
// A vector holds one sample of each pixel in a block.
#if defined(MESHKILN_RASTER_COVERAGE_INL) == defined(HWY_TARGET_TOGGLE)
#include <algorithm>
#include <bit>

#ifdef MESHKILN_RASTER_COVERAGE_INL
#undef MESHKILN_RASTER_COVERAGE_INL
#else
#define MESHKILN_RASTER_COVERAGE_INL
#endif

#include "renderer/raster/tile.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

inline constexpr int kBlockWidth = kLanes >= 8 ? 4 : kLanes == 4 ? 2 : 1;
inline constexpr int kBlockHeight = kLanes / kBlockWidth;
inline constexpr int kBlocksAcross = kTileSide / kBlockWidth;
inline constexpr int kTileBlocks = kTilePixels / kLanes;

HWY_INLINE Int laneX() { return laneIndex() & splat(kBlockWidth - 1); }
HWY_INLINE Int laneY() { return hn::ShiftRight<kBlockWidth / 2>(laneIndex()); }
constexpr int blockX(uint32_t block) { return static_cast<int>(block % kBlocksAcross) * kBlockWidth; }
constexpr int blockY(uint32_t block) { return static_cast<int>(block / kBlocksAcross) * kBlockHeight; }

/// Where a pixel's first sample lies in the visibility buffer. The others follow a vector apart.
constexpr uint32_t sampleSlot(uint32_t pixel, int samples) {
  const uint32_t x = pixel % kTileSide, y = pixel / kTileSide;
  const uint32_t block = y / kBlockHeight * kBlocksAcross + x / kBlockWidth;
  return block * samples * kLanes + y % kBlockHeight * kBlockWidth + x % kBlockWidth;
}

/// An entry of a list of blocks also says which lane of a TriangleGroup may cover the block.
constexpr uint32_t laneOfEntry(uint32_t entry) { return entry >> 16; }
constexpr uint32_t blockOfEntry(uint32_t entry) { return entry & 0xFFFF; }

/// A vector of triangles, set up together for one tile and then spilled, so that each can be drawn alone.
template <int kSamples>
struct TriangleGroup {
  /// A sample of the tile's pixel (x, y) is inside if perX * x + perY * y + atSample is not negative.
  struct Edge {
    int32_t perX[kLanes], perY[kLanes], atSample[kSamples][kLanes];
    int32_t
        blockMaximum[kLanes];  ///< The most that the function exceeds its first two terms by, in the block at (x, y).
    int32_t blockMinimum[kLanes];
  };

  alignas(64) Edge edges[3];
  float depthPerX[kLanes], depthPerY[kLanes], depthAtSample[kSamples][kLanes];  ///< As in DepthPlane.
  float nearestSample[kLanes];                                                  ///< The largest of `depthAtSample`.
  float farthestSample[kLanes];                                                 ///< The smallest.
  float nearest[kLanes];  ///< No sample within the triangle's bounds has a larger depth.
  int32_t firstBlock[kLanes];
  int32_t moreColumns[kLanes], moreRows[kLanes];  ///< Of blocks, past the first.

  HWY_INLINE void setUp(const ScreenTriangle* const (&triangles)[kLanes], const TileJob& job) {
    const auto third = [&](int index) MESHKILN_INLINE {
      return loadFours([&](int lane)
                           MESHKILN_INLINE { return reinterpret_cast<const float*>(triangles[lane]) + 4 * index; });
    };
    const Vec4 first = third(0), second = third(1);
    const Int originX = splat(job.x * kSubpixels), originY = splat(job.y * kSubpixels);
    const Int x[3] = {bitsOf(first.xyz.x) - originX, bitsOf(first.xyz.y) - originX, bitsOf(first.xyz.z) - originX};
    const Int y[3] = {bitsOf(first.w) - originY, bitsOf(second.xyz.x) - originY, bitsOf(second.xyz.y) - originY};
    const PixelSpan across(x, job.viewport.width - job.x), down(y, job.viewport.height - job.y);
    const auto column = [](Int pixel) MESHKILN_INLINE { return hn::ShiftRight<kBlockWidth / 2>(pixel); };
    const auto row = [](Int pixel) MESHKILN_INLINE { return hn::ShiftRight<kBlockHeight / 2>(pixel); };
    store(row(down.first) * splat(kBlocksAcross) + column(across.first), firstBlock);
    store(column(across.last) - column(across.first), moreColumns);
    store(row(down.last) - row(down.first), moreRows);
    setUpDepth(second.xyz.z, second.w, third(2).xyz.x, x[0], y[0], across, down);
    HWY_UNROLL(3)
    for (int i = 0; i < 3; ++i) setUpEdge(x[i], y[i], x[(i + 1) % 3], y[(i + 1) % 3], edges[i]);
    const IntMask large = hn::Max(across.subpixels, down.subpixels) > splat(kTileSide * kSubpixels);
    for (uint32_t left = laneBits(large); left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      widenEdges(lane, *triangles[lane], job);
    }
    findBlockMaxima();
  }

  /// Lists the blocks that one triangle may cover and in which it may be nearer than `farthest`, and returns their
  /// number. It may write a vector past them. takeWhole(entries, whole) may keep some of the blocks that it covers
  /// wholly off the list, and returns which.
  template <class TakeWhole>
  HWY_INLINE int listBlocks(int lane, const float* farthest, uint32_t* entries, const TakeWhole& takeWhole) const {
    const int wide = moreColumns[lane], tall = moreRows[lane];
    if ((wide | tall) > 1) return listBlocksOfLarge(lane, farthest, entries, takeWhole);
    // A small triangle has up to four, and a branch on how many would often be mispredicted.
    int count = 0;
    const auto add = [&](int offset, int touched) MESHKILN_INLINE {
      entries[count] = static_cast<uint32_t>(lane << 16 | (firstBlock[lane] + offset));
      count += touched & (nearest[lane] >= farthest[firstBlock[lane] + offset] ? 1 : 0);
    };
    add(0, 1);
    add(1, wide);
    add(kBlocksAcross, tall);
    add(kBlocksAcross + 1, wide & tall);
    return count;
  }

 private:
  /// The pixels of the tile that may have a sample between the corners, along one axis.
  struct PixelSpan {
    Int first, last;
    Int subpixels;  ///< From the lowest corner to the highest.

    HWY_INLINE PixelSpan(const Int (&corners)[3], int pixelsLeftInFrame) {
      const Int low = hn::Min(corners[0], hn::Min(corners[1], corners[2])),
                high = hn::Max(corners[0], hn::Max(corners[1], corners[2]));
      const Int end = splat(std::min(pixelsLeftInFrame, kTileSide) - 1);
      first = clamp(hn::ShiftRight<kSubpixelBits>(low + splat(sampleMargin(kSamples) - 1)), splat(0), end);
      last = clamp(hn::ShiftRight<kSubpixelBits>(high - splat(sampleMargin(kSamples))), first, end);
      subpixels = high - low;
    }
  };

  HWY_INLINE void setUpDepth(Float depth, Float perSubpixelX, Float perSubpixelY, Int x, Int y, const PixelSpan& across,
                             const PixelSpan& down) {
    const Float perX = perSubpixelX * float{kSubpixels}, perY = perSubpixelY * float{kSubpixels};
    store(perX, depthPerX);
    store(perY, depthPerY);
    Float largest = splat(-Box::kHuge), least = splat(Box::kHuge);
    HWY_UNROLL(4)
    for (int sample = 0; sample < kSamples; ++sample) {
      const SamplePosition at = samplePosition(kSamples, sample);
      const Float atSample =
          depth + (perSubpixelX * toFloat(splat(at.x) - x) + perSubpixelY * toFloat(splat(at.y) - y));
      store(atSample, depthAtSample[sample]);
      largest = hn::Max(largest, atSample);
      least = hn::Min(least, atSample);
    }
    store(least, farthestSample);
    store(largest, nearestSample);
    // Rounding keeps order, so the operations of BlockTest at the nearest corner bound it exactly.
    const auto rise = [](Float slope, const PixelSpan& span)
                          MESHKILN_INLINE { return hn::Max(toFloat(span.first) * slope, toFloat(span.last) * slope); };
    store((rise(perX, across) + rise(perY, down)) + largest, nearest);
  }

  /// The ends are in subpixels from the tile's corner. Products fit 32 bits for a triangle no larger than a tile.
  /// Steps are whole pixels, so dropping the subpixel bits keeps every sign.
  static HWY_INLINE void setUpEdge(Int fromX, Int fromY, Int toX, Int toY, Edge& edge) {
    const Int perX = fromY - toY, perY = toX - fromX, zero = splat(0);
    const IntMask topLeft = hn::Or(perX > zero, hn::And(perX == zero, perY > zero));
    const Int atCorner = hn::IfThenZeroElse(topLeft, splat(-1)) - perX * fromX - perY * fromY;
    store(perX, edge.perX);
    store(perY, edge.perY);
    HWY_UNROLL(4)
    for (int sample = 0; sample < kSamples; ++sample) {
      const SamplePosition at = samplePosition(kSamples, sample);
      store(hn::ShiftRight<kSubpixelBits>(atCorner + perX * splat(at.x) + perY * splat(at.y)), edge.atSample[sample]);
    }
  }

  /// setUpEdge() in 64 bits. The clamp keeps every sign, as a function changes by less than 2^30 across a tile.
  HWY_INLINE void widenEdges(int lane, const ScreenTriangle& triangle, const TileJob& job) {
    for (int i = 0; i < 3; ++i) {
      const int64_t perX = edges[i].perX[lane], perY = edges[i].perY[lane];
      const bool topLeft = (perX > 0) | ((perX == 0) & (perY > 0));
      const int64_t atCorner =
          perX * (job.x * kSubpixels - triangle.x[i]) + perY * (job.y * kSubpixels - triangle.y[i]) - (topLeft ? 0 : 1);
      HWY_UNROLL(4)
      for (int sample = 0; sample < kSamples; ++sample) {
        const SamplePosition at = samplePosition(kSamples, sample);
        const int64_t value = (atCorner + perX * at.x + perY * at.y) >> kSubpixelBits;
        edges[i].atSample[sample][lane] = static_cast<int32_t>(std::clamp<int64_t>(value, -(1 << 30), 1 << 30));
      }
    }
  }

  HWY_INLINE void findBlockMaxima() {
    HWY_UNROLL(3)
    for (Edge& edge : edges) {
      Int most = load(edge.atSample[0]), least = most;
      HWY_UNROLL(3)
      for (int sample = 1; sample < kSamples; ++sample) {
        most = hn::Max(most, load(edge.atSample[sample]));
        least = hn::Min(least, load(edge.atSample[sample]));
      }
      store(least + hn::Min(load(edge.perX), splat(0)) * splat(kBlockWidth - 1) +
                hn::Min(load(edge.perY), splat(0)) * splat(kBlockHeight - 1),
            edge.blockMinimum);
      store(most + hn::Max(load(edge.perX), splat(0)) * splat(kBlockWidth - 1) +
                hn::Max(load(edge.perY), splat(0)) * splat(kBlockHeight - 1),
            edge.blockMaximum);
    }
  }

  /// Tests a patch of blocks at a time, one in each lane.
  template <class TakeWhole>
  HWY_INLINE int listBlocksOfLarge(int lane, const float* farthest, uint32_t* entries,
                                   const TakeWhole& takeWhole) const {
    constexpr int kAcross = std::min(kLanes, 4), kDown = kLanes / kAcross;
    const auto first = static_cast<uint32_t>(firstBlock[lane]);
    const Int x = (laneIndex() & splat(kAcross - 1)) * splat(kBlockWidth),
              y = hn::ShiftRight<2>(laneIndex()) * splat(kBlockHeight);
    const Int offsets = (laneIndex() & splat(kAcross - 1)) + hn::ShiftRight<2>(laneIndex()) * splat(kBlocksAcross);
    const Int nearX = splat(depthPerX[lane] > 0 ? kBlockWidth - 1 : 0),
              nearY = splat(depthPerY[lane] > 0 ? kBlockHeight - 1 : 0);
    const int wide = moreColumns[lane], tall = moreRows[lane];
    int count = 0;
    for (int column = 0, row = 0; row <= tall;) {
      const uint32_t block = first + row * kBlocksAcross + column;
      const Int atX = x + splat(blockX(block)), atY = y + splat(blockY(block));
      Int outside = (splat((wide - column) * kBlockWidth) - x) | (splat((tall - row) * kBlockHeight) - y),
          partly = splat(0);
      HWY_UNROLL(3)
      for (const Edge& edge : edges) {
        const Int atBlock = atX * splat(edge.perX[lane]) + atY * splat(edge.perY[lane]);
        outside = outside | (atBlock + splat(edge.blockMaximum[lane]));
        partly = partly | (atBlock + splat(edge.blockMinimum[lane]));
      }
      const Float depth =
          (toFloat(atX + nearX) * depthPerX[lane] + toFloat(atY + nearY) * depthPerY[lane]) + nearestSample[lane];
      const Float hidden =
          loadBlocks(kFloats, 0, [&](int at) MESHKILN_INLINE { return farthest + block + at / 4 * kBlocksAcross; });
      const Int entry = offsets + splat(static_cast<int32_t>(lane << 16 | block));
      const IntMask touched = hn::And(outside > splat(-1), forInts(depth >= hidden));
      count += appendLanes(entry, hn::AndNot(takeWhole(entry, hn::And(touched, partly > splat(-1))), touched),
                           entries + count);
      // One loop, not two, as the end of each is likely to be mispredicted.
      const int inRow = (column + kAcross - wide - 1) >> 31;
      column = (column + kAcross) & inRow;
      row += kDown & ~inRow;
    }
    return count;
  }
};

/// One triangle of a group at one block.
template <int kSamples>
class BlockTest {
 public:
  HWY_INLINE BlockTest(const TriangleGroup<kSamples>& group, uint32_t entry)
      : group_(group), lane_(laneOfEntry(entry)) {
    const Int x = laneX() + splat(blockX(blockOfEntry(entry))), y = laneY() + splat(blockY(blockOfEntry(entry)));
    HWY_UNROLL(3)
    for (int i = 0; i < 3; ++i)
      edges_[i] = x * splat(group.edges[i].perX[lane_]) + y * splat(group.edges[i].perY[lane_]);
    rise_ = toFloat(x) * group.depthPerX[lane_] + toFloat(y) * group.depthPerY[lane_];
  }

  /// Negative where the sample is not covered.
  HWY_INLINE Int coverage(int sample) const {
    const auto edge = [&](int i) MESHKILN_INLINE { return edges_[i] + splat(group_.edges[i].atSample[sample][lane_]); };
    return hn::Or3(edge(0), edge(1), edge(2));
  }
  HWY_INLINE IntMask covers(int sample) const { return coverage(sample) > splat(-1); }

  HWY_INLINE Float depth(int sample) const { return rise_ + group_.depthAtSample[sample][lane_]; }

 private:
  const TriangleGroup<kSamples>& group_;
  size_t lane_;
  Int edges_[3];
  Float rise_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
