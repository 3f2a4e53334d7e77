// Draws a cluster of small triangles into a tile, with one triangle in each lane: setting each up for whole blocks
// would cost far more than its few samples. Coverage and depth come out exactly as they do in blocks.
#if defined(MESHKILN_RASTER_CLUSTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_RASTER_CLUSTER_INL
#undef MESHKILN_RASTER_CLUSTER_INL
#else
#define MESHKILN_RASTER_CLUSTER_INL
#endif

#include "renderer/raster/corners-inl.hpp"
#include "renderer/raster/coverage-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// One sample that a triangle of a cluster covers, in a word: the triangle's place in the cluster, the row of samples
/// in the tile, and the pixel's column. Four samples lie in four rows to a pixel.
template <int kSamples>
struct ClusterSample {
  static constexpr int kRowShift = 8, kTriangleShift = 16;
  static constexpr int kRowBits = kSamples == 1 ? 0 : 2;

  Int triangle, x, y;
  Int sample;  ///< Its index in the pixel.

  HWY_INLINE explicit ClusterSample(Int words)
      : triangle(hn::ShiftRight<kTriangleShift>(words)), x(words & splat(kTileSide - 1)) {
    y = hn::ShiftRight<kRowShift + kRowBits>(words) & splat(kTileSide - 1);
    sample = hn::AndNot(hn::ShiftRight<kRowShift>(words), splat(kSamples - 1));
  }

  /// As sampleSlot().
  HWY_INLINE Int firstSlot() const {
    constexpr int kWidthBits = std::countr_zero(unsigned{kBlockWidth}),
                  kHeightBits = std::countr_zero(unsigned{kBlockHeight});
    const Int block =
        hn::ShiftLeft<kTileBits - kWidthBits>(hn::ShiftRight<kHeightBits>(y)) + hn::ShiftRight<kWidthBits>(x);
    return hn::Or3(hn::ShiftLeft<kRowBits + kWidthBits + kHeightBits>(block),
                   hn::ShiftLeft<kWidthBits>(y & splat(kBlockHeight - 1)), x & splat(kBlockWidth - 1));
  }
  HWY_INLINE Int slot() const { return firstSlot() | hn::ShiftLeft<std::countr_zero(unsigned{kLanes})>(sample); }

  /// Subpixels from a pixel's left edge to the sample in a row, as samplePosition() has it.
  static HWY_INLINE Int offsetInRow(Int row) {
    static_assert(samplePosition(4, 3).x == 160 && samplePosition(4, 2).x == 32 && samplePosition(4, 1).x == 224 &&
                  samplePosition(4, 0).x == 96);
    if constexpr (kSamples == 1) return splat(kSubpixels / 2);
    return (hn::ShiftLeft<7>(row) + hn::ShiftLeft<5>(row & splat(2)) + splat(160)) & splat(kSubpixels - 1);
  }
};

template <int kSamples>
class ClusterRasterizer {
 public:
  ClusterRasterizer(const TileJob& job, TileMemory& memory)
      : job_(job),
        memory_(memory),
        width_(std::min(kTileSide, job.viewport.width - job.x)),
        height_(std::min(kTileSide, job.viewport.height - job.y)) {}

  /// `shaded` keeps what a shader will need: ids, and the samples that passed.
  HWY_NOINLINE void drawAll(bool shaded) {
    const g3::mat4f clipFromView = job_.viewport.clipFromView();
    for (const uint64_t& key : memory_.queue.clusters) {
      if (&key != &memory_.queue.clusters.back())
        prefetchIndices(*memory_.queue.triangles[static_cast<uint32_t>(*(&key + 1))]);
      const auto place = static_cast<uint32_t>(key);
      const ScreenTriangle& proxy = *memory_.queue.triangles[place];
      if (isHidden(proxy)) continue;
      const SweepDraw& draw = job_.draws[proxy.draw];
      if (std::exchange(lastDraw_, &draw) != &draw) clipFromLocal_ = clipFromView * draw.viewFromLocal;
      const auto count = static_cast<uint32_t>(
          std::min<size_t>(Cluster::kTriangles, draw.source->geometry->triangleCount() - proxy.index));
      coveredCount_ = 0;
      for (uint32_t first = 0; first < count; first += kLanes)
        findCovered(draw, proxy.index, first, std::min<uint32_t>(kLanes, count - first));
      if (coveredCount_ == 0) continue;
      findDepths();
      shaded ? testDepths(place) : keepNearest();
    }
  }

 private:
  using Sample = ClusterSample<kSamples>;
  static constexpr int kRowStepBits = kSubpixelBits - Sample::kRowBits;
  static constexpr int kLargest = largestClusteredTriangle(1);
  static constexpr int kMostSamples = Cluster::kTriangles * (kLargest + 1) * (kLargest + 1) * kSamples + kLanes;

  HWY_INLINE void prefetchIndices(const ScreenTriangle& proxy) const {
    constexpr size_t kInLine = 16;
    const Buffer<uint32_t>& indices = job_.draws[proxy.draw].source->geometry->indices;
    const size_t first = size_t{proxy.index} * 3;
    for (size_t at = first; at < std::min<size_t>(first + 3 * Cluster::kTriangles, indices.size()); at += kInLine)
      __builtin_prefetch(&indices[at]);
  }

  HWY_INLINE bool isHidden(const ScreenTriangle& proxy) const {
    const PixelRect pixels = pixelsTouched(proxy, kSamples);
    const int left = std::max(pixels.left - job_.x, 0) / kBlockWidth,
              right = std::min(pixels.right - job_.x, width_ - 1) / kBlockWidth;
    const int top = std::max(pixels.top - job_.y, 0) / kBlockHeight,
              bottom = std::min(pixels.bottom - job_.y, height_ - 1) / kBlockHeight;
    const Float nearest = splat(proxy.depth);
    for (int row = top; row <= bottom; ++row) {
      const float* const depths = memory_.depths + row * kBlocksAcross * kSamples * kLanes;
      Float least = splat(Box::kHuge);
      for (int block = left; block <= right; ++block) {
        HWY_UNROLL(4)
        for (int sample = 0; sample < kSamples; ++sample)
          least = hn::Min(least, load(depths + (block * kSamples + sample) * kLanes));
      }
      if (!hn::AllTrue(kFloats, least > nearest)) return false;
    }
    return true;
  }

  /// Positive inside, for a point that is measured from the triangle's first corner.
  struct Edge {
    Float perX, perY, atCorner;

    HWY_INLINE Edge(Float fromX, Float fromY, Float toX, Float toY, Float winding)
        : perX((fromY - toY) * winding), perY((toX - fromX) * winding) {
      const Float zero = splat(0.0f);
      const FloatMask topLeft = hn::Or(perX > zero, hn::And(perX == zero, perY > zero));
      atCorner = hn::NegMulAdd(perX, fromX, hn::NegMulAdd(perY, fromY, hn::IfThenElseZero(topLeft, splat(1.0f))));
    }
  };

  /// Appends to `covered_`, for `count` of the cluster's triangles from its `first` on.
  HWY_INLINE void findCovered(const SweepDraw& draw, uint32_t cluster, uint32_t first, uint32_t count) {
    Corner corners[3];
    projectTriangles(draw, cluster + first, count, clipFromLocal_, job_.viewport, corners);
    const auto& [a, b, c] = corners;
    const Float abX = toFloat(b.x - a.x), abY = toFloat(b.y - a.y), acX = toFloat(c.x - a.x), acY = toFloat(c.y - a.y),
                zero = splat(0.0f);
    // Screen y points down, so a counter-clockwise triangle has a negative area.
    const Float area = abX * acY - acX * abY, front = draw.mirrored ? area : hn::Neg(area);
    const FloatMask back = front < zero, facing = draw.keepFront && draw.keepBack ? hn::Abs(front) > zero
                                                  : draw.keepBack                 ? back
                                                                                  : front > zero;
    const Int originX = splat(job_.x * kSubpixels), originY = splat(job_.y * kSubpixels),
              margin = splat(sampleMargin(kSamples));
    const Int left = hn::Max(hn::Min(a.x, hn::Min(b.x, c.x)) - originX, splat(0));
    const Int right = hn::Min(hn::Max(a.x, hn::Max(b.x, c.x)) - originX, splat(width_ * kSubpixels - 1));
    Int row =
        hn::Max(hn::ShiftRight<kRowStepBits>(hn::Min(a.y, hn::Min(b.y, c.y)) - originY + margin - splat(1)), splat(0));
    Int lastRow = hn::Min(hn::ShiftRight<kRowStepBits>(hn::Max(a.y, hn::Max(b.y, c.y)) - originY - margin),
                          splat(height_ * kSamples - 1));
    const IntMask live = hn::And(forInts(hn::And(hn::And(facing, a.inBand), hn::And(b.inBand, c.inBand))),
                                 ((right - left) | (lastRow - row)) > splat(-1));
    if (hn::AllFalse(kInts, live)) return;
    const auto most = [&](Int value) MESHKILN_INLINE {
      return hn::GetLane(hn::MaxOfLanes(kInts, hn::IfThenElseZero(live, value)));
    };
    const int rows = std::min(most(lastRow - row), kLargest * kSamples) + 1,
              columns = std::min(most(right - left) >> kSubpixelBits, kLargest) + 1;
    lastRow = hn::IfThenElse(live, lastRow, splat(-1));

    const Int cornerX = a.x - originX, cornerY = a.y - originY;
    const Vec3 plane = depthPlaneOf(corners, area) * hn::IfThenElse(back, splat(kBackFaceDepth), splat(1.0f));
    storeFours({plane, fromBits((cornerX & splat(0xFFFF)) | hn::ShiftLeft<16>(cornerY))}, planes_ + first);
    const Float winding = hn::CopySign(splat(1.0f), area);
    const Edge edges[3] = {
        {zero, zero, abX, abY, winding}, {abX, abY, acX, acY, winding}, {acX, acY, zero, zero, winding}};
    const Int triangle = hn::ShiftLeft<Sample::kTriangleShift>(laneIndex() + splat(static_cast<int32_t>(first)));
    uint32_t* next = covered_ + coveredCount_;
    for (int down = 0; down < rows; ++down, row = row + splat(1)) {
      const Int offset = Sample::offsetInRow(row),
                column = hn::ShiftRight<kSubpixelBits>(left - offset + splat(kSubpixels - 1));
      const Float y = toFloat(hn::ShiftLeft<kRowStepBits>(row) + margin - cornerY);
      const Float end = hn::IfThenElse(forFloats(row > lastRow), splat(-Box::kHuge), toFloat(right - cornerX));
      const Float inRow[3] = {mulAdd(edges[0].perY, y, edges[0].atCorner), mulAdd(edges[1].perY, y, edges[1].atCorner),
                              mulAdd(edges[2].perY, y, edges[2].atCorner)};
      Float x = toFloat(hn::ShiftLeft<kSubpixelBits>(column) + offset - cornerX);
      Int word = hn::Or3(triangle, hn::ShiftLeft<Sample::kRowShift>(row), column);
      for (int across = 0; across < columns; ++across) {
        const Float least = smallest({mulAdd(edges[0].perX, x, inRow[0]), mulAdd(edges[1].perX, x, inRow[1]),
                                      mulAdd(edges[2].perX, x, inRow[2])});
        next += appendLanes(word, forInts(hn::And(least > zero, x <= end)), next);
        x = x + float{kSubpixels};
        word = word + splat(1);
      }
    }
    coveredCount_ = static_cast<int>(next - covered_);
  }

  /// The operations of TriangleGroup and BlockTest, in their order.
  HWY_INLINE void findDepths() {
    store(splat(static_cast<int32_t>(covered_[coveredCount_ - 1])), covered_ + coveredCount_);
    for (int first = 0; first < coveredCount_; first += kLanes) {
      const Sample at(load(covered_ + first));
      const Vec4 plane = loadFours([&](int lane) MESHKILN_INLINE {
        return &planes_[kPlaceOfPlane[covered_[first + lane] >> Sample::kTriangleShift]].x;
      });
      const Int rowInPixel = splat(kSamples - 1) - at.sample;
      const Int fromX = Sample::offsetInRow(rowInPixel) - hn::ShiftRight<16>(hn::ShiftLeft<16>(bitsOf(plane.w)));
      const Int fromY =
          hn::ShiftLeft<kRowStepBits>(rowInPixel) + splat(sampleMargin(kSamples)) - hn::ShiftRight<16>(bitsOf(plane.w));
      const Float atSample = plane.xyz.z + (plane.xyz.x * toFloat(fromX) + plane.xyz.y * toFloat(fromY));
      store(bitsOf((toFloat(at.x) * (plane.xyz.x * float{kSubpixels}) +
                    toFloat(at.y) * (plane.xyz.y * float{kSubpixels})) +
                   atSample),
            depths_ + first);
      store(at.slot(), slots_ + first);
    }
  }

  HWY_INLINE void keepNearest() {
    for (int i = 0; i < coveredCount_; ++i) {
      float& held = memory_.depths[slots_[i]];
      held = std::bit_cast<float>(std::max(std::bit_cast<int32_t>(held), depths_[i]));
    }
  }

  HWY_INLINE void testDepths(uint32_t place) {
    Buffer<uint32_t>& passed = memory_.passedSamples;
    if (passed.size() < passedCount_ + coveredCount_ + kLanes)
      passed.resize(2 * (passedCount_ + coveredCount_ + kLanes));
    uint32_t *const start = passed.data() + passedCount_, *next = start;
    const int32_t firstId = memory_.idOf(place);
    float* const depths = memory_.depths;
    int32_t* const ids = memory_.ids;
    for (int i = 0, count = coveredCount_; i < count; ++i) {
      const uint32_t word = covered_[i], slot = slots_[i];
      const int32_t id = firstId + static_cast<int32_t>(word >> Sample::kTriangleShift), depth = depths_[i],
                    before = std::bit_cast<int32_t>(depths[slot]);
      // Neighbours mostly go the same way, so this is well predicted.
      if (depth <= before && (HWY_LIKELY(depth < before) || id < ids[slot])) continue;
      depths[slot] = std::bit_cast<float>(depth);
      ids[slot] = id;
      *next++ = word;
    }
    if (next != start)
      memory_.drawnClusters.push_back(
          {place, static_cast<uint32_t>(passedCount_), static_cast<uint32_t>(next - start)});
    passedCount_ += static_cast<size_t>(next - start);
  }

  static constexpr auto kPlaceOfPlane = [] {
    std::array<uint8_t, Cluster::kTriangles> places{};
    for (int i = 0; i < int{Cluster::kTriangles}; ++i)
      places[i] = static_cast<uint8_t>(i - i % kLanes + placeOfFour(i % kLanes));
    return places;
  }();

  const TileJob& job_;
  TileMemory& memory_;
  int width_, height_;  ///< Of the tile within the frame.
  const SweepDraw* lastDraw_ = nullptr;
  g3::mat4f clipFromLocal_;
  size_t passedCount_ = 0;
  int coveredCount_ = 0;
  /// For each triangle: the slopes of its depth, its depth at the first corner, and that corner in 16 bits each way.
  alignas(64) g3::vec4f planes_[Cluster::kTriangles];
  uint32_t covered_[kMostSamples], slots_[kMostSamples];
  int32_t depths_[kMostSamples];  ///< As bits, which are in the order of positive floats.
};

/// The fragments of a drawn cluster that are still seen, by triangle.
template <int kSamples>
struct ClusterFragments {
  static constexpr int kMostOfOne = (largestClusteredTriangle(1) + 2) * (largestClusteredTriangle(1) + 2);

  uint32_t seen;  ///< A bit for each triangle that has any.
  uint32_t counts[Cluster::kTriangles];
  uint32_t fragments[Cluster::kTriangles][kMostOfOne + kLanes];  ///< Without their slots.

  HWY_INLINE void collect(const TileMemory& memory, const TileMemory::DrawnCluster& cluster) {
    std::ranges::fill(counts, 0);
    uint32_t any = 0;
    const int32_t firstId = memory.idOf(cluster.place);
    for (uint32_t first = 0; first < cluster.count; first += kLanes) {
      const ClusterSample<kSamples> at(load(&memory.passedSamples[cluster.first + first]));
      uint32_t triangles[kLanes], slots[kLanes], pixels[kLanes], samples[kLanes];
      store(at.triangle, triangles);
      store(at.firstSlot(), slots);
      store(hn::ShiftLeft<kTileBits>(at.y) | at.x, pixels);
      store(at.sample, samples);
      for (uint32_t lane = 0; lane < std::min<uint32_t>(kLanes, cluster.count - first); ++lane) {
        const uint32_t triangle = triangles[lane];
        const int32_t id = firstId + static_cast<int32_t>(triangle), *const owners = memory.ids + slots[lane];
        uint32_t mask = 0;
        HWY_UNROLL(4)
        for (int sample = kSamples - 1; sample >= 0; --sample)
          mask = 2 * mask + (owners[sample * kLanes] == id ? 1 : 0);
        // Of a pixel's samples, the first that is seen speaks for all.
        const uint32_t speaks = (mask & (0 - mask)) >> samples[lane] & 1;
        fragments[triangle][counts[triangle]] = mask << Fragment::kMaskShift | pixels[lane];
        counts[triangle] += speaks;
        any |= speaks << triangle;
      }
    }
    seen = any;
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
