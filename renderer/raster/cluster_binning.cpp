#include "renderer/raster/cluster_binning.hpp"

#include <cassert>

namespace meshkiln::render {

namespace {

enum class ClusterFate : uint8_t { OutOfView, Whole, ByTriangle };

class ClusterProjector {
 public:
  ClusterProjector(const SweepDraw& draw, const Viewport& viewport)
      : viewport_(viewport), opaque_(draw.coverage == Coverage::Opaque) {
    const g3::mat4f clipFromLocal = viewport.clipFromView() * draw.viewFromLocal;
    for (int i = 0; i < 4; ++i) {
      std::memcpy(&columns_[i], clipFromLocal.m + 4 * i, sizeof(Four));
      sizes_[i] = columns_[i] < 0 ? -columns_[i] : columns_[i];
    }
  }

  /// For a whole one, sets the box and the depth of `proxy`.
  ClusterFate operator()(const Cluster& cluster, ScreenTriangle& proxy) const {
    // A tile sets up all of a cluster that touches it, so a wide one would be set up too often.
    constexpr float kWidestBox = 1.0f * kTileSide * kSubpixels;
    constexpr float kSlack = kSubpixels / 8.0f;  // For snapping and rounding.
    const Four centre = times(columns_, (cluster.low + cluster.high) * 0.5f) + columns_[3],
               half = times(sizes_, (cluster.high - cluster.low) * 0.5f);
    const Four low = centre - half, high = centre + half;
    if (!(low[3] > 0 && high[2] < low[3])) return ClusterFate::ByTriangle;
    const float nearScale = 1 / low[3], farScale = 1 / high[3];
    const Four from = low * (low < 0 ? Four{} + nearScale : Four{} + farScale) - kSlack,
               to = high * (high < 0 ? Four{} + farScale : Four{} + nearScale) + kSlack;
    const auto right = static_cast<float>(viewport_.width * kSubpixels) / 2,
               bottom = static_cast<float>(viewport_.height * kSubpixels) / 2;
    if (from[0] > right || to[0] < -right || from[1] > bottom || to[1] < -bottom) return ClusterFate::OutOfView;
    const Four size = times(sizes_, cluster.largest);
    const auto fits = [&](int axis) {
      const float largest = (size[axis] + std::max(-from[axis], to[axis]) * size[3]) * nearScale + kSlack;
      return to[axis] - from[axis] < kWidestBox &&
             largest < static_cast<float>(largestClusteredTriangle(viewport_.samples) * kSubpixels);
    };
    if (!opaque_ || !fits(0) || !fits(1)) return ClusterFate::ByTriangle;
    proxy.x[0] = static_cast<int32_t>(from[0] + right);
    proxy.x[1] = proxy.x[2] = static_cast<int32_t>(to[0] + right);
    proxy.y[0] = static_cast<int32_t>(from[1] + bottom);
    proxy.y[1] = proxy.y[2] = static_cast<int32_t>(to[1] + bottom);
    proxy.depth = high[2] * nearScale * (1 + 0x1p-18f);
    return findTiles(proxy, viewport_) ? ClusterFate::Whole : ClusterFate::OutOfView;
  }

 private:
  static Four times(const Four (&columns)[4], const g3::vec4f& v) {
    return columns[0] * v.x + columns[1] * v.y + columns[2] * v.z;
  }

  const Viewport& viewport_;
  bool opaque_;
  Four columns_[4], sizes_[4];  ///< Of the matrix to clip space, and their magnitudes.
};

}  // namespace

void setUpClusters(const SweepDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out) {
  assert(range.first % Cluster::kTriangles == 0);
  const ClusterProjector project(draw, viewport);
  const uint32_t end = range.first + range.count;
  uint32_t waiting = range.first;
  for (uint32_t first = range.first; first < end; first += Cluster::kTriangles) {
    ScreenTriangle proxy{.draw = range.draw, .cluster = 1, .index = first};
    const ClusterFate fate = project(draw.clusters[first / Cluster::kTriangles], proxy);
    if (fate == ClusterFate::ByTriangle) continue;
    if (waiting < first) setUpTriangles(draw, {range.draw, waiting, first - waiting}, viewport, out);
    waiting = first + Cluster::kTriangles;
    if (fate == ClusterFate::Whole) out.push_back(proxy);
  }
  if (waiting < end) setUpTriangles(draw, {range.draw, waiting, end - waiting}, viewport, out);
}

}  // namespace meshkiln::render
