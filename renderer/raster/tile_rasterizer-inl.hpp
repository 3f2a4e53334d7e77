// Decides what each sample of a tile sees, then has each visible triangle shaded once for each pixel it is seen in.
#if defined(MESHKILN_RASTER_TILE_RASTERIZER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_RASTER_TILE_RASTERIZER_INL
#undef MESHKILN_RASTER_TILE_RASTERIZER_INL
#else
#define MESHKILN_RASTER_TILE_RASTERIZER_INL
#endif

#include "renderer/film/packed_color-inl.hpp"
#include "renderer/raster/visibility-inl.hpp"
#include "renderer/scene/scoped_timer.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <int kSamples>
class TileRasterizer {
 public:
  TileRasterizer(const TileJob& job, TileOutput output, TileMemory& memory, FrameStats& stats)
      : job_(job),
        memory_(memory),
        batch_(memory.batch),
        queue_(memory.queue),
        stats_(stats),
        visibility_(job, memory, output != TileOutput::Depths) {
    batch_.draw = nullptr;
    batch_.tileX = job.x;
    batch_.tileY = job.y;
  }

  /// Fills the visibility buffer from the opaque and masked triangles.
  void findVisible() {
    visibility_.drawOpaque();
    step_ = Step::AlphaTest;
    batchUnhidden(queue_.masked);
  }

  void shade(TileOutput output) {
    if (output == TileOutput::Surfaces) {
      step_ = Step::Surfaces;
    } else if (output == TileOutput::Colors && queue_.blended.empty()) {
      std::memset(memory_.sums, 0, sizeof memory_.sums);
      step_ = Step::Opaque;
    } else {
      memory_.layers.clear(kSamples, output == TileOutput::Light ? Layers::Source::Light : Layers::Source::Colors);
      shadeBlended();
      step_ = Step::OpaqueUnderLayers;
    }
    batchVisible();
    if (output == TileOutput::Colors && step_ == Step::OpaqueUnderLayers) packLayers();
  }

 private:
  enum class Step { AlphaTest, Surfaces, Opaque, OpaqueUnderLayers, Blend };

  void shadeBlended() {
    step_ = Step::Blend;
    memory_.queue.planBlending(job_.x, job_.y, kSamples);
    for (const TileQueue::Round& round : queue_.rounds) {
      const size_t before = stats_.fragments;
      batchUnhidden(round.places);
      const bool last = &round == &queue_.rounds.back();
      if (!last && stats_.fragments == before) continue;
      memory_.layers.foldNearerThan(round.nearestLater);
      if (!last) visibility_.hideBehind(memory_.layers);
    }
  }

  /// Additive layers may leave a colour above its alpha.
  void packLayers() {
    const auto channel = [](Float mean)
                             MESHKILN_INLINE { return clamp(roundToInt(mean * 4.0f), splat(0), splat(kFullSum)); };
    for (int pixel = 0; pixel < kTilePixels; pixel += kLanes) {
      const Vec4 mean = loadFours([&](int lane) MESHKILN_INLINE { return &memory_.layers.light()[pixel + lane].x; });
      PackedLanes{channel(mean.xyz.x) | hn::ShiftLeft<16>(channel(mean.xyz.z)),
                  channel(mean.xyz.y) | hn::ShiftLeft<16>(channel(mean.w))}
          .store(memory_.sums + pixel);
    }
  }

  /// Shades what is in front of the visibility buffer, and leaves that buffer to flush().
  void batchUnhidden(std::span<const uint32_t> triangles) {
    visibility_.forEachGroup(triangles, [&](std::span<const uint32_t> group, const TriangleGroup<kSamples>& lanes,
                                            std::span<const uint32_t> blocks) MESHKILN_INLINE {
      for (const uint32_t entry : blocks) {
        const uint32_t triangle = group[laneOfEntry(entry)], block = blockOfEntry(entry);
        makeRoom(triangle);
        const BlockTest<kSamples> test(lanes, entry);
        const int added = appendFragments(triangle, block, [&](int sample, size_t slot) MESHKILN_INLINE {
          return hn::And(test.covers(sample), forInts(test.depth(sample) >= load(memory_.depths + slot)));
        });
        if (step_ == Step::AlphaTest && added > 0) visibility_.addCandidate(triangle, block);
      }
    });
    flush();
  }

  void batchVisible() {
    batchWholeBlocks();
    const int32_t* const ids = memory_.ids;
    for (const std::span<const TileMemory::Candidate> candidates :
         {visibility_.candidates(), std::span<const TileMemory::Candidate>(memory_.wholeBlocks)}) {
      for (const auto [triangle, block] : candidates) {
        makeRoom(triangle);
        const Int wanted = splat(memory_.idOf(triangle));
        appendFragments(triangle, block, [&](int, size_t slot) MESHKILN_INLINE { return load(ids + slot) == wanted; });
      }
    }
    if (!memory_.drawnClusters.empty()) batchClusters();
    flush();
  }

  /// Each vector of these batches is one block. It leaves in TileMemory::wholeBlocks those that are no longer whole.
  HWY_NOINLINE void batchWholeBlocks() {
    const Int inBlock =
        hn::ShiftLeft<kTileBits>(laneY()) + laneX() + splat(((1 << kSamples) - 1) << Fragment::kMaskShift);
    size_t mixed = 0;
    blocksAreWhole_ = true;
    for (const auto [triangle, block] : memory_.wholeBlocks) {
      if (!visibility_.isStillWhole(block)) {
        memory_.wholeBlocks[mixed++] = {triangle, block};
        continue;
      }
      if (triangle != lastTriangle_ || fragmentCount_ >= Batch::kFullFragments) {
        makeRoom(triangle);
        slotTriangles_[slotCount_++] = triangle << Cluster::kTriangleBits;
        lastTriangle_ = triangle;
      }
      const int place =
          static_cast<int>(slotCount_ - 1) << Fragment::kSlotShift | blockY(block) << kTileBits | blockX(block);
      store(inBlock + splat(place), batch_.fragments + fragmentCount_);
      fragmentCount_ += kLanes;
    }
    flush();
    blocksAreWhole_ = false;
    memory_.wholeBlocks.resize(mixed);
  }

  HWY_NOINLINE void batchClusters() {
    static_assert(Batch::kFullFragments + ClusterFragments<kSamples>::kMostOfOne + 2 * kLanes <= Batch::kCapacity);
    std::ranges::sort(memory_.drawnClusters, {}, &TileMemory::DrawnCluster::place);
    ClusterFragments<kSamples> found;
    for (const TileMemory::DrawnCluster& cluster : memory_.drawnClusters) {
      found.collect(memory_, cluster);
      for (uint32_t left = found.seen; left != 0; left &= left - 1) {
        const int triangle = std::countr_zero(left), count = static_cast<int>(found.counts[triangle]);
        makeRoom(cluster.place);
        for (int i = 0; i < count; i += kLanes)
          store(load(found.fragments[triangle] + i) | splat(static_cast<int32_t>(slotCount_) << Fragment::kSlotShift),
                batch_.fragments + fragmentCount_ + i);
        slotTriangles_[slotCount_++] = cluster.place << Cluster::kTriangleBits | static_cast<uint32_t>(triangle);
        fragmentCount_ += count;
      }
    }
  }

  /// Adds a fragment for each pixel of `block` in which seen(sample, slot in the visibility buffer) holds for a sample,
  /// and returns their number. It has no branch, as small triangles would make any unpredictable.
  template <class Seen>
  HWY_INLINE int appendFragments(uint32_t triangle, uint32_t block, const Seen& seen) {
    Int mask = splat(0);
    HWY_UNROLL(4)
    for (int sample = 0; sample < kSamples; ++sample) {
      const IntMask lanes = seen(sample, (size_t{block} * kSamples + sample) * kLanes);
      mask = mask | hn::IfThenElseZero(lanes, splat(1 << (Fragment::kMaskShift + sample)));
    }
    const int slot = static_cast<int>(slotCount_) - (triangle == lastTriangle_ ? 1 : 0);
    const Int place = hn::ShiftLeft<kTileBits>(laneY()) + laneX() +
                      splat(slot << Fragment::kSlotShift | blockY(block) << kTileBits | blockX(block));
    const int added = appendLanes(place | mask, mask > splat(0), batch_.fragments + fragmentCount_);
    slotTriangles_[slot] = triangle << Cluster::kTriangleBits;
    fragmentCount_ += added;
    const int64_t any = -int64_t{added} >> 63;
    slotCount_ += (slot + 1 - slotCount_) & any;
    lastTriangle_ += (triangle - lastTriangle_) & any;
    return added;
  }

  HWY_INLINE void makeRoom(uint32_t triangle) {
    const SweepDraw* draw = &job_.draws[queue_.triangles[triangle]->draw];
    if (HWY_LIKELY(batch_.draw == draw && slotCount_ < Batch::kMaxTriangles && fragmentCount_ < Batch::kFullFragments))
      return;
    flush();
    batch_.draw = draw;
  }

  HWY_NOINLINE void flush() {
    if (slotCount_ == 0) return;
    batch_.triangleCount = static_cast<int>(std::exchange(slotCount_, 0));
    batch_.fragmentCount = static_cast<int>(std::exchange(fragmentCount_, 0));
    lastTriangle_ = -1;
    for (int slot = 0; slot < batch_.triangleCount; ++slot)
      batch_.triangles[slot] = queue_.triangles[slotTriangles_[slot] >> Cluster::kTriangleBits]->index +
                               slotTriangles_[slot] % Cluster::kTriangles;
    // Spare lanes repeat the last fragment, so that a shader reads only real triangles.
    store(splat(static_cast<int32_t>(batch_.fragments[batch_.fragmentCount - 1])),
          batch_.fragments + batch_.fragmentCount);
    {
      const ScopedTimer timer(stats_.shadingMs, job_.timeShading);
      (step_ == Step::AlphaTest ? job_.alphaTest : batch_.draw->shade)(job_.frame, batch_);
    }
    stats_.fragments += batch_.fragmentCount;
    if (step_ == Step::AlphaTest)
      writeSurvivors();
    else if (step_ == Step::Blend)
      memory_.layers.addBlended(batch_, depthPlanes());
    else if (step_ == Step::OpaqueUnderLayers)
      memory_.layers.addOpaque(batch_);
    else if (step_ == Step::Opaque)
      addToSums();
  }

  /// For each slot of the batch.
  std::span<const DepthPlane> depthPlanes() {
    for (int slot = 0; slot < batch_.triangleCount; ++slot) {
      const uint32_t place = slotTriangles_[slot] >> Cluster::kTriangleBits;
      planes_[slot] = DepthPlane(*queue_.triangles[place], place, job_.x, job_.y, kSamples);
    }
    return {planes_, static_cast<size_t>(batch_.triangleCount)};
  }

  void addToSums() {
    constexpr uint8_t kSamplesInMask[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    PackedColor* const sums = memory_.sums;
    const Batch& batch = batch_;
    for (int first = 0; blocksAreWhole_ && first < batch.fragmentCount; first += kLanes) {
      PackedColor* const corner = sums + Fragment::pixel(batch.fragments[first]);
      const hn::CappedTag<PackedColor, kBlockWidth> row;
      HWY_UNROLL(4)
      for (int lane = 0; lane < kLanes; lane += static_cast<int>(hn::MaxLanes(row)))
        hn::StoreU(hn::ShiftLeft<2>(hn::LoadU(row, batch.colors + first + lane)), row,
                   corner + lane / kBlockWidth * kTileSide + lane % kBlockWidth);
    }
    if (blocksAreWhole_) return;
    for (int i = 0, count = batch.fragmentCount; i < count; ++i) {
      const uint32_t fragment = batch.fragments[i];
      if constexpr (kSamples == 1)
        sums[Fragment::pixel(fragment)] = batch.colors[i] * 4;
      else
        sums[Fragment::pixel(fragment)] += batch.colors[i] * kSamplesInMask[Fragment::mask(fragment)];
    }
  }

  /// Enters the fragments that passed the alpha test into the visibility buffer.
  void writeSurvivors() {
    const std::span<const DepthPlane> planes = depthPlanes();
    for (int i = 0; i < batch_.fragmentCount; ++i) {
      if (batch_.colors[i] == 0) continue;
      const uint32_t fragment = batch_.fragments[i], pixel = Fragment::pixel(fragment);
      const DepthPlane& plane = planes[Fragment::slot(fragment)];
      const Four depths = plane.at(pixel);
      const int32_t id = memory_.idOf(plane.place);
      for (int sample = 0; sample < kSamples; ++sample) {
        const uint32_t at = sampleSlot(pixel, kSamples) + sample * kLanes;
        const float depth = depths[sample];
        const bool nearer = depth > memory_.depths[at] || (depth == memory_.depths[at] && id > memory_.ids[at]);
        if ((Fragment::mask(fragment) >> sample & 1) == 0 || !nearer) continue;
        memory_.depths[at] = depth;
        memory_.ids[at] = id;
      }
    }
  }

  const TileJob& job_;
  TileMemory& memory_;
  Batch& batch_;
  const TileQueue& queue_;
  FrameStats& stats_;
  Visibility<kSamples> visibility_;
  Step step_ = Step::AlphaTest;
  // Of the batch so far. They are wider than fragments, so the compiler knows that storing those leaves them alone.
  int64_t slotCount_ = 0, fragmentCount_ = 0, lastTriangle_ = -1;
  uint32_t slotTriangles_[Batch::kMaxTriangles];  ///< Ids, less the tile's first.
  bool blocksAreWhole_ = false;
  DepthPlane planes_[Batch::kMaxTriangles];
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
