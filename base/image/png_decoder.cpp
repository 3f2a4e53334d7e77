// The usual kinds of PNG, inflated by ISA-L and unfiltered a few rows at a time, while those are in the cache.
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <bit>

#include "base/image/codecs.hpp"
#include "base/image/png_chunks.hpp"

namespace meshkiln {
namespace {

/// One pixel's channels, and as many idle lanes.
using PixelLanes = int16_t __attribute__((vector_size(16)));
using PixelBytes = uint8_t __attribute__((vector_size(8)));

PixelLanes loadPixel(const uint8_t* from) { return __builtin_convertvector(loadValue<PixelBytes>(from), PixelLanes); }

/// Rows have 8 bytes to spare after them. `predict` takes the pixels to the left, above, and above the left one.
template <class Predict>
void addPredictions(const uint8_t* in, const uint8_t* above, uint8_t* out, size_t size, size_t step, Predict predict) {
  PixelLanes left{}, corner{};
  for (size_t at = 0; at < size; at += step) {
    const PixelLanes up = loadPixel(above + at);
    left = (loadPixel(in + at) + predict(left, up, corner)) & 255;
    corner = up;
    const auto bytes = __builtin_convertvector(left, PixelBytes);
    std::memcpy(out + at, &bytes, 4);
  }
}

void unfilterRow(const uint8_t* filtered, const uint8_t* above, uint8_t* out, size_t size, size_t step) {
  enum Filter { kAsItIs, kSub, kUp, kAverage, kPaeth };
  const uint8_t* in = filtered + 1;
  switch (filtered[0]) {
    case kAsItIs:
      std::memcpy(out, in, size);
      return;
    case kSub:
      return addPredictions(in, above, out, size, step, [](PixelLanes left, PixelLanes, PixelLanes) { return left; });
    case kUp:
      for (size_t at = 0; at < size; at += sizeof(PixelBytes)) {
        const PixelBytes sum = loadValue<PixelBytes>(in + at) + loadValue<PixelBytes>(above + at);
        std::memcpy(out + at, &sum, sizeof sum);
      }
      return;
    case kAverage:
      return addPredictions(in, above, out, size, step,
                            [](PixelLanes left, PixelLanes up, PixelLanes) { return (left + up) >> 1; });
    case kPaeth:
      return addPredictions(in, above, out, size, step, [](PixelLanes left, PixelLanes up, PixelLanes corner) {
        // The specification's three distances come down to two comparisons with one threshold.
        const PixelLanes threshold = corner * 3 - up - left;
        const PixelLanes low = left < up ? left : up, high = left < up ? up : left;
        return threshold > low ? (high > threshold ? corner : low) : high;
      });
    default:
      throw imageError("the pixel data is damaged");
  }
}

class PngInflater {
 public:
  explicit PngInflater(Bytes file) : chunks_(file) {
    isal_inflate_init(state_.get());
    // zlib's header is passed over, and so is its checksum: each chunk's own has been tested.
    uint8_t header[2];
    for (uint8_t& byte : header) {
      while (state_->avail_in == 0) refill();
      byte = *state_->next_in++;
      --state_->avail_in;
    }
    if ((header[0] & 15) != 8) throw imageError("the pixel data is damaged");
  }

  void fill(uint8_t* out, size_t size) {
    state_->next_out = out;
    state_->avail_out = static_cast<uint32_t>(size);
    while (true) {
      if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) throw imageError("the pixel data is damaged");
      if (state_->avail_out == 0) return;
      if (state_->avail_in > 0) throw imageError("the pixel data ends early");
      refill();
    }
  }

 private:
  void refill() {
    std::optional<PngChunk> chunk;
    while ((chunk = chunks_.next()) && chunk->type != "IDAT") continue;
    if (!chunk) throw imageError("the pixel data ends early");
    state_->next_in = const_cast<uint8_t*>(chunk->data.data());
    state_->avail_in = static_cast<uint32_t>(chunk->data.size());
  }

  PngChunks chunks_;
  std::unique_ptr<inflate_state> state_{new inflate_state};
};

void widenRow(const uint8_t* row, size_t step, const std::array<Rgba8, 256>& palette, std::span<Rgba8> out) {
  if (step == 4) std::memcpy(out.data(), row, out.size_bytes());
  for (size_t x = 0; step == 3 && x < out.size(); ++x)
    out[x] = std::bit_cast<Rgba8>(loadValue<uint32_t>(row + 3 * x) | 0xFF000000);
  for (size_t x = 0; step == 2 && x < out.size(); ++x) out[x] = {row[2 * x], row[2 * x], row[2 * x], row[2 * x + 1]};
  for (size_t x = 0; step == 1 && x < out.size(); ++x) out[x] = palette[row[x]];
}

}  // namespace

bool decodeUsualPng(Bytes encoded, Plane<Rgba8>& image) {
  constexpr uint8_t kIndexed = 3;
  constexpr size_t kChannels[] = {1, 0, 3, 1, 2, 0, 4};  // By colour type.
  constexpr size_t kMostInflation = 1032, kStripBytes = size_t{256} << 10;
  PngChunks chunks(encoded);
  const Bytes header = chunks.next()->data;
  if (header[8] != 8 || header[12] != 0) return false;
  std::array<Rgba8, 256> palette;
  for (size_t i = 0; i < palette.size(); ++i)
    palette[i] = std::bit_cast<Rgba8>(static_cast<uint32_t>(i * 0x010101 | 0xFF000000));
  for (auto chunk = chunks.next(); chunk && chunk->type != "IDAT"; chunk = chunks.next()) {
    const Bytes data = chunk->data;
    if (chunk->type == "tRNS" && header[9] != kIndexed) return false;
    for (size_t i = 0; chunk->type == "tRNS" && i < std::min(data.size(), palette.size()); ++i) palette[i].a = data[i];
    for (size_t i = 0; chunk->type == "PLTE" && i < std::min(data.size() / 3, palette.size()); ++i)
      palette[i] = {data[3 * i], data[3 * i + 1], data[3 * i + 2], 255};
  }

  const size_t step = kChannels[header[9]], rowBytes = step * image.width;
  if (rowBytes * image.height / kMostInflation > encoded.size()) throw imageError("the pixel data ends early");
  const int stripRows = static_cast<int>(std::clamp<size_t>(kStripBytes / rowBytes, 1, image.height));
  std::vector<uint8_t> strip((rowBytes + 1) * stripRows + sizeof(PixelBytes)), row(rowBytes + sizeof(PixelBytes)),
      above(row);
  PngInflater inflater(encoded);
  image.resize(image.width, image.height);
  for (int y = 0; y < image.height; ++y) {
    if (y % stripRows == 0) inflater.fill(strip.data(), (rowBytes + 1) * std::min(stripRows, image.height - y));
    unfilterRow(&strip[(rowBytes + 1) * (y % stripRows)], above.data(), row.data(), rowBytes, step);
    widenRow(row.data(), step, palette, {image.row(y), static_cast<size_t>(image.width)});
    row.swap(above);
  }
  return true;
}

}  // namespace meshkiln
