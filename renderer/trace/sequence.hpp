// Low-discrepancy numbers: Owen-scrambled pairs of Sobol's first two dimensions, with a shuffle for each use (Burley
// 2020).
#pragma once

#include <array>
#include <cstdint>

#include "meshkiln/math.hpp"

namespace meshkiln::render {

/// Every bit of the result depends on every bit of `bits`.
constexpr uint32_t mixBits(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
  return bits ^ bits >> 16;
}

/// From 0 up to 1.
constexpr float unitOfBits(uint32_t bits) { return static_cast<float>(bits >> 8) * 0x1p-24f; }

class SampleSequence {
 public:
  static constexpr uint32_t kLength = 256;

  static const SampleSequence& get();

  /// Any aligned run of a power of two of indices spreads evenly over the unit square. Each `use` of a `seed` is
  /// independent of the others.
  g3::vec2f pair(uint32_t seed, uint32_t use, uint32_t index) const {
    const uint32_t key = mixBits(seed + use * 0x9E3779B9u);
    const std::array<uint32_t, 2>& point = sets_[key % kSets][index];
    return {unitOfBits(point[0] ^ key), unitOfBits(point[1] ^ key * 0x2C1B3C6Du)};
  }

 private:
  static constexpr uint32_t kSets = 32;

  SampleSequence();

  std::array<uint32_t, 2> sets_[kSets][kLength];
};

}  // namespace meshkiln::render
