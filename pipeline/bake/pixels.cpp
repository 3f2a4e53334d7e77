#include "pipeline/bake/pixels.hpp"

#include <stb/stb_dxt.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace meshkiln {
namespace {

using g3::PixelFormat;

/// The threshold of a 4x4 Bayer matrix, from -0.5 to 0.5.
float bayerThreshold(int x, int y) {
  const auto quadrant = [](int u, int v) { return ((u ^ v) & 1) * 2 + (v & 1); };
  return (static_cast<float>(quadrant(x, y) * 4 + quadrant(x / 2, y / 2)) + 0.5f) / 16 - 0.5f;
}

/// Replaces one channel's values with levels of `bits` bits. Diffusion is Floyd and Steinberg's.
void reduceChannel(Image& image, int channel, int bits, Dither dither) {
  const auto top = static_cast<float>((1 << bits) - 1);
  std::vector<float> carried(image.width + 2), below(image.width + 2);  // Column x is entry x + 1.
  uint8_t* value = image.rgba.data() + channel;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x, value += 4) {
      const float wanted = std::clamp(static_cast<float>(*value) * top / 255 + carried[x + 1], 0.0f, top);
      const float threshold = dither == Dither::Pattern ? bayerThreshold(x, y) : 0;
      *value = static_cast<uint8_t>(wanted + (threshold + 0.5f));
      if (dither != Dither::Diffusion) continue;
      const float error = (wanted - static_cast<float>(*value)) / 16;
      carried[x + 2] += error * 7;
      below[x] += error * 3;
      below[x + 1] += error * 5;
      below[x + 2] += error;
    }
    carried.swap(below);
    std::ranges::fill(below, 0.0f);
  }
}

/// Bits of red, green, blue and alpha.
std::array<int, 4> channelBits(PixelFormat format) {
  switch (format) {
    case PixelFormat::RGB888:
      return {8, 8, 8, 0};
    case PixelFormat::ARGB4444:
      return {4, 4, 4, 4};
    case PixelFormat::RGB444:
      return {4, 4, 4, 0};
    case PixelFormat::GRAY1:
      return {1, 0, 0, 0};
    default:
      return {5, 6, 5, 0};
  }
}

/// Stores a pixel whose channels are already levels of the format, into a row of zeros.
void putLevels(PixelFormat format, const uint8_t* level, uint8_t* row, int x) {
  const auto putBytes = [](uint8_t* at, int first, int second) {
    at[0] |= static_cast<uint8_t>(first);
    at[1] |= static_cast<uint8_t>(second);
  };
  const int rgb565 = level[0] << 11 | level[1] << 5 | level[2], rgb444 = level[0] << 8 | level[1] << 4 | level[2];
  switch (format) {
    case PixelFormat::RGB888:
      std::memcpy(row + x * 3, level, 3);
      break;
    case PixelFormat::RGB565:
      putBytes(row + x * 2, rgb565, rgb565 >> 8);
      break;
    case PixelFormat::RGB565_SWAPPED:
      putBytes(row + x * 2, rgb565 >> 8, rgb565);
      break;
    case PixelFormat::ARGB4444:
      putBytes(row + x * 2, rgb444, level[3] << 4 | level[0]);
      break;
    case PixelFormat::RGB444:
      putBytes(row + x * 3 / 2, rgb444 >> (x % 2 == 0 ? 4 : 8), rgb444 << (x % 2 == 0 ? 4 : 0));
      break;
    default:
      row[x / 8] |= static_cast<uint8_t>(level[0] << (7 - x % 8));
  }
}

void compressBc1(const Image& image, uint8_t* block) {
  for (int top = 0; top < image.height; top += 4) {
    for (int left = 0; left < image.width; left += 4, block += 8) {
      uint8_t pixels[16][4];
      for (int i = 0; i < 16; ++i) {
        const size_t x = std::min(left + i % 4, image.width - 1), y = std::min(top + i / 4, image.height - 1);
        std::memcpy(pixels[i], &image.rgba[(y * image.width + x) * 4], 3);
        pixels[i][3] = 255;
      }
      stb_compress_dxt_block(block, pixels[0], 0, STB_DXT_HIGHQUAL);
    }
  }
}

/// Puts each pixel's Rec. 601 luma in its red channel.
void lumaToRed(Image& image) {
  for (uint8_t *pixel = image.rgba.data(), *end = pixel + image.rgba.size(); pixel != end; pixel += 4)
    pixel[0] = static_cast<uint8_t>((pixel[0] * 299 + pixel[1] * 587 + pixel[2] * 114 + 500) / 1000);
}

}  // namespace

std::vector<bool> imagesWithUsedAlpha(const Document& document) {
  std::vector<bool> used(document.images.size());
  for (const Material& material : document.materials) {
    const auto mark = [&](g3::MapRole role) {
      if (material.map(role).image != kNone) used[material.map(role).image] = true;
    };
    if (material.surface.alphaMode != g3::AlphaMode::Opaque) mark(g3::MapRole::BaseColor);
    mark(g3::MapRole::Specular);
    mark(g3::MapRole::SheenRoughness);
  }
  return used;
}

bool isOpaque(const Image& image) {
  for (size_t i = 3; i < image.rgba.size(); i += 4)
    if (image.rgba[i] != 255) return false;
  return true;
}

PixelFormat choosePixelFormat(TextureFormat wanted, const Image& image, bool alphaUsed) {
  static_assert(static_cast<int>(TextureFormat::Bc1) == static_cast<int>(PixelFormat::BC1));
  if (wanted <= TextureFormat::Bc1) return static_cast<PixelFormat>(wanted);
  if (wanted == TextureFormat::Lossless) return isOpaque(image) ? PixelFormat::RGB888 : PixelFormat::RGBA8888;
  if (alphaUsed && !isOpaque(image)) return PixelFormat::ARGB4444;
  return wanted == TextureFormat::Auto ? PixelFormat::RGB565_SWAPPED : PixelFormat::BC1;
}

std::vector<uint8_t> encodePixels(Image& image, PixelFormat format, Dither dither) {
  if (format == PixelFormat::RGBA8888) return std::move(image.rgba);
  std::vector<uint8_t> bytes(g3::textureBytes(format, image.width, image.height));
  if (format == PixelFormat::BC1) {
    compressBc1(image, bytes.data());
    return bytes;
  }
  if (format == PixelFormat::GRAY1) lumaToRed(image);
  const std::array<int, 4> bits = channelBits(format);
  for (int channel = 0; channel < 4; ++channel)
    if (bits[channel] % 8 != 0) reduceChannel(image, channel, bits[channel], dither);
  const size_t stride = g3::minStride(format, image.width);
  const uint8_t* levels = image.rgba.data();
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x, levels += 4) putLevels(format, levels, &bytes[y * stride], x);
  return bytes;
}

Image decodePixels(const g3::Texture& texture) {
  Image image{.width = texture.width, .height = texture.height};
  image.rgba.resize(static_cast<size_t>(texture.width) * texture.height * 4);
  uint8_t* pixel = image.rgba.data();
  for (int y = 0; y < texture.height; ++y) {
    for (int x = 0; x < texture.width; ++x, pixel += 4) {
      const g3::Rgba8 color = g3::texel(texture, x, y);
      std::memcpy(pixel, &color, 4);
    }
  }
  return image;
}

}  // namespace meshkiln
