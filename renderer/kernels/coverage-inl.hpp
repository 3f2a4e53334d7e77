// Which samples of a tile a triangle covers: exact fixed-point edge functions with the top-left rule.
// A vector holds one sample of each pixel in a block.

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

/// A sample of the tile's pixel (x, y) is inside if perX * x + perY * y + atSample is not negative.
template <int kSamples>
struct Edge {
  int32_t perX, perY;
  int32_t atSample[kSamples];

  /// The ends are in subpixels from the tile's corner.
  HWY_INLINE Edge(int32_t fromX, int32_t fromY, int32_t toX, int32_t toY) : perX(fromY - toY), perY(toX - fromX) {
    const bool topLeft = (perX > 0) | ((perX == 0) & (perY > 0));
    const int64_t atCorner = -int64_t{perX} * fromX - int64_t{perY} * fromY - (topLeft ? 0 : 1);
    // Steps are whole pixels, so dropping the subpixel bits keeps every sign. So does the clamp, as the function
    // changes by less than 2^30 across a tile.
    const int64_t whole = std::clamp<int64_t>(atCorner >> kSubpixelBits, -(1 << 30), 1 << 30);
    HWY_UNROLL(4)
    for (int sample = 0; sample < kSamples; ++sample) {
      const SamplePosition at = samplePosition(kSamples, sample);
      const int64_t rest = (atCorner & (kSubpixels - 1)) + int64_t{perX} * at.x + int64_t{perY} * at.y;
      atSample[sample] = static_cast<int32_t>(whole + (rest >> kSubpixelBits));
    }
  }

  /// The most that the function exceeds perX * x + perY * y by, in the block whose first pixel is (x, y).
  HWY_INLINE int32_t blockMaximum() const {
    return *std::max_element(atSample, atSample + kSamples) + std::max(perX, 0) * (kBlockWidth - 1) +
           std::max(perY, 0) * (kBlockHeight - 1);
  }
};

template <int kSamples>
class TileTriangle {
 public:
  HWY_INLINE TileTriangle(const ScreenTriangle& triangle, const TileJob& job)
      : edges_{edge(triangle, job, 0, 1), edge(triangle, job, 1, 2), edge(triangle, job, 2, 0)},
        plane_(triangle, job.x, job.y, kSamples) {
    const PixelRect pixels = pixelsTouched(triangle, kSamples);
    const Viewport& viewport = job.frame.viewport;
    left_ = std::max(pixels.left - job.x, 0) / kBlockWidth;
    top_ = std::max(pixels.top - job.y, 0) / kBlockHeight;
    right_ = std::clamp(std::min(pixels.right, viewport.width - 1) - job.x, 0, kTileSide - 1) / kBlockWidth;
    bottom_ = std::clamp(std::min(pixels.bottom, viewport.height - 1) - job.y, 0, kTileSide - 1) / kBlockHeight;
  }

  /// Lists the blocks that the triangle may cover and returns their number. It may write a vector past them.
  HWY_INLINE int listBlocks(uint32_t* blocks) const {
    if (right_ - left_ > 1 || bottom_ - top_ > 1) return listBlocksOfLarge(blocks);
    // A small triangle has one, two or four, and a branch on which would often be mispredicted.
    const int wide = right_ > left_ ? 1 : 0, tall = bottom_ > top_ ? 1 : 0;
    const auto first = static_cast<uint32_t>(top_ * kBlocksAcross + left_);
    blocks[0] = first;
    blocks[1] = first + 1;
    blocks[1 + wide] = first + kBlocksAcross;
    blocks[2 + wide] = first + kBlocksAcross + 1;
    return (1 + wide) << tall;
  }

  /// Calls visit(block, test) for each of `blocks`. test(sample, depth) gives the lanes that the triangle covers and
  /// sets `depth` for them.
  template <class Visit>
  HWY_INLINE void forEachBlock(std::span<const uint32_t> blocks, const Visit& visit) const {
    const auto across = [](const Edge<kSamples>& e)
                            HWY_ATTR { return laneX() * splat(e.perX) + laneY() * splat(e.perY); };
    const Int inBlock[3] = {across(edges_[0]), across(edges_[1]), across(edges_[2])};
    for (const uint32_t block : blocks) {
      const int x = blockX(block), y = blockY(block);
      const auto at = [&](int i) HWY_ATTR { return inBlock[i] + splat(edges_[i].perX * x + edges_[i].perY * y); };
      const Int first = at(0), second = at(1), third = at(2);
      const Float rise =
          toFloat(laneX() + splat(x)) * plane_.perPixelX + toFloat(laneY() + splat(y)) * plane_.perPixelY;
      visit(block, [&](int sample, Float& depth) HWY_ATTR {
        depth = rise + plane_.atSample[sample];
        return forFloats(hn::Or3(first + splat(edges_[0].atSample[sample]), second + splat(edges_[1].atSample[sample]),
                                 third + splat(edges_[2].atSample[sample])) > splat(-1));
      });
    }
  }

 private:
  static HWY_INLINE Edge<kSamples> edge(const ScreenTriangle& triangle, const TileJob& job, int from, int to) {
    const int32_t x = job.x * kSubpixels, y = job.y * kSubpixels;
    return {triangle.x[from] - x, triangle.y[from] - y, triangle.x[to] - x, triangle.y[to] - y};
  }

  /// Tests a row of blocks at a time, one in each lane.
  HWY_INLINE int listBlocksOfLarge(uint32_t* blocks) const {
    int count = 0;
    for (int left = left_; left <= right_; left += kLanes) {
      const Int column = laneIndex() + splat(left);
      const Int pastRight = splat(right_) - column;
      const auto start = [&](const Edge<kSamples>& e) HWY_ATTR {
        return column * splat(e.perX * kBlockWidth) + splat(e.blockMaximum() + e.perY * kBlockHeight * top_);
      };
      Int best[3] = {start(edges_[0]), start(edges_[1]), start(edges_[2])};
      for (int row = top_; row <= bottom_; ++row) {
        const IntMask touched = (hn::Or3(best[0], best[1], best[2]) | pastRight) > splat(-1);
        count += appendLanes(column + splat(row * kBlocksAcross), touched, blocks + count);
        HWY_UNROLL(3)
        for (int i = 0; i < 3; ++i) best[i] = best[i] + splat(edges_[i].perY * kBlockHeight);
      }
    }
    return count;
  }

  Edge<kSamples> edges_[3];
  DepthPlane plane_;
  int left_, top_, right_, bottom_;  ///< In blocks, inclusive.
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
