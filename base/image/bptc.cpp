// BC6H and BC7, from the Khronos Data Format Specification's chapter "BPTC Compressed Texture Image Formats".
#include <algorithm>
#include <bit>

#include "base/image/bptc_shapes.hpp"
#include "base/image/codecs.hpp"
#include "base/image/srgb.hpp"

namespace meshkiln {
namespace {

/// In 64ths, for an index of 2 to 4 bits.
int bptcWeight(uint32_t index, int bits) { return static_cast<int>((index * 128 / ((1u << bits) - 1) + 1) / 2); }

int bptcMix(int from, int to, int weight) { return (from * (64 - weight) + to * weight + 32) >> 6; }

struct Partition {
  int subsets;
  uint32_t number;

  size_t subsetOf(size_t texel) const {
    if (subsets == 1) return 0;
    return (subsets == 2 ? bptc::kTwoSubsetShapes : bptc::kThreeSubsetShapes)[number] >> 2 * texel & 3;
  }

  std::array<int, 16> readWeights(BitReader& in, int bits) const {
    std::array<int, 16> weights{};
    for (size_t texel = 0; texel < 16; ++texel) {
      const bool isAnchor =
          texel == 0 || (subsets == 2 && texel == bptc::kSecondOfTwo[number]) ||
          (subsets == 3 && (texel == bptc::kSecondOfThree[number] || texel == bptc::kThirdOfThree[number]));
      weights[texel] = bptcWeight(in.take(isAnchor ? bits - 1 : bits), bits);
    }
    return weights;
  }
};

struct Bc7Mode {
  int subsets, partitionBits, rotationBits, selectionBits, colorBits, alphaBits, endpointBit, sharedBit, indexBits,
      secondIndexBits;
};

constexpr Bc7Mode kBc7Modes[] = {{3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                 {3, 6, 0, 0, 5, 0, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                 {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                 {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}};

std::array<Rgba8, 6> readBc7Endpoints(BitReader& in, const Bc7Mode& mode) {
  std::array<Rgba8, 6> ends{};
  const size_t count = size_t{2} * mode.subsets;
  for (size_t c = 0; c < 4; ++c)
    for (size_t end = 0; end < count; ++end)
      ends[end][c] = static_cast<uint8_t>(in.take(c < 3 ? mode.colorBits : mode.alphaBits));
  const int extra = mode.endpointBit + mode.sharedBit;
  uint32_t lowest = 0;
  for (size_t end = 0; end < count; ++end) {
    if (mode.sharedBit == 0 || end % 2 == 0) lowest = in.take(extra);
    for (size_t c = 0; c < 4; ++c) {
      const int bits = c < 3 ? mode.colorBits : mode.alphaBits;
      ends[end][c] =
          bits == 0 ? 255 : static_cast<uint8_t>(replicateBits(ends[end][c] << extra | lowest, bits + extra, 8));
    }
  }
  return ends;
}

struct Bc6Mode {
  uint32_t number;
  int endpointBits;
  int deltaBits[3];  ///< 0 where endpoints are stored whole.
  /// Runs of bits in the order of the stream: a channel, an endpoint, then the last and the first bit, in hexadecimal.
  std::string_view fields;
};

constexpr Bc6Mode kBc6Modes[] = {
    {0,
     10,
     {5, 5, 5},
     "g244 b244 b344 r090 g090 b090 r140 g344 g230 g140 b300 g330 b140 b311 b230 r240 b322 r340 b333"},
    {1,
     7,
     {6, 6, 6},
     "g255 g344 g355 r060 b300 b311 b244 g060 b255 b322 g244 b060 b333 b355 b344 r150 g230 g150 g330 b150 b230 r250 "
     "r350"},
    {2, 11, {5, 4, 4}, "r090 g090 b090 r140 r0aa g230 g130 g0aa b300 g330 b130 b0aa b311 b230 r240 b322 r340 b333"},
    {6,
     11,
     {4, 5, 4},
     "r090 g090 b090 r130 r0aa g344 g230 g140 g0aa g330 b130 b0aa b311 b230 r230 b300 b322 r330 g244 b333"},
    {10,
     11,
     {4, 4, 5},
     "r090 g090 b090 r130 r0aa b244 g230 g130 g0aa b300 g330 b140 b0aa b230 r230 b311 b322 r330 b344 b333"},
    {14,
     9,
     {5, 5, 5},
     "r080 b244 g080 g244 b080 b344 r140 g344 g230 g140 b300 g330 b140 b311 b230 r240 b322 r340 b333"},
    {18,
     8,
     {6, 5, 5},
     "r070 g344 b244 g070 b322 g244 b070 b333 b344 r150 g230 g140 b300 g330 b140 b311 b230 r250 r350"},
    {22,
     8,
     {5, 6, 5},
     "r070 b300 b244 g070 g255 g244 b070 g355 b344 r140 g344 g230 g150 g330 b140 b311 b230 r240 b322 r340 b333"},
    {26,
     8,
     {5, 5, 6},
     "r070 b311 b244 g070 b255 g244 b070 b355 b344 r140 g344 g230 g140 b300 g330 b150 b230 r240 b322 r340 b333"},
    {30,
     6,
     {0, 0, 0},
     "r050 g344 b300 b311 b244 g050 g255 b255 b322 g244 b050 g355 b333 b355 b344 r150 g230 g150 g330 b150 b230 r250 "
     "r350"},
    {3, 10, {0, 0, 0}, "r090 g090 b090 r190 g190 b190"},
    {7, 11, {9, 9, 9}, "r090 g090 b090 r180 r0aa g180 g0aa b180 b0aa"},
    {11, 12, {8, 8, 8}, "r090 g090 b090 r170 r0ab g170 g0ab b170 b0ab"},
    {15, 16, {4, 4, 4}, "r090 g090 b090 r130 r0af g130 g0af b130 b0af"},
};

int signExtended(int value, int bits) { return (value & ((1 << bits) - 1)) - (value & 1 << (bits - 1)) * 2; }

int widenBc6Endpoint(int value, int bits, bool isSigned) {
  const int sizeBits = isSigned ? bits - 1 : bits, size = std::abs(value), full = isSigned ? 0x7FFF : 0xFFFF;
  if (sizeBits >= 15 || size == 0) return value;
  const int wide = size >= (1 << sizeBits) - 1 ? full : (size * (full + 1) + (full + 1) / 2) >> sizeBits;
  return value < 0 ? -wide : wide;
}

uint8_t levelOfHalf(int bits) {
  const int exponent = bits >> 10, mantissa = bits & 1023;
  return toByte(srgbFromLinear(exponent == 0 ? std::ldexp(mantissa, -24) : std::ldexp(mantissa + 1024, exponent - 25)));
}

}  // namespace

TexelBlock decodeBc7Block(const uint8_t* data) {
  if (data[0] == 0) return {};
  BitReader in({data, 16});
  const int number = std::countr_zero(data[0]);
  const Bc7Mode& mode = kBc7Modes[number];
  in.take(number + 1);
  const Partition partition{mode.subsets, in.take(mode.partitionBits)};
  const uint32_t rotation = in.take(mode.rotationBits), selection = in.take(mode.selectionBits);
  const std::array<Rgba8, 6> ends = readBc7Endpoints(in, mode);
  std::array<int, 16> ofColor = partition.readWeights(in, mode.indexBits);
  std::array<int, 16> ofAlpha = mode.secondIndexBits > 0 ? partition.readWeights(in, mode.secondIndexBits) : ofColor;
  if (selection != 0) std::swap(ofColor, ofAlpha);
  TexelBlock block;
  for (size_t texel = 0; texel < 16; ++texel) {
    const Rgba8* pair = &ends[2 * partition.subsetOf(texel)];
    for (size_t c = 0; c < 4; ++c)
      block[texel][c] = static_cast<uint8_t>(bptcMix(pair[0][c], pair[1][c], (c < 3 ? ofColor : ofAlpha)[texel]));
    if (rotation != 0) std::swap(block[texel][rotation - 1], block[texel].a);
  }
  return block;
}

TexelBlock decodeBc6Block(const uint8_t* data, bool isSigned) {
  TexelBlock block;
  block.fill({0, 0, 0, 255});
  BitReader in({data, 16});
  const Bc6Mode* mode = std::ranges::find(kBc6Modes, in.take((data[0] & 2) != 0 ? 5 : 2), &Bc6Mode::number);
  if (mode == std::end(kBc6Modes)) return block;
  int ends[4][3] = {};
  const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
  for (size_t at = 0; at < mode->fields.size(); at += 5) {
    const std::string_view field = mode->fields.substr(at, 4);
    const int last = digit(field[2]), step = last >= digit(field[3]) ? 1 : -1;
    for (int bit = digit(field[3]); bit != last + step; bit += step)
      ends[digit(field[1])][std::string_view("rgb").find(field[0])] |= static_cast<int>(in.take(1)) << bit;
  }
  const bool isWhole = (mode->number & 3) == 3;
  const Partition partition{isWhole ? 1 : 2, in.take(isWhole ? 0 : 5)};
  for (size_t c = 0; c < 3; ++c) {
    for (size_t end = 1; mode->deltaBits[c] > 0 && end < 4; ++end)
      ends[end][c] = (ends[0][c] + signExtended(ends[end][c], mode->deltaBits[c])) & ((1 << mode->endpointBits) - 1);
    for (auto& end : ends)
      end[c] =
          widenBc6Endpoint(isSigned ? signExtended(end[c], mode->endpointBits) : end[c], mode->endpointBits, isSigned);
  }
  const std::array<int, 16> weights = partition.readWeights(in, isWhole ? 4 : 3);
  for (size_t texel = 0; texel < 16; ++texel) {
    const size_t first = 2 * partition.subsetOf(texel);
    for (size_t c = 0; c < 3; ++c)
      block[texel][c] = levelOfHalf(std::max(bptcMix(ends[first][c], ends[first + 1][c], weights[texel]), 0) * 31 >>
                                    (isSigned ? 5 : 6));
  }
  return block;
}

}  // namespace meshkiln
