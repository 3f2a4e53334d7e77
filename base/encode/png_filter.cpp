#include "base/encode/png_filter.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/encode/png_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace meshkiln::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Takes from each byte whichever of its three neighbours is nearest to left + up - corner, all in eight bits.
template <class Tag>
HWY_INLINE void filterLanes(Tag tag, const uint8_t* row, const uint8_t* above, size_t pixelBytes, uint8_t* out) {
  using Bytes = hn::Vec<Tag>;
  const auto distance = [](Bytes a, Bytes b) HWY_ATTR { return hn::Sub(hn::Max(a, b), hn::Min(a, b)); };
  const auto isAtMost = [](Bytes a, Bytes b) HWY_ATTR { return hn::Eq(hn::Min(a, b), a); };
  const Bytes left = hn::LoadU(tag, row - pixelBytes), up = hn::LoadU(tag, above),
              corner = hn::LoadU(tag, above - pixelBytes);
  const Bytes toLeft = distance(up, corner), toUp = distance(left, corner);
  // The corner can be the nearest only if it lies between the others.
  const auto between = hn::Xor(isAtMost(corner, left), isAtMost(corner, up));
  const auto cornerWins = hn::AndNot(isAtMost(hn::Min(toLeft, toUp), distance(toLeft, toUp)), between);
  const Bytes nearest = hn::IfThenElse(cornerWins, corner, hn::IfThenElse(isAtMost(toLeft, toUp), left, up));
  hn::StoreU(hn::Sub(hn::LoadU(tag, row), nearest), tag, out);
}

void filterPaeth(const uint8_t* row, const uint8_t* above, size_t count, size_t pixelBytes, uint8_t* out) {
  const hn::ScalableTag<uint8_t> wide;
  size_t at = 0;
  for (; at < pixelBytes; ++at) out[at] = static_cast<uint8_t>(row[at] - above[at]);
  for (; at + hn::Lanes(wide) <= count; at += hn::Lanes(wide))
    filterLanes(wide, row + at, above + at, pixelBytes, out + at);
  if (count >= pixelBytes + hn::Lanes(wide)) {
    at = count - hn::Lanes(wide);
    return filterLanes(wide, row + at, above + at, pixelBytes, out + at);
  }
  for (; at < count; ++at) filterLanes(hn::CappedTag<uint8_t, 1>(), row + at, above + at, pixelBytes, out + at);
}

constexpr hn::CappedTag<uint32_t, 16> kWords;
constexpr size_t kWordLanes = hn::MaxLanes(kWords);

/// A bit for each of 64 words: whether it is zero.
HWY_INLINE uint64_t zeroWords(const uint8_t* bytes) {
  uint64_t bits = 0;
  HWY_UNROLL(8)
  for (size_t word = 0; word < 64; word += kWordLanes) {
    uint8_t mask[8] = {};
    hn::StoreMaskBits(
        kWords, hn::Eq(hn::LoadU(kWords, reinterpret_cast<const uint32_t*>(bytes + 4 * word)), hn::Zero(kWords)), mask);
    bits |= (mask[0] | uint64_t{kWordLanes > 8 ? mask[1] : 0u} << 8) << word;
  }
  return bits;
}

/// Calls literals(first, end) and zeros(first, end) in turn, for places in words of four bytes. A run of zeros is at
/// least three words long: fewer take less as literals.
template <class Literals, class Zeros>
HWY_INLINE void splitRow(const uint8_t* row, size_t words, const Literals& literals, const Zeros& zeros) {
  size_t start = 0;
  bool inRun = false;
  for (size_t base = 0; base < words; base += 64) {
    const uint64_t zero =
        zeroWords(row + 4 * base) & (words - base < 64 ? (uint64_t{1} << (words - base)) - 1 : ~uint64_t{0});
    const uint64_t threes = zero & zero >> 1 & zero >> 2, runs = threes | threes << 1 | threes << 2;
    for (uint64_t changes = runs ^ (runs << 1 | (inRun ? 1 : 0)); changes != 0; changes &= changes - 1) {
      const size_t at = base + static_cast<size_t>(std::countr_zero(changes));
      inRun ? zeros(start, at) : literals(start, at);
      start = at;
      inRun = !inRun;
    }
  }
  inRun ? zeros(start, words) : literals(start, words);
}

void countRow(std::span<const uint8_t> row, SymbolCounts& counts) {
  constexpr size_t kStep = 3;  // Only every third word is counted, for three.
  const auto literals = [&](size_t first, size_t end) {
    for (size_t word = first; word < end; word += kStep)
      for (const uint8_t byte : row.subspan(4 * word, 4))
        counts[byte] += static_cast<uint32_t>(std::min(kStep, end - word));
  };
  splitRow(row.data(), row.size() / 4, literals,
           [&](size_t first, size_t end) { countRun(4 * (end - first), counts); });
}

#if HWY_TARGET == HWY_SCALAR
class WordCoder {
 public:
  explicit WordCoder(const PngCodes& codes) : codes_(codes) {}

  void put(const uint8_t* bytes, size_t words, BitWriter& writer) const {
    for (const uint8_t byte : std::span(bytes, 4 * words)) codes_.putSymbol(byte, writer);
  }

 private:
  const PngCodes& codes_;
};
#else
/// Joins the codes of each word's four bytes in vectors, and then writes a word's at once.
class WordCoder {
 public:
  explicit WordCoder(const PngCodes& codes) {
    for (size_t nibble = 0; nibble < 16; ++nibble) {
      tables_[kUpLength][nibble] = codes.lengths[nibble];
      tables_[kDownLength][nibble] = codes.lengths[0xF0 + nibble];
      tables_[kUpCode][nibble] = static_cast<uint8_t>(codes.codes[nibble]);
      tables_[kDownCode][nibble] = static_cast<uint8_t>(codes.codes[0xF0 + nibble]);
      tables_[kRareStart][nibble] = static_cast<uint8_t>(codes.codes[16 * nibble]);
      tables_[kRareEnd][nibble] = static_cast<uint8_t>(codes.codes[16 + nibble] >> 8);
    }
  }

  HWY_INLINE void put(const uint8_t* bytes, size_t words, BitWriter& writer) const {
    constexpr size_t kAtOnce = 64;
    for (size_t first = 0; first < words; first += kAtOnce) {
      const size_t count = std::min(kAtOnce, words - first);
      uint32_t halves[2 * kAtOnce], lengths[kAtOnce];
      for (size_t word = 0; word < count; word += kWordLanes)
        join(bytes + 4 * (first + word), halves + 2 * word, lengths + word);
      for (size_t word = 0; word < count; ++word) {
        uint64_t code = 0;
        std::memcpy(&code, halves + 2 * word, sizeof code);
        writer.put(code, lengths[word]);
      }
    }
  }

 private:
  /// By the low nibble, but for the first eight bits of a rare byte's code, which go by the high one.
  enum Table { kUpLength, kDownLength, kUpCode, kDownCode, kRareStart, kRareEnd, kTables };

  HWY_INLINE void join(const uint8_t* from, uint32_t* halves, uint32_t* lengths) const {
    const hn::Repartition<uint8_t, decltype(kWords)> tag;
    const auto bytes = hn::LoadU(tag, from), low = hn::And(bytes, hn::Set(tag, 15)), high = hn::ShiftRight<4>(bytes);
    const auto up = hn::Eq(high, hn::Zero(tag)), down = hn::Eq(high, hn::Set(tag, 15)), common = hn::Or(up, down);
    const auto lookUp = [&](Table table, auto nibbles)
                            HWY_ATTR { return hn::TableLookupBytes(hn::LoadDup128(tag, tables_[table]), nibbles); };
    const auto choose = [&](Table ifUp, Table ifDown, auto ifRare) HWY_ATTR {
      return hn::BitCast(
          kWords, hn::Or3(hn::IfThenElseZero(up, lookUp(ifUp, low)), hn::IfThenElseZero(down, lookUp(ifDown, low)),
                          hn::IfThenZeroElse(common, ifRare)));
    };
    const auto length = choose(kUpLength, kDownLength, hn::Set(tag, PngCodes::kRareBits)),
               start = choose(kUpCode, kDownCode, lookUp(kRareStart, high));
    const auto end = hn::BitCast(kWords, hn::IfThenZeroElse(common, lookUp(kRareEnd, low)));
    const auto alternate = hn::Set(kWords, 0x00FF00FF), half = hn::Set(kWords, 0xFFFF), byte = hn::Set(kWords, 0xFF);
    // The codes of bytes 0 and 2 in 16 bits each, and those of bytes 1 and 3.
    const auto even = (start & alternate) | hn::ShiftLeft<8>(end & alternate),
               odd = (hn::ShiftRight<8>(start) & alternate) | hn::AndNot(alternate, end);
    const auto pairLengths = length + hn::ShiftRight<8>(length), firstLength = pairLengths & byte;
    const auto first = (even & half) | hn::Shl(odd & half, length & byte);
    const auto second = hn::ShiftRight<16>(even) | hn::Shl(hn::ShiftRight<16>(odd), hn::ShiftRight<16>(length) & byte);
    hn::StoreInterleaved2(first | hn::Shl(second, firstLength), hn::Shr(second, hn::Set(kWords, 32) - firstLength),
                          kWords, halves);
    hn::StoreU(firstLength + (hn::ShiftRight<16>(pairLengths) & byte), kWords, lengths);
  }

  alignas(16) uint8_t tables_[kTables][16];
};
#endif

void putRow(std::span<const uint8_t> row, const PngCodes& codes, BitWriter& shared) {
  const WordCoder coder(codes);
  BitWriter writer = shared;  // A copy stays in registers.
  const auto literals = [&](size_t first, size_t end)
                            HWY_ATTR { coder.put(row.data() + 4 * first, end - first, writer); };
  const auto zeros = [&](size_t first, size_t end) HWY_ATTR {
    const size_t seeds = first > 0 && row[4 * first - 1] == 0 ? 0 : 1;
    if (seeds > 0) codes.putSymbol(0, writer);
    shared = writer;
    codes.putRun(4 * (end - first) - seeds, shared);
    writer = shared;
  };
  splitRow(row.data(), row.size() / 4, literals, zeros);
  for (const uint8_t byte : row.last(row.size() % 4)) codes.putSymbol(byte, writer);
  shared = writer;
}

}  // namespace meshkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln {

HWY_EXPORT(filterPaeth);
HWY_EXPORT(countRow);
HWY_EXPORT(putRow);

void countRow(std::span<const uint8_t> row, SymbolCounts& counts) { HWY_DYNAMIC_DISPATCH(countRow)(row, counts); }

void putRow(std::span<const uint8_t> row, const PngCodes& codes, BitWriter& writer) {
  HWY_DYNAMIC_DISPATCH(putRow)(row, codes, writer);
}

void filterPaeth(const uint8_t* row, const uint8_t* above, size_t count, size_t pixelBytes, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(filterPaeth)(row, above, count, pixelBytes, out);
}

}  // namespace meshkiln
#endif
