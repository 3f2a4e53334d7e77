#include "pipeline/bake/array_store.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

namespace meshkiln {
namespace {

/// Magnitudes below this fit a block's base, and are exact as floats.
constexpr int32_t kPackedLimit = 1 << 24;
/// A block's start is a 32-bit count of bits.
constexpr size_t kMaxPackedWords = size_t{1} << 27;

struct Packing {
  std::vector<uint32_t> words;
  uint8_t blockShift = 0;
};

/// The directory of a g3::Encoding::Packed array, and the bit at which the array ends.
std::pair<std::vector<uint32_t>, size_t> planBlocks(std::span<const int32_t> values, size_t components, int shift) {
  const size_t blockValues = components << shift;
  const size_t blocks = (values.size() + blockValues - 1) / blockValues;
  std::vector<uint32_t> directory;
  size_t bit = blocks * (components + 1) * 32;
  for (size_t start = 0; start < values.size(); start += blockValues) {
    const size_t end = std::min(values.size(), start + blockValues);
    directory.push_back(static_cast<uint32_t>(bit));
    for (size_t component = 0; component < components; ++component) {
      int32_t low = kPackedLimit, high = -kPackedLimit;
      for (size_t i = start + component; i < end; i += components) {
        low = std::min(low, values[i]);
        high = std::max(high, values[i]);
      }
      const auto width = static_cast<uint32_t>(std::bit_width(static_cast<uint32_t>(high - low)));
      directory.push_back(static_cast<uint32_t>(low) << g3::kPackedWidthBits | width);
      bit += width * ((end - start) / components);
    }
  }
  return {std::move(directory), bit};
}

/// Packs with the block size that gives the fewest bytes. Nothing if that is `plainBytes` or more.
std::optional<Packing> pack(std::span<const int32_t> values, size_t components, size_t plainBytes) {
  Packing best;
  size_t bestBits = SIZE_MAX;
  for (const int shift : {30, 8, 7, 6, 5, 4, 3}) {
    auto [directory, bits] = planBlocks(values, components, shift);
    if (bits >= bestBits) continue;
    best = {std::move(directory), static_cast<uint8_t>(shift)};
    bestBits = bits;
  }
  const size_t wordCount = (bestBits + 31) / 32;
  if (wordCount * 4 >= plainBytes || wordCount >= kMaxPackedWords) return std::nullopt;

  size_t bit = best.words.size() * 32;
  best.words.resize(wordCount);
  for (size_t element = 0; element < values.size() / components; ++element) {
    for (size_t component = 0; component < components; ++component) {
      const uint32_t entry = best.words[(element >> best.blockShift) * (components + 1) + 1 + component];
      const int32_t base = static_cast<int32_t>(entry) >> g3::kPackedWidthBits;
      const uint64_t bits = static_cast<uint64_t>(values[element * components + component] - base) << (bit % 32);
      if (bits != 0) best.words[bit / 32] |= static_cast<uint32_t>(bits);
      if (bits >> 32 != 0) best.words[bit / 32 + 1] |= static_cast<uint32_t>(bits >> 32);
      bit += entry & g3::kPackedWidthMask;
    }
  }
  return best;
}

}  // namespace

int32_t ArrayStore::addKept(const BakedArray& array) {
  const auto next = static_cast<int32_t>(storage_.arrays.size());
  int32_t index = array.bytes.empty() ? g3::kAbsent : next;
  constexpr size_t kMostHashedBytes = size_t{4}
                                      << 20;  // Pixels and large meshes are too many to hash for every render.
  if (index == next && array.part != Part::Textures && array.bytes.size() <= kMostHashedBytes) {
    const std::string_view contents(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
    index = known_[static_cast<size_t>(array.scalar)].try_emplace(contents, next).first->second;
  }
  if (index == next) {
    storage_.arrays.push_back(array);
    storage_.addresses.push_back(array.bytes.data());
  } else {
    storage_.owners.pop_back();
  }
  return index;
}

g3::Stream ArrayStore::rounded(std::span<const float> values, size_t components, float step, ArrayUse use) {
  if (!(step > 0)) return {};
  std::vector<int32_t> multiples(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const float multiple = std::round(values[i] / step);
    if (!(std::fabs(multiple) < kPackedLimit)) return {};
    multiples[i] = static_cast<int32_t>(multiple);
  }
  std::optional<Packing> packing = pack(multiples, components, values.size_bytes());
  if (packing)
    return {add(std::move(packing->words), Scalar::Uint32, use), static_cast<uint16_t>(components),
            g3::Encoding::Packed, packing->blockShift, step};
  // Floats are as small. They are rounded all the same, so that primitives that meet still do.
  std::vector<float> floats(values.size());
  std::ranges::transform(multiples, floats.begin(), [step](int32_t n) { return static_cast<float>(n) * step; });
  return {add(std::move(floats), Scalar::Float, use), static_cast<uint16_t>(components)};
}

g3::Stream ArrayStore::integers(std::vector<uint32_t> values, size_t components, bool packed, ArrayUse use) {
  if (values.empty()) return {};
  const uint32_t largest = std::ranges::max(values);
  const bool narrow = largest <= UINT16_MAX;
  const auto width = static_cast<uint16_t>(components);
  if (packed && largest < kPackedLimit) {
    const std::span signedValues(reinterpret_cast<const int32_t*>(values.data()), values.size());
    if (std::optional<Packing> packing = pack(signedValues, components, values.size() * (narrow ? 2 : 4)))
      return {add(std::move(packing->words), Scalar::Uint32, use), width, g3::Encoding::Packed, packing->blockShift};
  }
  if (!narrow) return {add(std::move(values), Scalar::Uint32, use), width, g3::Encoding::Uint32};
  return {add(std::vector<uint16_t>(values.begin(), values.end()), Scalar::Uint16, use), width, g3::Encoding::Uint16};
}

float stepBelow(float limit) { return std::isnormal(limit) && limit > 0 ? std::ldexp(1.0f, std::ilogb(limit)) : 0; }

}  // namespace meshkiln
