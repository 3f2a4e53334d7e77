#include "renderer/frame/layers.hpp"

#include <bit>
#include <cstring>

namespace meshkiln::render {
namespace {

/// Porter and Duff's "over", on two channels at a time.
PackedColor over(PackedColor front, PackedColor back) {
  constexpr uint64_t kAlternate = 0x0000FFFF0000FFFF, kHalves = 0x0000800000008000;
  const uint64_t through = ((kColorOne - (front >> 48)) * 65536 + kColorOne / 2) / kColorOne;
  return front + ((((back & kAlternate) * through + kHalves) >> 16) & kAlternate) +
         (((back >> 16 & kAlternate) * through + kHalves) & ~kAlternate);
}

}  // namespace

void Layers::clear(int samples) {
  samples_ = samples;
  std::memset(opaque_, 0, sizeof opaque_);
  std::fill(std::begin(latest_), std::end(latest_), kEnd);
  layers_.clear();
  planes_.clear();
}

void Layers::addOpaque(const Batch& batch) {
  for (int i = 0; i < batch.fragmentCount; ++i) {
    const uint32_t fragment = batch.fragments[i];
    for (int sample = 0; sample < 4; ++sample)
      opaque_[Fragment::pixel(fragment)][sample] |=
          batch.colors[i] & -PackedColor{Fragment::mask(fragment) >> sample & 1};
  }
}

void Layers::addBlended(const Batch& batch) {
  const auto firstPlane = static_cast<uint32_t>(planes_.size());
  for (int slot = 0; slot < batch.triangleCount; ++slot)
    planes_.emplace_back() = DepthPlane(*batch.triangles[slot], batch.tileX, batch.tileY, samples_);
  for (int i = 0; i < batch.fragmentCount; ++i) {
    if (batch.colors[i] == 0) continue;
    const uint32_t fragment = batch.fragments[i];
    const int32_t earlier = std::exchange(latest_[Fragment::pixel(fragment)], static_cast<int32_t>(layers_.size()));
    layers_.emplace_back() = {batch.colors[i], firstPlane + Fragment::slot(fragment), Fragment::mask(fragment),
                              earlier};
  }
}

PackedColor Layers::compositeSample(uint32_t pixel, int sample) {
  order_.clear();
  for (int32_t index = latest_[pixel]; index != kEnd; index = layers_[index].earlier)
    if ((layers_[index].mask >> sample & 1) != 0)
      order_.emplace_back(planes_[layers_[index].plane].at(pixel, sample), index);
  if (order_.size() > 2)
    std::sort(order_.begin(), order_.end());
  else if (order_.size() == 2 && order_[1] < order_[0])
    std::swap(order_[0], order_[1]);
  PackedColor color = opaque_[pixel][sample];
  for (const auto& [depth, index] : order_) color = over(layers_[index].color, color);
  return color;
}

void Layers::composite(PackedColor (&sums)[kTilePixels]) {
  for (uint32_t pixel = 0; pixel < kTilePixels; ++pixel) {
    PackedColor(&colors)[4] = opaque_[pixel];
    if (latest_[pixel] != kEnd) {
      const Layer& last = layers_[latest_[pixel]];
      for (int sample = 0; sample < samples_; ++sample) {
        if (last.earlier != kEnd)
          colors[sample] = compositeSample(pixel, sample);
        else if ((last.mask >> sample & 1) != 0)
          colors[sample] = over(last.color, colors[sample]);
      }
    }
    sums[pixel] = samples_ == 1 ? colors[0] * 4 : colors[0] + colors[1] + colors[2] + colors[3];
  }
}

}  // namespace meshkiln::render
