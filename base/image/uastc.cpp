// UASTC, from the Khronos Data Format Specification's chapter "Universal ASTC Compressed Texture Images".
#include <algorithm>

#include "base/image/codecs.hpp"

namespace meshkiln {
namespace {

struct UastcMode {
  uint8_t code, codeBits;
  uint8_t hintBits;  ///< For transcoders to other formats.
  uint8_t channels;  ///< 2 is luminance and alpha; 0 is a block of one colour.
  uint8_t subsets, planes;
  uint8_t endpointBits, radix;  ///< An endpoint is those bits and a digit below the radix.
  uint8_t weightBits;
};

constexpr UastcMode kUastcModes[] = {
    {0x01, 4, 15, 3, 1, 1, 6, 3, 4}, {0x35, 6, 15, 3, 1, 1, 8, 1, 2}, {0x1D, 5, 15, 3, 2, 1, 4, 1, 3},
    {0x03, 5, 15, 3, 3, 1, 2, 3, 2}, {0x13, 5, 15, 3, 2, 1, 3, 5, 2}, {0x0B, 5, 15, 3, 1, 1, 8, 1, 3},
    {0x1B, 5, 15, 3, 1, 2, 5, 5, 2}, {0x07, 5, 15, 3, 2, 1, 3, 5, 2}, {0x17, 5, 0, 0, 0, 0, 0, 0, 0},
    {0x0F, 5, 23, 4, 2, 1, 4, 1, 2}, {0x02, 3, 17, 4, 1, 1, 4, 3, 4}, {0x00, 2, 17, 4, 1, 2, 4, 3, 2},
    {0x06, 3, 17, 4, 1, 1, 6, 3, 3}, {0x1F, 5, 23, 4, 1, 2, 8, 1, 1}, {0x0D, 5, 23, 4, 1, 1, 8, 1, 2},
    {0x05, 7, 23, 2, 1, 1, 8, 1, 4}, {0x15, 6, 23, 2, 2, 1, 8, 1, 2}, {0x25, 6, 23, 2, 1, 2, 8, 1, 2},
    {0x09, 4, 15, 3, 1, 1, 5, 1, 5}};

// Each texel's subset, in two bits from the low end.
constexpr uint32_t kUastcHalves[] = {0x50505050, 0x40404040, 0x01010101, 0x54505040, 0x05151555, 0x55545450,
                                     0x00010515, 0x01051555, 0x50400000, 0x00000105, 0x55544000, 0x01155555,
                                     0x00000115, 0x00005555, 0x55555500, 0x00555555, 0x55551501, 0x40545555,
                                     0x00405054, 0x00004050, 0x15050100, 0x50545555, 0x15050501, 0x00404050,
                                     0x50545455, 0x14141414, 0x55000055, 0x11111111, 0x00550055, 0x05145041};
constexpr uint32_t kUastcHalvesOfMode7[] = {0x00005500, 0x10101010, 0x00010505, 0x50504000, 0x55005555,
                                            0x04040404, 0x55555040, 0x50505054, 0x05500005, 0x00005454,
                                            0x15150000, 0x05000005, 0x00005054, 0x55554000, 0x14555555,
                                            0x01050505, 0x01015555, 0x01051450, 0x00005455};
constexpr uint32_t kUastcThirds[] = {0xa5a50000, 0xaa005555, 0xaa000055, 0x0000aa55, 0x25252525, 0x94949494,
                                     0x58585858, 0x56560202, 0x92929292, 0x55aa0055, 0xa05050a0};

/// From 0 to 64, for a stored weight of 1 to 5 bits.
constexpr auto kUastcWeights = [] {
  std::array<std::array<uint8_t, 32>, 5> table{};
  for (int bits = 1; bits <= 5; ++bits) {
    for (uint32_t stored = 0; stored < 1u << bits; ++stored) {
      const uint32_t weight = replicateBits(stored, bits, 6);
      table[bits - 1][stored] = static_cast<uint8_t>(weight > 32 ? weight + 1 : weight);
    }
  }
  return table;
}();

/// ASTC's "Endpoint Unquantization", for the five ranges with a digit that UASTC uses.
uint8_t widenUastcEndpoint(uint32_t bits, uint32_t digit, const UastcMode& mode) {
  if (mode.radix == 1) return static_cast<uint8_t>(replicateBits(bits, mode.endpointBits, 8));
  const uint32_t upper = bits >> 1, mirror = (bits & 1) != 0 ? 0x1FF : 0;
  uint32_t value = 0;
  if (mode.endpointBits == 2) value = digit * 93 + upper * 0x116;
  if (mode.endpointBits == 3) value = digit * 26 + (upper << 7 | upper << 1 | upper >> 1);
  if (mode.endpointBits == 4) value = digit * 22 + (upper << 6 | upper);
  if (mode.endpointBits == 5) value = digit * 6 + (upper << 5 | upper >> 3);
  if (mode.endpointBits == 6) value = digit * 5 + (upper << 4 | upper >> 4);
  return static_cast<uint8_t>((mirror & 0x80) | (value ^ mirror) >> 2);
}

/// The low and the high end of each subset.
std::array<Rgba8, 6> readUastcEndpoints(BitReader& in, const UastcMode& mode) {
  const size_t count = size_t{2} * mode.channels * mode.subsets, together = mode.radix == 3 ? 5 : 3;
  uint32_t digits[18] = {};
  for (size_t first = 0; mode.radix > 1 && first < count; first += together) {
    constexpr int kTritBits[] = {0, 2, 4, 5, 7, 8}, kQuintBits[] = {0, 3, 5, 7};
    const size_t size = std::min(together, count - first);
    uint32_t packed = in.take(mode.radix == 3 ? kTritBits[size] : kQuintBits[size]);
    for (size_t i = first; i < first + size; ++i, packed /= mode.radix) digits[i] = packed % mode.radix;
  }
  std::array<Rgba8, 6> ends;
  ends.fill({0, 0, 0, 255});
  for (size_t i = 0; i < count; ++i) {
    const uint8_t value = widenUastcEndpoint(in.take(mode.endpointBits), digits[i], mode);
    Rgba8& end = ends[i / 2 / mode.channels * 2 + i % 2];
    const size_t channel = i / 2 % mode.channels;
    if (mode.channels == 2 && channel == 0) {
      end.r = end.g = end.b = value;
    } else {
      end[mode.channels == 2 ? 3 : channel] = value;
    }
  }
  return ends;
}

TexelBlock blockOfOneColor(Rgba8 color) {
  TexelBlock block;
  block.fill(color);
  return block;
}

}  // namespace

TexelBlock decodeUastcBlock(const uint8_t* data) {
  constexpr Rgba8 kErrorColor{255, 0, 255, 255};
  const UastcMode* mode = std::ranges::find_if(kUastcModes, [&](const UastcMode& candidate) {
    return (data[0] & ((1 << candidate.codeBits) - 1)) == candidate.code;
  });
  if (mode == std::end(kUastcModes)) return blockOfOneColor(kErrorColor);
  BitReader in({data, 16});
  in.take(mode->codeBits);
  in.take(mode->hintBits);
  const auto byte = [&in] { return static_cast<uint8_t>(in.take(8)); };
  if (mode->channels == 0) return blockOfOneColor({byte(), byte(), byte(), byte()});

  uint32_t shape = 0;
  if (mode->subsets > 1) {
    std::span<const uint32_t> shapes = kUastcHalves;
    if (mode == &kUastcModes[7]) shapes = kUastcHalvesOfMode7;
    if (mode->subsets == 3) shapes = kUastcThirds;
    const uint32_t pattern = in.take(mode->subsets == 3 ? 4 : 5);
    if (pattern >= shapes.size()) return blockOfOneColor(kErrorColor);
    shape = shapes[pattern];
  }
  const size_t secondPlane = mode->planes == 1 ? 4 : mode->channels == 2 ? 3 : in.take(2);
  const std::array<Rgba8, 6> ends = readUastcEndpoints(in, *mode);

  TexelBlock block;
  bool isBegun[3] = {};  // The first texel of each subset has one bit less.
  for (size_t texel = 0; texel < 16; ++texel) {
    const size_t subset = shape >> 2 * texel & 3;
    const int bits = mode->weightBits - (std::exchange(isBegun[subset], true) ? 0 : 1);
    uint32_t weights[2] = {};
    for (size_t plane = 0; plane < mode->planes; ++plane)
      weights[plane] = kUastcWeights[mode->weightBits - 1][in.take(bits)];
#pragma GCC unroll 4
    for (size_t c = 0; c < 4; ++c) {
      const uint32_t weight = weights[c == secondPlane ? 1 : 0];
      block[texel][c] = static_cast<uint8_t>(
          (257 * (ends[2 * subset][c] * (64 - weight) + ends[2 * subset + 1][c] * weight) + 32) >> 14);
    }
  }
  return block;
}

}  // namespace meshkiln
