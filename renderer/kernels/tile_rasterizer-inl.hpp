// Decides what each sample of a tile sees, then has each visible triangle shaded once for each pixel it is seen in.

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <int kSamples>
class TileRasterizer {
 public:
  TileRasterizer(const TileJob& job, TileMemory& memory, FrameStats& stats)
      : job_(job), memory_(memory), batch_(memory.batch), stats_(stats) {
    batch_.draw = nullptr;
    batch_.tileX = job.x;
    batch_.tileY = job.y;
    batch_.triangleCount = batch_.fragmentCount = 0;
    memory_.firstId += static_cast<int32_t>(memory_.candidates.size());
    if (memory_.firstId > 1 << 30) {
      std::fill(std::begin(memory_.ids), std::end(memory_.ids), 0);
      memory_.firstId = 1;
    }
    memory_.candidates.clear();
    const Float far = splat(job.frame.viewport.farDepth());
    for (int i = 0; i < kTilePixels * kSamples; i += kLanes) store(far, memory_.depths + i);
    const TileRun& last = job.runs.back();
    layered_ = drawOf(last.triangles[last.order.back()]).coverage == Coverage::Blended;
  }

  /// Fills the visibility buffer from the opaque and masked triangles.
  void findVisible() {
    step_ = Step::AlphaTest;
    for (const TileRun& run : job_.runs) {
      for (const uint32_t index : run.order) {
        const ScreenTriangle& triangle = run.triangles[index];
        const Coverage coverage = drawOf(triangle).coverage;
        if (HWY_LIKELY(coverage == Coverage::Opaque)) {
          if (HWY_UNLIKELY(batch_.triangleCount > 0)) flush();
          writeVisibility(triangle);
        } else if (coverage == Coverage::Masked) {
          batchUnhidden(triangle);
        }
      }
    }
    flush();
  }

  /// Leaves the tile's colours in TileMemory::sums.
  void shade() {
    if (layered_)
      memory_.layers.clear(kSamples);
    else
      std::fill(std::begin(memory_.sums), std::end(memory_.sums), 0);
    step_ = Step::Opaque;
    batchVisible();
    flush();
    if (!layered_) return;

    step_ = Step::Blend;
    for (const TileRun& run : job_.runs)
      for (const uint32_t index : run.order)
        if (drawOf(run.triangles[index]).coverage == Coverage::Blended) batchUnhidden(run.triangles[index]);
    flush();
    memory_.layers.composite(memory_.sums);
  }

 private:
  enum class Step { AlphaTest, Opaque, Blend };

  const PassDraw& drawOf(const ScreenTriangle& triangle) const { return job_.draws[triangle.draw]; }
  int32_t nextId() const { return memory_.firstId + static_cast<int32_t>(memory_.candidates.size()); }

  /// Where the next candidate's blocks go.
  uint16_t* roomForBlocks() {
    if (HWY_UNLIKELY(memory_.blocks.size() <= blockCount_ + kTileBlocks))
      memory_.blocks.resize(2 * (blockCount_ + kTileBlocks));
    return memory_.blocks.data() + blockCount_;
  }

  void addCandidate(const ScreenTriangle& triangle, uint32_t blocks) {
    if (blocks == 0) return;
    blockCount_ += blocks;
    memory_.candidates.emplace_back() = {&triangle, blockCount_};
  }

  HWY_INLINE void writeVisibility(const ScreenTriangle& source) {
    const TileTriangle<kSamples> triangle(source, job_);
    const size_t listed = triangle.listBlocks(listed_);
    const Int id = splat(nextId());
    float* const depths = memory_.depths;
    int32_t* const ids = memory_.ids;
    uint16_t* const passed = roomForBlocks();
    uint32_t count = 0;
    triangle.forEachBlock({listed_, listed}, [&](uint32_t block, const auto& test) HWY_ATTR {
      FloatMask any = hn::FirstN(kFloats, 0);
      HWY_UNROLL(4)
      for (int sample = 0; sample < kSamples; ++sample) {
        const size_t slot = (size_t{block} * kSamples + sample) * kLanes;
        Float depth;
        const FloatMask covered = test(sample, depth);
        const Float before = load(depths + slot);
        const FloatMask nearer = hn::And(covered, depth >= before);
        store(hn::IfThenElse(nearer, depth, before), depths + slot);
        store(hn::IfThenElse(forInts(nearer), id, load(ids + slot)), ids + slot);
        any = hn::Or(any, nearer);
      }
      passed[count] = static_cast<uint16_t>(block);
      count += hn::AllFalse(kFloats, any) ? 0 : 1;
    });
    addCandidate(source, count);
  }

  /// Adds to the batch what is in front of the visibility buffer, and leaves that buffer alone.
  void batchUnhidden(const ScreenTriangle& source) {
    makeRoom(source);
    const TileTriangle<kSamples> triangle(source, job_);
    const size_t listed = triangle.listBlocks(listed_);
    uint16_t* const passed = roomForBlocks();
    uint32_t count = 0;
    int end = batch_.fragmentCount;
    triangle.forEachBlock({listed_, listed}, [&](uint32_t block, const auto& test) HWY_ATTR {
      const int added = appendFragments(block, batch_.triangleCount, end, [&](int sample, size_t slot) HWY_ATTR {
        Float depth;
        const FloatMask covered = test(sample, depth);
        return forInts(hn::And(covered, depth >= load(memory_.depths + slot)));
      });
      end += added;
      passed[count] = static_cast<uint16_t>(block);
      count += added > 0 ? 1 : 0;
    });
    slotIds_[batch_.triangleCount] = nextId();
    closeTriangle(source, end);
    if (step_ == Step::AlphaTest) addCandidate(source, count);
  }

  void batchVisible() {
    uint32_t next = 0;
    int32_t id = memory_.firstId;
    const int32_t* const ids = memory_.ids;
    const uint16_t* const blocks = memory_.blocks.data();
    for (const auto& [triangle, blocksEnd] : memory_.candidates) {
      makeRoom(*triangle);
      const Int wanted = splat(id++);
      const int slot = batch_.triangleCount;
      int end = batch_.fragmentCount;
      for (const uint32_t last = blocksEnd; next < last; ++next)
        end +=
            appendFragments(blocks[next], slot, end, [&](int, size_t at) HWY_ATTR { return load(ids + at) == wanted; });
      closeTriangle(*triangle, end);
    }
  }

  /// Writes a fragment for each pixel of `block` in which seen(sample, slot in the visibility buffer) holds for a
  /// sample.
  template <class Seen>
  HWY_INLINE int appendFragments(uint32_t block, int batchSlot, int at, const Seen& seen) {
    Int mask = splat(0);
    HWY_UNROLL(4)
    for (int sample = 0; sample < kSamples; ++sample) {
      const IntMask lanes = seen(sample, (size_t{block} * kSamples + sample) * kLanes);
      mask = mask | hn::IfThenElseZero(lanes, splat(1 << (Fragment::kMaskShift + sample)));
    }
    const Int place = hn::ShiftLeft<kTileBits>(laneY()) + laneX() +
                      splat(batchSlot << Fragment::kSlotShift | blockY(block) << kTileBits | blockX(block));
    return appendLanes(place | mask, mask > splat(0), batch_.fragments + at);
  }

  HWY_INLINE void makeRoom(const ScreenTriangle& triangle) {
    if (batch_.draw == &drawOf(triangle) && batch_.triangleCount < Batch::kMaxTriangles &&
        batch_.fragmentCount < Batch::kFullFragments)
      return;
    flush();
    batch_.draw = &drawOf(triangle);
  }

  HWY_INLINE void closeTriangle(const ScreenTriangle& triangle, int fragmentsEnd) {
    batch_.triangles[batch_.triangleCount] = &triangle;
    batch_.triangleCount += fragmentsEnd > batch_.fragmentCount ? 1 : 0;
    batch_.fragmentCount = fragmentsEnd;
  }

  HWY_NOINLINE void flush() {
    if (batch_.triangleCount == 0) return;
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
    else if (layered_)
      memory_.layers.addOpaque(batch_);
    else
      addToSums();
    batch_.triangleCount = batch_.fragmentCount = 0;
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
        if ((Fragment::mask(fragment) >> sample & 1) == 0 || !(depth >= memory_.depths[at])) continue;
        memory_.depths[at] = depth;
        memory_.ids[at] = slotIds_[Fragment::slot(fragment)];
      }
    }
  }

  const TileJob& job_;
  TileMemory& memory_;
  Batch& batch_;
  FrameStats& stats_;
  Step step_ = Step::AlphaTest;
  bool layered_ = false;     ///< The tile has blended triangles.
  uint32_t blockCount_ = 0;  ///< Used entries of TileMemory::blocks.
  int32_t slotIds_[Batch::kMaxTriangles];
  uint32_t listed_[kTileBlocks + kLanes];
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
