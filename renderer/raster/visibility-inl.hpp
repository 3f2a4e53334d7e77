// Finds the nearest opaque triangle at each sample of a tile. Ties go to the later triangle by its id, so the result
// does not depend on the order of drawing, and near things can be drawn first to hide whole blocks of the rest.
#if defined(MESHKILN_RASTER_VISIBILITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_RASTER_VISIBILITY_INL
#undef MESHKILN_RASTER_VISIBILITY_INL
#else
#define MESHKILN_RASTER_VISIBILITY_INL
#endif

#include "renderer/raster/coverage-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <int kSamples>
class Visibility {
 public:
  Visibility(const TileJob& job, TileMemory& memory) : job_(job), memory_(memory) {
    memory_.firstId += static_cast<int32_t>(memory_.queue.triangles.size());
    if (memory_.firstId > 1 << 30) {
      std::fill(std::begin(memory_.ids), std::end(memory_.ids), 0);
      memory_.firstId = 1;
    }
    memory_.queue.fill(job.runs, job.draws);
    const Float far = splat(job.viewport.farDepth());
    for (int i = 0; i < kTilePixels * kSamples; i += kLanes) store(far, memory_.depths + i);
    for (int i = 0; i < kPaddedBlocks; i += kLanes) store(far, farthest_ + i);
  }

  void drawOpaque() {
    for (const TileQueue::Stretch& stretch : memory_.queue.opaque) {
      if (candidateCount_ >= candidatesAtRefresh_ + kTileBlocks / 2) refreshFarthest();
      forEachGroup(stretch.places,
                   [&](std::span<const uint32_t> group, const TriangleGroup<kSamples>& lanes,
                       std::span<const uint32_t> entries) MESHKILN_INLINE { drawBlocks(group, lanes, entries); });
    }
  }

  /// Calls visit(group, lanes, entries) for each vector of the triangles at `places` in the queue.
  template <class Visit>
  HWY_INLINE void forEachGroup(std::span<const uint32_t> places, const Visit& visit) {
    for (size_t first = 0; first < places.size(); first += kLanes) {
      const std::span<const uint32_t> group = places.subspan(first, std::min<size_t>(kLanes, places.size() - first));
      if (candidateCount_ >= candidatesAtRefresh_ + 4 * kTileBlocks) refreshFarthest();
      const size_t count = setUpGroup(group);
      if (HWY_UNLIKELY(memory_.candidates.size() <= candidateCount_ + count))
        memory_.candidates.resize(2 * (candidateCount_ + count + 1));
      visit(group, lanes_, std::span<const uint32_t>(entries_, count));
    }
  }

  /// Lets no more fragments pass in the samples that the layers hide. Their ids stay.
  void hideBehind(const Layers& layers) {
    for (uint32_t pixel = 0; pixel < kTilePixels; ++pixel)
      for (uint32_t left = layers.hiddenSamples(pixel); left != 0; left &= left - 1)
        memory_.depths[sampleSlot(pixel, kSamples) + std::countr_zero(left) * kLanes] = Box::kHuge;
    refreshFarthest();
  }

  /// At most once for each entry of a group.
  void addCandidate(uint32_t triangle, uint32_t block) { memory_.candidates[candidateCount_++] = {triangle, block}; }

  std::span<const TileMemory::Candidate> candidates() const { return {memory_.candidates.data(), candidateCount_}; }

 private:
  static constexpr int kPaddedBlocks = kTileBlocks + 4 * kBlocksAcross + kLanes;  // Listing looks past the last row.

  /// Returns the number of entries.
  HWY_NOINLINE size_t setUpGroup(std::span<const uint32_t> group) {
    const ScreenTriangle* triangles[kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane)
      triangles[lane] = memory_.queue.triangles[group[std::min(lane, group.size() - 1)]];
    lanes_.setUp(triangles, job_);
    size_t count = 0;
    for (int lane = 0; lane < std::ssize(group); ++lane) count += lanes_.listBlocks(lane, farthest_, entries_ + count);
    return count;
  }

  HWY_INLINE void drawBlocks(std::span<const uint32_t> group, const TriangleGroup<kSamples>& lanes,
                             std::span<const uint32_t> entries) {
    auto* const depths = reinterpret_cast<int32_t*>(memory_.depths);  // Positive floats are in the order of their bits.
    int32_t* const ids = memory_.ids;
    const int32_t firstId = memory_.firstId;
    TileMemory::Candidate* next = memory_.candidates.data() + candidateCount_;
    for (const uint32_t entry : entries) {
      const uint32_t triangle = group[laneOfEntry(entry)], block = blockOfEntry(entry);
      const Int id = splat(firstId + static_cast<int32_t>(triangle));
      const BlockTest<kSamples> test(lanes, entry);
      IntMask any = hn::FirstN(kInts, 0);
      HWY_UNROLL(4)
      for (int sample = 0; sample < kSamples; ++sample) {
        const size_t slot = (size_t{block} * kSamples + sample) * kLanes;
        const Int depth = bitsOf(test.depth(sample)), depthBefore = load(depths + slot), idBefore = load(ids + slot);
        const IntMask nearer = hn::And(test.covers(sample), depth > depthBefore + hn::BroadcastSignBit(idBefore - id));
        store(hn::IfThenElse(nearer, depth, depthBefore), depths + slot);
        store(hn::IfThenElse(nearer, id, idBefore), ids + slot);
        any = hn::Or(any, nearer);
      }
      *next = {triangle, block};
      next += hn::AllFalse(kInts, any) ? 0 : 1;
    }
    candidateCount_ = static_cast<size_t>(next - memory_.candidates.data());
  }

  HWY_NOINLINE void refreshFarthest() {
    candidatesAtRefresh_ = candidateCount_;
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
  size_t candidateCount_ = 0, candidatesAtRefresh_ = 0;
  TriangleGroup<kSamples> lanes_;
  alignas(64) float farthest_[kPaddedBlocks];  ///< No sample of the block has a smaller depth.
  uint32_t entries_[kLanes * kTileBlocks + kLanes + 1];
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
