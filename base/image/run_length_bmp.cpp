// BMP's RLE8 and RLE4, which stb_image refuses.
#include "base/image/codecs.hpp"

namespace meshkiln {

void decodeRunLengthBmp(Bytes encoded, Plane<Rgba8>& image) {
  enum Escape { kEndOfRow, kEndOfImage, kJump };
  const bool hasNibbles = encoded[30] == 2;
  const size_t paletteAt = size_t{14} + loadValue<uint32_t>(&encoded[14]);
  const auto byteAt = [&](size_t at) {
    if (at >= encoded.size()) throw imageError("the file is cut short");
    return encoded[at];
  };
  const auto colorOf = [&](size_t index) {
    const size_t at = paletteAt + 4 * index;
    return Rgba8{byteAt(at + 2), byteAt(at + 1), byteAt(at), 255};
  };
  image.pixels.assign(size_t{1} * image.width * image.height, colorOf(0));
  int64_t x = 0, y = 0;  // From the bottom left.
  const auto put = [&](uint8_t byte, size_t ordinal) {
    if (x < image.width)
      image.at(static_cast<int>(x), static_cast<int>(image.height - 1 - y)) = colorOf(!hasNibbles        ? byte
                                                                                      : ordinal % 2 == 0 ? byte >> 4
                                                                                                         : byte & 15);
    ++x;
  };
  for (size_t at = loadValue<uint32_t>(&encoded[10]); y < image.height;) {
    const uint8_t count = byteAt(at), value = byteAt(at + 1);
    at += 2;
    for (size_t i = 0; i < count; ++i) put(value, i);
    if (count > 0) continue;
    if (value == kEndOfImage) return;
    if (value == kEndOfRow) {
      x = 0;
      ++y;
    } else if (value == kJump) {
      x += byteAt(at);
      y += byteAt(at + 1);
      at += 2;
    } else {
      for (size_t i = 0; i < value; ++i) put(byteAt(at + (hasNibbles ? i / 2 : i)), i);
      at += hasNibbles ? (value + 3u) / 4 * 2 : (value + 1u) / 2 * 2;
    }
  }
}

}  // namespace meshkiln
