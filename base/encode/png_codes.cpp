#include "base/encode/png_codes.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <numeric>
#include <vector>

namespace meshkiln {
namespace {

struct MatchLength {
  uint32_t symbol, extra, extraBits;
};

/// RFC 1951, 3.2.5.
constexpr MatchLength matchLengthOf(uint32_t length) {
  if (length == kLongestRun) return {kPngSymbols - 1, 0, 0};
  const uint32_t beyond = length - kShortestRun,
                 extraBits = beyond < 8 ? 0 : static_cast<uint32_t>(std::bit_width(beyond)) - 3;
  return {kEndOfBlock + 1 + 4 * extraBits + (beyond >> extraBits), beyond & ((1u << extraBits) - 1), extraBits};
}

/// Splits a run into matches, none of them too short.
template <class Visit>
void forEachMatch(size_t length, const Visit& visit) {
  for (; length >= kLongestRun + kShortestRun; length -= kLongestRun) visit(matchLengthOf(kLongestRun));
  if (length > kLongestRun) {
    visit(matchLengthOf(kShortestRun));
    length -= kShortestRun;
  }
  visit(matchLengthOf(static_cast<uint32_t>(length)));
}

constexpr uint32_t reversedBits(uint32_t bits, uint32_t count) {
  uint32_t reversed = 0;
  for (uint32_t bit = 0; bit < count; ++bit) reversed |= (bits >> bit & 1) << (count - 1 - bit);
  return reversed;
}

/// In 256ths of all codes, the 224 rare bytes take 14, the 16 rarest lengths 1 and the end of the block 1. The other
/// symbols start with 1 each. Then the one that saves most bits for the room it takes doubles, until no room is left.
std::array<uint8_t, kPngSymbols> codeLengthsFor(const SymbolCounts& counts) {
  std::array<uint8_t, kPngSymbols> lengths;
  lengths.fill(PngCodes::kRareBits);
  std::vector<int> common(kPngSymbols - kEndOfBlock - 1);
  std::iota(common.begin(), common.end(), kEndOfBlock + 1);
  std::ranges::stable_sort(common, std::greater(), [&](int symbol) { return counts[symbol]; });
  common.resize(common.size() - 16);
  for (int difference = -16; difference < 16; ++difference) common.push_back(difference & 255);
  lengths[kEndOfBlock] = 8;
  for (const int symbol : common) lengths[symbol] = 8;
  const auto roomOf = [&](int symbol) { return size_t{256} >> lengths[symbol]; };
  for (size_t room = 256 - 16 - common.size(); room > 0;) {
    const auto worth = [&](int symbol) {
      return roomOf(symbol) <= room && lengths[symbol] > 1 ? (counts[symbol] + uint64_t{1}) << lengths[symbol] : 0;
    };
    const int best = *std::ranges::max_element(common, {}, worth);
    assert(worth(best) > 0);
    room -= roomOf(best);
    --lengths[best];
  }
  return lengths;
}

}  // namespace

void countRun(size_t length, SymbolCounts& counts) {
  forEachMatch(length, [&](MatchLength match) { ++counts[match.symbol]; });
}

PngCodes::PngCodes(const SymbolCounts& counts) : lengths(codeLengthsFor(counts)) {
  uint32_t code = 0;
  for (uint32_t length = 1; length <= kRareBits; ++length, code *= 2)
    for (size_t symbol = 0; symbol < lengths.size(); ++symbol)
      if (lengths[symbol] == length) codes[symbol] = static_cast<uint16_t>(reversedBits(code++, length));
}

void PngCodes::putHeader(BitWriter& writer) const {
  constexpr uint32_t kDynamicBlock = 0b100, kDistances = 2, kLengthSymbols = 19;
  writer.put(kDynamicBlock, 3);
  writer.put(kPngSymbols - 257, 5);
  writer.put(kDistances - 1, 5);
  writer.put(kLengthSymbols - 4, 4);
  // The code for lengths, in deflate's order: one bit for "repeat", none for the runs of zeros, and five for each
  // length.
  for (uint32_t i = 0; i < kLengthSymbols; ++i) writer.put(i == 0 ? 1 : i < 3 ? 0 : 5, 3);
  const auto putLength = [&](uint32_t length) { writer.put(reversedBits(16 + length, 5), 5); };
  for (size_t symbol = 0; symbol < lengths.size();) {
    uint32_t repeats = 0;
    while (symbol > 0 && repeats < 6 && symbol + repeats < lengths.size() &&
           lengths[symbol + repeats] == lengths[symbol - 1])
      ++repeats;
    if (repeats >= 3)
      writer.put((repeats - 3) << 1, 3);
    else
      putLength(lengths[symbol]);
    symbol += repeats >= 3 ? repeats : 1;
  }
  for (uint32_t i = 0; i < kDistances; ++i) putLength(1);
}

void PngCodes::putRun(size_t length, BitWriter& writer) const {
  // The last bit, a zero, is the distance of one.
  forEachMatch(length, [&](MatchLength match) {
    writer.put(codes[match.symbol] | uint64_t{match.extra} << lengths[match.symbol],
               lengths[match.symbol] + match.extraBits + 1);
  });
}

}  // namespace meshkiln
