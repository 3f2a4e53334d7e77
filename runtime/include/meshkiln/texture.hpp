// Images in the formats that microcontrollers draw from, and one reader for all of them.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace meshkiln::g3 {

/// Enumerators are spelt as in ShapoGFX, whose layouts these are where it has the format.
enum class PixelFormat : uint8_t {
  RGBA8888,        ///< Four bytes, red first.
  RGB888,          ///< Three bytes, red first.
  RGB565,          ///< One uint16_t, red in the high bits.
  RGB565_SWAPPED,  ///< RGB565 with its two bytes exchanged, as SPI displays take it.
  ARGB4444,        ///< One uint16_t, alpha in the high bits.
  RGB444,          ///< Two pixels in three bytes, high nibble first.
  GRAY1,           ///< Eight pixels in a byte, high bit first.
  BC1,             ///< 4x4 pixels in eight bytes (DXT1), without alpha.
  BC3,             ///< 4x4 pixels in sixteen bytes (DXT5): a ramp of alpha, then BC1's colours.
  BC5,             ///< 4x4 pixels in sixteen bytes: ramps of red and green, which are a unit normal's x and y.
  ENCODED,         ///< A PNG, JPEG, WebP or KTX2 file, for a decoder of the caller's.
  RGB565BE = RGB565_SWAPPED,
};

constexpr bool hasBlocks(PixelFormat format) { return format >= PixelFormat::BC1 && format <= PixelFormat::BC5; }

/// Straight alpha.
struct Rgba8 {
  uint8_t r, g, b, a;
};

struct Texture {
  PixelFormat format;
  int32_t width;
  int32_t height;
  uint32_t stride;     ///< Bytes from one row to the next; with blocks, from one row of them to the next.
  const void* pixels;  ///< Top row first.
};

constexpr uint32_t minStride(PixelFormat format, uint32_t width) {
  switch (format) {
    case PixelFormat::RGBA8888:
      return width * 4;
    case PixelFormat::RGB888:
      return width * 3;
    case PixelFormat::RGB444:
      return (width * 3 + 1) / 2;
    case PixelFormat::GRAY1:
      return (width + 7) / 8;
    case PixelFormat::BC1:
      return (width + 3) / 4 * 8;
    case PixelFormat::BC3:
    case PixelFormat::BC5:
      return (width + 3) / 4 * 16;
    case PixelFormat::ENCODED:
      return 0;
    default:
      return width * 2;
  }
}

constexpr uint64_t textureBytes(PixelFormat format, uint32_t width, uint32_t height) {
  return uint64_t{minStride(format, width)} * (hasBlocks(format) ? (height + 3) / 4 : height);
}

namespace detail {

/// Widens the `bits` bits of `word` that start at `shift` to the nearest 8-bit level.
constexpr uint8_t channel(uint32_t word, int shift, int bits) {
  const uint32_t top = (1u << bits) - 1;
  return static_cast<uint8_t>((((word >> shift) & top) * 255 + top / 2) / top);
}

constexpr Rgba8 fromRgb565(uint32_t word) {
  return {channel(word, 11, 5), channel(word, 5, 6), channel(word, 0, 5), 255};
}

inline uint32_t loadWord(const uint8_t* bytes) {
  uint16_t word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The colours of BC1 and BC3. Only the first has blocks of three colours and black.
inline Rgba8 blockColor(PixelFormat format, const uint8_t* block, int x, int y) {
  const uint32_t first = block[0] + block[1] * 256u, second = block[2] + block[3] * 256u;
  const int selector = (block[4 + y] >> (2 * x)) & 3;
  const bool hasFour = first > second || format == PixelFormat::BC3;
  if (!hasFour && selector == 3) return {0, 0, 0, 255};
  const int sixths = selector < 2 ? selector * 6 : hasFour ? (selector - 1) * 2 : 3;
  const auto mix = [sixths](int from, int to) {
    return static_cast<uint8_t>((from * (6 - sixths) + to * sixths + 3) / 6);
  };
  const Rgba8 a = fromRgb565(first), b = fromRgb565(second);
  return {mix(a.r, b.r), mix(a.g, b.g), mix(a.b, b.b), 255};
}

/// One channel of BC3, BC4 or BC5.
inline uint8_t blockRamp(const uint8_t* block, int x, int y) {
  const uint8_t* half = block + 2 + y / 2 * 3;
  const int selector = ((half[0] | half[1] << 8 | half[2] << 16) >> 3 * (y % 2 * 4 + x)) & 7;
  const int steps = block[0] > block[1] ? 7 : 5;
  if (selector < 2) return block[selector];
  if (selector > steps) return selector == 6 ? 0 : 255;
  return static_cast<uint8_t>((block[0] * (steps + 1 - selector) + block[1] * (selector - 1) + steps / 2) / steps);
}

inline Rgba8 withNormalZ(uint8_t red, uint8_t green) {
  const float x = static_cast<float>(red) / 127.5f - 1, y = static_cast<float>(green) / 127.5f - 1;
  const float rest = 1 - x * x - y * y;
  return {red, green, static_cast<uint8_t>(128 + 127.5f * std::sqrt(rest > 0 ? rest : 0)), 255};
}

}  // namespace detail

/// The pixel in column `x` and row `y`, both of which must lie inside the texture. An encoded one is white.
inline Rgba8 texel(const Texture& texture, int x, int y) {
  using detail::channel;
  using detail::loadWord;
  const auto rowIndex = static_cast<size_t>(hasBlocks(texture.format) ? y / 4 : y);
  const uint8_t* row = static_cast<const uint8_t*>(texture.pixels) + rowIndex * texture.stride;
  switch (texture.format) {
    case PixelFormat::RGBA8888:
      return {row[x * 4], row[x * 4 + 1], row[x * 4 + 2], row[x * 4 + 3]};
    case PixelFormat::RGB888:
      return {row[x * 3], row[x * 3 + 1], row[x * 3 + 2], 255};
    case PixelFormat::RGB565:
      return detail::fromRgb565(loadWord(row + x * 2));
    case PixelFormat::RGB565_SWAPPED:
      return detail::fromRgb565(loadWord(row + x * 2) * 0x10001u >> 8);
    case PixelFormat::ARGB4444: {
      const uint32_t word = loadWord(row + x * 2);
      return {channel(word, 8, 4), channel(word, 4, 4), channel(word, 0, 4), channel(word, 12, 4)};
    }
    case PixelFormat::RGB444: {
      const uint32_t word = (row[x * 3 / 2] * 256u + row[x * 3 / 2 + 1]) >> (x % 2 == 0 ? 4 : 0);
      return {channel(word, 8, 4), channel(word, 4, 4), channel(word, 0, 4), 255};
    }
    case PixelFormat::GRAY1: {
      const uint8_t level = channel(row[x / 8], 7 - x % 8, 1);
      return {level, level, level, 255};
    }
    case PixelFormat::BC1:
      return detail::blockColor(texture.format, row + x / 4 * 8, x % 4, y % 4);
    case PixelFormat::BC3: {
      Rgba8 color = detail::blockColor(texture.format, row + x / 4 * 16 + 8, x % 4, y % 4);
      color.a = detail::blockRamp(row + x / 4 * 16, x % 4, y % 4);
      return color;
    }
    case PixelFormat::BC5:
      return detail::withNormalZ(detail::blockRamp(row + x / 4 * 16, x % 4, y % 4),
                                 detail::blockRamp(row + x / 4 * 16 + 8, x % 4, y % 4));
    case PixelFormat::ENCODED:
      break;
  }
  return {255, 255, 255, 255};
}

}  // namespace meshkiln::g3
