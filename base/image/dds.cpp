// DirectDraw Surface: the first mipmap of the first face, block-compressed (BC1 to BC7) or packed by bit masks.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/image/codecs.hpp"

namespace meshkiln {
namespace {

// Offsets in the file.
constexpr size_t kFlagsAt = 80, kFourCcAt = 84, kBitsAt = 88, kMasksAt = 92, kDataAt = 128, kDx10Bytes = 20;
constexpr uint32_t kHasAlpha = 0x3, kHasFourCc = 0x4, kIsLuminance = 0x20000;

struct DdsLayout {
  int compression = 0;  ///< The n of BCn, or 0.
  size_t pixelBytes = 4;
  std::array<uint32_t, 4> masks{};
  size_t dataAt = kDataAt;
  bool isSigned = false;
};

DdsLayout dx10Layout(uint32_t format) {
  constexpr size_t kAt = kDataAt + kDx10Bytes;
  // DXGI numbers each BCn three times from 70 on: typeless, unsigned, and sRGB or signed.
  if (format >= 70 && format <= 83 && format != 81) return {static_cast<int>(format - 70) / 3 + 1, 0, {}, kAt};
  if (format >= 94 && format <= 99) return {format < 97 ? 6 : 7, 0, {}, kAt, format == 96};
  if (format == 61) return {0, 1, {0xff, 0xff, 0xff, 0}, kAt};
  if (format >= 27 && format <= 29) return {0, 4, {0xff, 0xff00, 0xff0000, 0xff000000}, kAt};
  if (format == 87 || format == 91) return {0, 4, {0xff0000, 0xff00, 0xff, 0xff000000}, kAt};
  if (format == 88 || format == 93) return {0, 4, {0xff0000, 0xff00, 0xff, 0}, kAt};
  throw imageError("DDS images of DXGI format " + std::to_string(format) + " are not decoded");
}

DdsLayout layoutOf(Bytes file) {
  const auto word = [&](size_t at) { return loadValue<uint32_t>(&file[at]); };
  const uint32_t flags = word(kFlagsAt), bits = word(kBitsAt);
  if ((flags & kHasFourCc) == 0) {
    if (bits == 0 || bits > 32 || bits % 8 != 0) throw imageError("the DDS header is damaged");
    const size_t step = (flags & kIsLuminance) != 0 ? 0 : 4;
    const uint32_t alpha = (flags & kHasAlpha) != 0 ? word(kMasksAt + 12) : 0;
    return {0, bits / 8, {word(kMasksAt), word(kMasksAt + step), word(kMasksAt + 2 * step), alpha}};
  }
  const std::string_view code = asText(file.subspan(kFourCcAt, 4));
  if (code == "DX10" && file.size() >= kDataAt + kDx10Bytes) return dx10Layout(word(kDataAt));
  constexpr std::pair<std::string_view, int> kCodes[] = {{"DXT1", 1}, {"DXT2", 2}, {"DXT3", 2},
                                                         {"DXT4", 3}, {"DXT5", 3}, {"ATI1", 4},
                                                         {"BC4U", 4}, {"ATI2", 5}, {"BC5U", 5}};
  for (const auto& [name, compression] : kCodes)
    if (code == name) return {compression};
  throw imageError("this kind of DDS image is not decoded");
}

uint8_t maskedChannel(uint32_t pixel, uint32_t mask) {
  return static_cast<uint8_t>((uint64_t{pixel & mask} * 255 + mask / 2) / mask);
}

using Block = TexelBlock;

void decodeColors(const uint8_t* data, bool allowsHoles, Block& block) {
  const auto first = loadValue<uint16_t>(data), second = loadValue<uint16_t>(data + 2);
  const bool hasHoles = allowsHoles && first <= second;
  constexpr uint32_t kMasks[] = {0xf800, 0x7e0, 0x1f};
  uint8_t palette[4][4] = {{0, 0, 0, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}, {0, 0, 0, uint8_t(hasHoles ? 0 : 255)}};
  for (size_t c = 0; c < 3; ++c) {
    const int a = palette[0][c] = maskedChannel(first, kMasks[c]), b = palette[1][c] = maskedChannel(second, kMasks[c]);
    palette[2][c] = static_cast<uint8_t>(hasHoles ? (a + b) / 2 : (2 * a + b + 1) / 3);
    palette[3][c] = static_cast<uint8_t>(hasHoles ? 0 : (a + 2 * b + 1) / 3);
  }
  for (size_t i = 0; i < 16; ++i) std::memcpy(&block[i], palette[loadValue<uint32_t>(data + 4) >> 2 * i & 3], 4);
}

void decodeRamp(const uint8_t* data, size_t channel, Block& block) {
  const int a = data[0], b = data[1], steps = a > b ? 7 : 5;
  int ramp[8] = {a, b, 0, 0, 0, 0, 0, 255};
  for (int i = 1; i < steps; ++i) ramp[i + 1] = (a * (steps - i) + b * i + steps / 2) / steps;
  for (size_t i = 0; i < 16; ++i)
    block[i][channel] = static_cast<uint8_t>(ramp[loadValue<uint64_t>(data) >> (16 + 3 * i) & 7]);
}

Block decodeBlock(const DdsLayout& layout, const uint8_t* data) {
  const int compression = layout.compression;
  if (compression >= 6) return compression == 6 ? decodeBc6Block(data, layout.isSigned) : decodeBc7Block(data);
  Block block{};
  if (compression <= 3) decodeColors(compression == 1 ? data : data + 8, compression == 1, block);
  if (compression >= 3) decodeRamp(data, compression == 3 ? 3 : 0, block);
  if (compression == 5) decodeRamp(data + 8, 1, block);
  for (size_t i = 0; i < 16; ++i) {
    Rgba8& pixel = block[i];
    if (compression == 2) pixel[3] = static_cast<uint8_t>((loadValue<uint64_t>(data) >> 4 * i & 15) * 17);
    if (compression == 4) pixel[1] = pixel[2] = pixel[0];
    if (compression >= 4) pixel[3] = 255;
    if (compression != 5) continue;
    const float x = pixel[0] / 127.5f - 1, y = pixel[1] / 127.5f - 1;  // BC5 holds normals without their z.
    pixel[2] = static_cast<uint8_t>(std::lround(127.5f + 127.5f * std::sqrt(std::max(1 - x * x - y * y, 0.0f))));
  }
  return block;
}

}  // namespace

void decodeDds(Bytes encoded, Plane<Rgba8>& image) {
  const DdsLayout layout = layoutOf(encoded);
  const Bytes data = encoded.subspan(layout.dataAt);
  if (layout.compression != 0) {
    const size_t size = layout.compression == 1 || layout.compression == 4 ? 8 : 16;
    if (blocksOf(image) > data.size() / size) throw imageError("the file is cut short");
    return fillBlocks(image, [&](size_t block) { return decodeBlock(layout, &data[block * size]); });
  }
  if (size_t{1} * image.width * image.height > data.size() / layout.pixelBytes)
    throw imageError("the file is cut short");
  image.resize(image.width, image.height);
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    uint32_t pixel = 0;
    std::memcpy(&pixel, &data[i * layout.pixelBytes], layout.pixelBytes);
    for (size_t c = 0; c < 4; ++c)
      image.pixels[i][c] = layout.masks[c] != 0 ? maskedChannel(pixel, layout.masks[c]) : c == 3 ? 255 : 0;
  }
}

}  // namespace meshkiln
