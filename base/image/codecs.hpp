// The decoders behind decodeImage. Each fills `image`, whose sides are set, and throws a Fault::Asset if it cannot.
#pragma once

#include <array>

#include "base/file/input_file.hpp"
#include "base/image/probe.hpp"
#include "meshkiln/diagnostic.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln {

inline Error imageError(std::string message) { return {Fault::Asset, {.message = std::move(message)}}; }

void decodeDds(Bytes encoded, Plane<Rgba8>& image);
void decodeJpeg(Bytes encoded, Plane<Rgba8>& image);
void decodeKtx2(Bytes encoded, Plane<Rgba8>& image);
void decodeRunLengthBmp(Bytes encoded, Plane<Rgba8>& image);
void decodeTiff(Bytes encoded, Plane<Rgba8>& image);
ImageHeader probeTiff(Bytes encoded);

/// False, with nothing done, for the rare kinds: interlaced, with a colour key, or not of 8 bits a channel.
bool decodeUsualPng(Bytes encoded, Plane<Rgba8>& image);

/// 4x4 texels, row by row.
using TexelBlock = std::array<Rgba8, 16>;

// Each takes 16 bytes. BC6H's light is cut off at 1 and encoded as sRGB.
TexelBlock decodeBc6Block(const uint8_t* data, bool isSigned);
TexelBlock decodeBc7Block(const uint8_t* data);
TexelBlock decodeUastcBlock(const uint8_t* data);

/// BasisLZ's first image. `global` is the supercompression's global data, `level` the largest level's, and `images` the
/// number that the file has in all.
void decodeEtc1s(Bytes global, Bytes level, size_t images, Plane<Rgba8>& image);

inline size_t blocksOf(const Plane<Rgba8>& image) { return size_t{(image.width + 3u) / 4} * ((image.height + 3u) / 4); }

/// Allocates the image, and fills it with `blockAt(index)` for each block, from several threads.
void fillBlocks(Plane<Rgba8>& image, const std::function<TexelBlock(size_t)>& blockAt);

/// Takes bits from the low end of each byte. Past the end there are zeros.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {}

  /// At most 24.
  uint32_t take(int count) {
    for (; held_ < count; held_ += 8, ++next_)
      bits_ |= uint32_t{next_ < bytes_.size() ? bytes_[next_] : uint8_t{}} << held_;
    const uint32_t value = bits_ & ((1u << count) - 1);
    bits_ >>= count;
    held_ -= count;
    return value;
  }

  bool overran() const { return next_ > bytes_.size(); }

 private:
  Bytes bytes_;
  size_t next_ = 0;
  uint32_t bits_ = 0;
  int held_ = 0;
};

/// Repeats the value's `bits` bits until they fill `width`.
constexpr uint32_t replicateBits(uint32_t value, int bits, int width) {
  uint32_t result = 0;
  for (int shift = width - bits; shift > -bits; shift -= bits) result |= shift >= 0 ? value << shift : value >> -shift;
  return result;
}

}  // namespace meshkiln
