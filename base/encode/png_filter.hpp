// The vector loops of the PNG encoder. Their results are the same on every processor.
#pragma once

#include <span>

#include "base/encode/png_codes.hpp"

namespace meshkiln {

inline constexpr uint8_t kPaethFilter = 4;

/// A filtered row has this many bytes to spare after it, which the loops below may read.
inline constexpr size_t kRowSlack = 256;

/// Writes PNG's Paeth differences of `count` bytes of `row`, which lies below `above`.
void filterPaeth(const uint8_t* row, const uint8_t* above, size_t count, size_t pixelBytes, uint8_t* out);

/// Both take a filtered row, without the byte that names its filter.
void countRow(std::span<const uint8_t> row, SymbolCounts& counts);
void putRow(std::span<const uint8_t> row, const PngCodes& codes, BitWriter& writer);

}  // namespace meshkiln
