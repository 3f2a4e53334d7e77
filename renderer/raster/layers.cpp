#include "renderer/raster/layers.hpp"

#include <bit>

namespace meshkiln::render {
namespace {

/// What passes less than this share of a pixel cannot change it by an eighth of an 8-bit step.
constexpr float kHiddenWeight = 1.0f / 8192;

/// 1 for each sample of a mask.
constexpr Four kMaskedSamples[16] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
                                     {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
                                     {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};

inline float sumOfFour(Four values) { return (values[0] + values[1]) + (values[2] + values[3]); }

template <class Comparison>
inline bool anyOfFour(Comparison holds) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(holds);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace

void Layers::clear(int samples, Source source) {
  samples_ = samples;
  source_ = source;
  inverseOne_ = source == Source::Light ? 1 : 1.0f / kColorOne;
  std::memset(sums_, 0, sizeof sums_);
  std::ranges::fill(through_, samples == 1 ? Four{1, 0, 0, 0} : Four{0.25f, 0.25f, 0.25f, 0.25f});
  std::ranges::fill(latest_, kEnd);
  layers_.clear();
  planes_.clear();
}

inline Four Layers::colorOf(const Batch& batch, int fragment) const {
  if (source_ == Source::Light) return std::bit_cast<Four>(batch.light[fragment]);
  using Channels = uint16_t __attribute__((vector_size(8)));
  using Widened = int32_t __attribute__((vector_size(16)));
  const Four packed =
      __builtin_convertvector(__builtin_convertvector(std::bit_cast<Channels>(batch.colors[fragment]), Widened), Four);
  return __builtin_shufflevector(packed, packed, 0, 2, 1, 3);
}

inline void Layers::blend(uint32_t pixel, Four color, uint32_t mask) {
  const Four weights = through_[pixel] * kMaskedSamples[mask];
  sums_[pixel] += color * sumOfFour(weights);
  through_[pixel] -= weights * std::min(color[3] * inverseOne_, 1.0f);
}

void Layers::addOpaque(const Batch& batch) {
  for (int i = 0; i < batch.fragmentCount; ++i) {
    const uint32_t fragment = batch.fragments[i], pixel = Fragment::pixel(fragment);
    sums_[pixel] += colorOf(batch, i) * sumOfFour(through_[pixel] * kMaskedSamples[Fragment::mask(fragment)]);
  }
}

void Layers::addBlended(const Batch& batch, std::span<const DepthPlane> planes) {
  const auto firstPlane = static_cast<uint32_t>(planes_.size());
  planes_.insert(planes_.end(), planes.begin(), planes.end());
  const Four kept{1, 1, 1, batch.draw->source->material->additive ? 0.0f : 1.0f};
  size_t count = layers_.size();
  layers_.resize(count + batch.fragmentCount);
  for (int i = 0; i < batch.fragmentCount; ++i) {
    if (source_ == Source::Colors && batch.colors[i] == 0) continue;
    const uint32_t fragment = batch.fragments[i];
    const int32_t earlier = std::exchange(latest_[Fragment::pixel(fragment)], static_cast<int32_t>(count));
    layers_[count++] = {colorOf(batch, i) * kept, firstPlane + Fragment::slot(fragment), Fragment::mask(fragment),
                        earlier};
  }
  layers_.resize(count);
}

/// The farthest comes first, as the latest does in a pixel's list.
inline void Layers::sortPlaced() {
  const auto behind = [](const Placed& a, const Placed& b) {
    return a.key < b.key || (a.key == b.key && a.place < b.place);
  };
  if (placed_.size() == 2 && behind(placed_[1], placed_[0])) std::swap(placed_[0], placed_[1]);
  if (placed_.size() > 2 && !std::ranges::is_sorted(placed_, behind)) std::ranges::sort(placed_, behind);
}

/// Whether every sample sees its layers in the order of `placed_`.
inline bool Layers::samplesAgree() const {
  Four last = Four{} - Box::kHuge;
  for (const Placed& placed : placed_) {
    const auto covered = kMaskedSamples[placed.layer->mask] > 0;
    if (anyOfFour(covered & (placed.depths < last))) return false;
    last = covered ? placed.depths : last;
  }
  return true;
}

void Layers::foldPixel(uint32_t pixel, float depth) {
  placed_.clear();
  for (int32_t index = std::exchange(latest_[pixel], kEnd); index != kEnd; index = layers_[index].earlier) {
    const Layer& layer = layers_[index];
    const Four depths = planes_[layer.plane].at(pixel);
    placed_.push_back({depths, depths[std::countr_zero(layer.mask)], planes_[layer.plane].place, &layer});
  }
  sortPlaced();
  if (samplesAgree()) {
    for (; !placed_.empty() && !anyOfFour(placed_.back().depths <= depth); placed_.pop_back())
      blend(pixel, placed_.back().layer->color, placed_.back().layer->mask);
  } else if (depth == -Box::kHuge) {
    for (int sample = 0; sample < samples_; ++sample) {
      for (Placed& placed : placed_) placed.key = placed.depths[sample];
      sortPlaced();
      for (auto placed = placed_.rbegin(); placed != placed_.rend(); ++placed)
        blend(pixel, placed->layer->color, placed->layer->mask & 1u << sample);
    }
    return;
  }
  through_[pixel] = through_[pixel] < kHiddenWeight ? Four{} : through_[pixel];
  for (auto placed = placed_.rbegin(); placed != placed_.rend(); ++placed) {
    Layer& layer = kept_.emplace_back(*placed->layer);
    layer.earlier = std::exchange(latest_[pixel], static_cast<int32_t>(kept_.size() - 1));
  }
}

void Layers::foldNearerThan(float depth) {
  kept_.clear();
  for (uint32_t pixel = 0; pixel < kTilePixels && !layers_.empty(); ++pixel) {
    if (latest_[pixel] == kEnd) continue;
    const Layer& last = layers_[latest_[pixel]];
    if (last.earlier == kEnd && depth == -Box::kHuge)
      blend(pixel, last.color, last.mask);
    else
      foldPixel(pixel, depth);
  }
  layers_.swap(kept_);
}

uint32_t Layers::hiddenSamples(uint32_t pixel) const {
  uint32_t mask = 0;
  for (int sample = 0; sample < samples_; ++sample) mask |= (through_[pixel][sample] == 0 ? 1u : 0u) << sample;
  return mask;
}

}  // namespace meshkiln::render
