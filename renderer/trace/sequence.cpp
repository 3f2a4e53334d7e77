#include "renderer/trace/sequence.hpp"

namespace meshkiln::render {

namespace {

constexpr int kIndexBits = 8;
static_assert(SampleSequence::kLength == 1 << kIndexBits);

/// Flips each of the eight bits by a hash of those above it, which keeps aligned runs together.
uint32_t scrambleByte(uint32_t value, uint32_t seed) {
  uint32_t flips = 0;
  for (int bit = 0; bit < kIndexBits; ++bit)
    flips |= (mixBits(seed ^ mixBits((value | 1u << kIndexBits) >> (bit + 1))) & 1) << bit;
  return value ^ flips;
}

}  // namespace

SampleSequence::SampleSequence() {
  for (uint32_t set = 0; set < kSets; ++set) {
    const auto seed = [&](uint32_t use) { return mixBits(set * 8 + use + 1); };
    for (uint32_t index = 0; index < kLength; ++index) {
      const uint32_t shuffled = scrambleByte(index, seed(2));
      uint32_t point[2] = {}, pascalRow = kLength / 2;
      for (int bit = 0; bit < kIndexBits; ++bit) {
        if ((shuffled >> bit & 1) != 0) {
          point[0] ^= kLength / 2 >> bit;
          point[1] ^= pascalRow;
        }
        pascalRow ^= pascalRow >> 1;
      }
      for (uint32_t axis = 0; axis < 2; ++axis)
        sets_[set][index][axis] =
            scrambleByte(point[axis], seed(axis)) << (32 - kIndexBits) | mixBits(seed(3 + axis) + index) >> kIndexBits;
    }
  }
}

const SampleSequence& SampleSequence::get() {
  static const SampleSequence sequence;
  return sequence;
}

}  // namespace meshkiln::render
