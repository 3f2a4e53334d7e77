// Decides what each sample of a tile sees, then has each visible triangle shaded once for each pixel it is seen in.

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <int kSamples>
class TileRasterizer {
 public:
  TileRasterizer(const TileJob& job, TileMemory& memory, FrameStats& stats)
      : job_(job),
        memory_(memory),
        batch_(memory.batch),
        queue_(memory.queue),
        stats_(stats),
        visibility_(job, memory) {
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

  /// Leaves the tile's colours in TileMemory::sums.
  void shade() {
    const bool layered = !queue_.blended.empty();
    if (layered)
      memory_.layers.clear(kSamples);
    else
      std::memset(memory_.sums, 0, sizeof memory_.sums);
    step_ = layered ? Step::OpaqueUnderLayers : Step::Opaque;
    batchVisible();
    if (!layered) return;

    step_ = Step::Blend;
    batchUnhidden(queue_.blended);
    memory_.layers.composite(memory_.sums);
  }

 private:
  enum class Step { AlphaTest, Opaque, OpaqueUnderLayers, Blend };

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
    const int32_t* const ids = memory_.ids;
    const int32_t firstId = memory_.firstId;
    for (const auto [triangle, block] : visibility_.candidates()) {
      makeRoom(triangle);
      const Int wanted = splat(firstId + static_cast<int32_t>(triangle));
      appendFragments(triangle, block, [&](int, size_t slot) MESHKILN_INLINE { return load(ids + slot) == wanted; });
    }
    flush();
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
    slotTriangles_[slot] = triangle;
    fragmentCount_ += added;
    const int64_t any = -int64_t{added} >> 63;
    slotCount_ += (slot + 1 - slotCount_) & any;
    lastTriangle_ += (triangle - lastTriangle_) & any;
    return added;
  }

  HWY_INLINE void makeRoom(uint32_t triangle) {
    const PassDraw* draw = &job_.draws[queue_.triangles[triangle]->draw];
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
      batch_.triangles[slot] = queue_.triangles[slotTriangles_[slot]];
    // Spare lanes repeat the last fragment, so that a shader reads only real triangles.
    store(splat(static_cast<int32_t>(batch_.fragments[batch_.fragmentCount - 1])),
          batch_.fragments + batch_.fragmentCount);
    {
      const ScopedTimer timer(stats_.shadingMs, job_.frame.settings->timeStages);
      (step_ == Step::AlphaTest ? shadeAlphaTest : batch_.draw->shade)(job_.frame, batch_);
    }
    stats_.fragments += batch_.fragmentCount;
    if (step_ == Step::AlphaTest)
      writeSurvivors();
    else if (step_ == Step::Blend)
      memory_.layers.addBlended(batch_);
    else if (step_ == Step::OpaqueUnderLayers)
      memory_.layers.addOpaque(batch_);
    else
      addToSums();
  }

  void addToSums() {
    constexpr uint8_t kSamplesInMask[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    PackedColor* const sums = memory_.sums;
    const Batch& batch = batch_;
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
    DepthPlane planes[Batch::kMaxTriangles];
    for (int slot = 0; slot < batch_.triangleCount; ++slot)
      planes[slot] = DepthPlane(*batch_.triangles[slot], job_.x, job_.y, kSamples);
    for (int i = 0; i < batch_.fragmentCount; ++i) {
      if (batch_.colors[i] == 0) continue;
      const uint32_t fragment = batch_.fragments[i], pixel = Fragment::pixel(fragment);
      for (int sample = 0; sample < kSamples; ++sample) {
        const uint32_t at = sampleSlot(pixel, kSamples) + sample * kLanes;
        const float depth = planes[Fragment::slot(fragment)].at(pixel, sample);
        const int32_t id = memory_.firstId + static_cast<int32_t>(slotTriangles_[Fragment::slot(fragment)]);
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
  uint32_t slotTriangles_[Batch::kMaxTriangles];  ///< Places in the queue.
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
