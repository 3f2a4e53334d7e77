// Finds the nearest opaque triangle at each sample of a tile. Ties go to the later triangle by its id, so the result
// does not depend on the order of drawing, and near things can be drawn first to hide whole blocks of the rest.
#if defined(MESHKILN_RASTER_VISIBILITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_RASTER_VISIBILITY_INL
#undef MESHKILN_RASTER_VISIBILITY_INL
#else
#define MESHKILN_RASTER_VISIBILITY_INL
#endif

#include "renderer/raster/cluster-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <int kSamples>
class Visibility {
 public:
  /// Unless it is `shaded`, only depths are kept.
  Visibility(const TileJob& job, TileMemory& memory, bool shaded) : job_(job), memory_(memory), shaded_(shaded) {
    memory_.firstId = memory_.idOf(static_cast<uint32_t>(memory_.queue.triangles.size()));
    if (memory_.firstId > INT32_MAX / 2) {
      std::fill(std::begin(memory_.ids), std::end(memory_.ids), 0);
      memory_.firstId = 1;
    }
    memory_.queue.fill(job.runs, job.draws);
    memory_.drawnClusters.clear();
    memory_.wholeBlocks.clear();
    const Float far = splat(job.viewport.farDepth());
    HWY_UNROLL(4)
    for (int i = 0; i < kTilePixels * kSamples; i += kLanes) store(far, memory_.depths + i);
    for (int i = 0; i < kPaddedBlocks; i += kLanes) store(far, farthest_ + i);
    std::ranges::fill(states_, BlockState::Empty);
  }

  /// Front faces come first, then clusters, then back faces.
  void drawOpaque() {
    const std::span<const TileQueue::Stretch> stretches = memory_.queue.opaque;
    const auto fronts =
        static_cast<size_t>(std::ranges::find(stretches, true, &TileQueue::Stretch::back) - stretches.begin());
    drawStretches(stretches.first(fronts));
    if (!memory_.queue.clusters.empty()) {
      ClusterRasterizer<kSamples>(job_, memory_).drawAll(shaded_);
      if (memory_.queue.clusters.size() > kFewClusters)
        std::ranges::fill(states_, BlockState::Mixed);
      else
        for (const uint64_t key : memory_.queue.clusters)
          mix(pixelsTouched(*memory_.queue.triangles[static_cast<uint32_t>(key)], kSamples));
      drawnSinceRefresh_ += memory_.queue.clusters.size() * Cluster::kTriangles / 2;
    }
    drawStretches(stretches.subspan(fronts));
  }

  /// Calls visit(group, lanes, entries) for each vector of the triangles at `places` in the queue.
  template <class Visit>
  HWY_INLINE void forEachGroup(std::span<const uint32_t> places, const Visit& visit) {
    forEachGroup<false>(places, visit);
  }

  /// Lets no more fragments pass in the samples that the layers hide. Their ids stay.
  void hideBehind(const Layers& layers) {
    for (uint32_t pixel = 0; pixel < kTilePixels; ++pixel)
      for (uint32_t left = layers.hiddenSamples(pixel); left != 0; left &= left - 1)
        memory_.depths[sampleSlot(pixel, kSamples) + std::countr_zero(left) * kLanes] = Box::kHuge;
    refreshFarthest();
  }

  /// At most once for each entry of a group.
  void addCandidate(uint32_t triangle, uint32_t block) {
    memory_.candidates[candidateCount_++] = {triangle, block};
    states_[block] = BlockState::Mixed;
    ++drawnSinceRefresh_;
  }
  std::span<const TileMemory::Candidate> candidates() const { return {memory_.candidates.data(), candidateCount_}; }

  /// For one of TileMemory::wholeBlocks: whether its triangle is still all that the block shows.
  bool isStillWhole(uint32_t block) const { return states_[block] == BlockState::Whole; }

 private:
  enum class BlockState : uint8_t { Empty, Whole, Mixed };

  static constexpr size_t kFewClusters = 16;
  static constexpr int kPaddedBlocks = kTileBlocks + 4 * kBlocksAcross + kLanes;  // Listing looks past the last row.

  /// With `kListsWhole`, blocks that a triangle covers wholly go to `wholeEntries_` and not to `visit`.
  template <bool kListsWhole, class Visit>
  HWY_INLINE void forEachGroup(std::span<const uint32_t> places, const Visit& visit) {
    for (size_t first = 0; first < places.size(); first += kLanes) {
      const std::span<const uint32_t> group = places.subspan(first, std::min<size_t>(kLanes, places.size() - first));
      if (drawnSinceRefresh_ >= 4 * kTileBlocks) refreshFarthest();
      const size_t count = setUpGroup(group, kListsWhole), most = candidateCount_ + count + wholeCount_;
      if (HWY_UNLIKELY(memory_.candidates.size() <= most)) memory_.candidates.resize(2 * (most + 1));
      visit(group, lanes_, std::span<const uint32_t>(entries_, count));
    }
  }

  HWY_NOINLINE void drawStretches(std::span<const TileQueue::Stretch> stretches) {
    for (const TileQueue::Stretch& stretch : stretches) {
      if (drawnSinceRefresh_ >= kTileBlocks / 2) refreshFarthest();
      forEachGroup<true>(stretch.places, [&](std::span<const uint32_t> group, const TriangleGroup<kSamples>&,
                                             std::span<const uint32_t> entries) MESHKILN_INLINE {
        const size_t count = wholeCount_ > 0 ? fillEmptyBlocks(group, entries.size()) : entries.size();
        shaded_ ? drawBlocks(group, {entries_, count}) : drawDepths({entries_, count});
      });
    }
  }

  /// Returns the number of entries.
  HWY_NOINLINE size_t setUpGroup(std::span<const uint32_t> group, bool listsWhole) {
    const ScreenTriangle* triangles[kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane)
      triangles[lane] = memory_.queue.triangles[group[std::min(lane, group.size() - 1)]];
    lanes_.setUp(triangles, job_);
    size_t count = 0, wholeCount = 0;
    const IntMask wanted = hn::FirstN(kInts, listsWhole ? kLanes : 0);
    const auto takeWhole = [&](Int entries, IntMask whole) MESHKILN_INLINE {
      wholeCount += appendLanes(entries, hn::And(whole, wanted), wholeEntries_ + wholeCount);
      return hn::And(whole, wanted);
    };
    for (int lane = 0; lane < std::ssize(group); ++lane)
      count += lanes_.listBlocks(lane, farthest_, entries_ + count, takeWhole);
    wholeCount_ = wholeCount;
    return count;
  }

  /// An empty block that a triangle covers needs no tests. The others join the `count` entries, whose number it
  /// returns.
  HWY_INLINE size_t fillEmptyBlocks(std::span<const uint32_t> group, size_t count) {
    const size_t before = memory_.wholeBlocks.size();
    memory_.wholeBlocks.resize(before + wholeCount_);
    TileMemory::Candidate* next = memory_.wholeBlocks.data() + before;
    const float far = job_.viewport.farDepth();
    for (const uint32_t entry : std::span(wholeEntries_, wholeCount_)) {
      const uint32_t lane = laneOfEntry(entry), block = blockOfEntry(entry);
      const Float rise = toFloat(laneX() + splat(blockX(block))) * lanes_.depthPerX[lane] +
                         toFloat(laneY() + splat(blockY(block))) * lanes_.depthPerY[lane];
      if (states_[block] != BlockState::Empty ||
          !hn::AllTrue(kFloats, rise + lanes_.farthestSample[lane] > splat(far))) {
        entries_[count++] = entry;
        continue;
      }
      const Int id = splat(memory_.idOf(group[lane]));
      HWY_UNROLL(4)
      for (int sample = 0; sample < kSamples; ++sample) {
        const size_t slot = (size_t{block} * kSamples + sample) * kLanes;
        store(rise + lanes_.depthAtSample[sample][lane], memory_.depths + slot);
        store(id, memory_.ids + slot);
      }
      states_[block] = BlockState::Whole;
      *next++ = {group[lane], block};
    }
    drawnSinceRefresh_ += static_cast<size_t>(next - memory_.wholeBlocks.data()) - before;
    memory_.wholeBlocks.resize(static_cast<size_t>(next - memory_.wholeBlocks.data()));
    return count;
  }

  HWY_INLINE void drawBlocks(std::span<const uint32_t> group, std::span<const uint32_t> entries) {
    auto* const depths = reinterpret_cast<int32_t*>(memory_.depths);  // Positive floats are in the order of their bits.
    int32_t* const ids = memory_.ids;
    const int32_t firstId = memory_.firstId;
    TileMemory::Candidate *const start = memory_.candidates.data() + candidateCount_, *next = start;
    for (const uint32_t entry : entries) {
      const uint32_t triangle = group[laneOfEntry(entry)], block = blockOfEntry(entry);
      const Int id = splat(firstId + static_cast<int32_t>(triangle << Cluster::kTriangleBits));
      const BlockTest<kSamples> test(lanes_, entry);
      IntMask any = hn::FirstN(kInts, 0);
      HWY_UNROLL(4)
      for (int sample = 0; sample < kSamples; ++sample) {
        const size_t slot = (size_t{block} * kSamples + sample) * kLanes;
        // With its sign set, the depth of a sample that is not covered is less than any.
        const Int depth = hn::OrAnd(bitsOf(test.depth(sample)), test.coverage(sample), splat(INT32_MIN));
        const Int depthBefore = load(depths + slot), idBefore = load(ids + slot), older = idBefore - id;
        const IntMask nearer = depth > depthBefore + hn::BroadcastSignBit(older);
        store(hn::Max(depth, depthBefore), depths + slot);
        store(idBefore - hn::IfThenElseZero(nearer, older), ids + slot);
        any = hn::Or(any, nearer);
      }
      *next = {triangle, block};
      next += hn::AllFalse(kInts, any) ? 0 : 1;
    }
    for (const TileMemory::Candidate& candidate : std::span(start, next)) states_[candidate.block] = BlockState::Mixed;
    candidateCount_ += static_cast<size_t>(next - start);
    drawnSinceRefresh_ += static_cast<size_t>(next - start);
  }

  HWY_INLINE void drawDepths(std::span<const uint32_t> entries) {
    auto* const depths = reinterpret_cast<int32_t*>(memory_.depths);
    for (const uint32_t entry : entries) {
      const BlockTest<kSamples> test(lanes_, entry);
      for (int sample = 0; sample < kSamples; ++sample) {
        int32_t* const held = depths + (size_t{blockOfEntry(entry)} * kSamples + sample) * kLanes;
        store(hn::Max(hn::OrAnd(bitsOf(test.depth(sample)), test.coverage(sample), splat(INT32_MIN)), load(held)),
              held);
      }
      states_[blockOfEntry(entry)] = BlockState::Mixed;
    }
    drawnSinceRefresh_ += entries.size() / 2;
  }

  /// `pixels` are the frame's.
  void mix(PixelRect pixels) {
    const auto inTile = [](int pixel) { return std::clamp(pixel, 0, kTileSide - 1); };
    const int left = inTile(pixels.left - job_.x) / kBlockWidth, right = inTile(pixels.right - job_.x) / kBlockWidth;
    for (int row = inTile(pixels.top - job_.y) / kBlockHeight; row <= inTile(pixels.bottom - job_.y) / kBlockHeight;
         ++row)
      for (int column = left; column <= right; ++column) states_[row * kBlocksAcross + column] = BlockState::Mixed;
  }

  HWY_NOINLINE void refreshFarthest() {
    drawnSinceRefresh_ = 0;
    for (int first = 0; first < kTileBlocks; first += kLanes) {
      alignas(64) float byPixel[kLanes][kLanes];
      for (int block = 0; block < kLanes; ++block) {
        const float* const depths = memory_.depths + (first + block) * kSamples * kLanes;
        Float least = load(depths);
        HWY_UNROLL(3)
        for (int sample = 1; sample < kSamples; ++sample) least = hn::Min(least, load(depths + sample * kLanes));
        store(least, byPixel[block]);
      }
      Float least = load(byPixel[0]);
      if constexpr (kLanes >= 4) {
        least = splat(Box::kHuge);
        for (int pixel = 0; pixel < kLanes; pixel += 4) {
          const Vec4 four = loadFours([&](int block) MESHKILN_INLINE { return &byPixel[block][pixel]; });
          least = hn::Min(least, hn::Min(smallest(four.xyz), four.w));
        }
      }
      store(least, farthest_ + first);
    }
  }

  const TileJob& job_;
  TileMemory& memory_;
  bool shaded_;
  size_t candidateCount_ = 0, wholeCount_ = 0;
  size_t drawnSinceRefresh_ = 0;  ///< Roughly, in blocks.
  TriangleGroup<kSamples> lanes_;
  alignas(64) float farthest_[kPaddedBlocks];  ///< No sample of the block has a smaller depth.
  BlockState states_[kTileBlocks];
  uint32_t entries_[kLanes * kTileBlocks + kLanes + 1], wholeEntries_[kLanes * kTileBlocks + kLanes];
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
