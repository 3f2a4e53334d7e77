// Huffman codes for filtered rows of a PNG, shaped so that vectors can look them up by a byte's two nibbles.
//
// A difference from -16 to 15 has a code of at most 8 bits, and every other has 12. The only matches are runs of zeros.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace meshkiln {

/// Writes deflate's bits, lowest first. It stores eight bytes at a time, so its memory must have that many to spare.
struct BitWriter {
  static_assert(std::endian::native == std::endian::little);

  uint8_t* next;
  uint64_t held = 0;
  uint32_t heldCount = 0;  ///< Under 8.

  /// At most 56.
  void put(uint64_t bits, uint32_t count) {
    held |= bits << heldCount;
    heldCount += count;
    std::memcpy(next, &held, sizeof held);
    next += heldCount / 8;
    held >>= heldCount & ~7u;
    heldCount %= 8;
  }

  void alignToByte() { put(0, (8 - heldCount) % 8); }
};

/// Of deflate's alphabet: bytes, the end of a block, then lengths of matches.
inline constexpr int kEndOfBlock = 256, kPngSymbols = 286;
inline constexpr uint32_t kShortestRun = 3, kLongestRun = 258;

using SymbolCounts = std::array<uint32_t, kPngSymbols>;

/// Counts the matches that PngCodes::putRun() would write.
void countRun(size_t length, SymbolCounts& counts);

struct PngCodes {
  static constexpr uint32_t kRareBits = 12;

  /// Every symbol gets a code, whatever its count.
  explicit PngCodes(const SymbolCounts& counts);

  /// Starts a block that is not the last.
  void putHeader(BitWriter& writer) const;

  void putSymbol(size_t symbol, BitWriter& writer) const { writer.put(codes[symbol], lengths[symbol]); }

  /// Repeats the byte before, at least kShortestRun times.
  void putRun(size_t length, BitWriter& writer) const;

  std::array<uint8_t, kPngSymbols> lengths;
  std::array<uint16_t, kPngSymbols> codes;  ///< In the order in which their bits are written.
};

}  // namespace meshkiln
