#pragma once

#include <cstddef>
#include <cstdint>

namespace meshkiln {

inline constexpr uint8_t kPaethFilter = 4;

/// Writes PNG's Paeth differences of `count` bytes of `row`, which lies below `above`.
void filterPaeth(const uint8_t* row, const uint8_t* above, size_t count, size_t pixelBytes, uint8_t* out);

}  // namespace meshkiln
