#include "pipeline/bake/pixels.hpp"

#include <stb/stb_dxt.h>
#include <tbb/parallel_for.h>

#include "base/encode/png.hpp"
#include "base/image/probe.hpp"

#include <algorithm>
#include <array>
#include <bit>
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
  if (dither == Dither::None) {
    std::array<uint8_t, 256> levels{};
    for (size_t i = 0; i < levels.size(); ++i)
      levels[i] = static_cast<uint8_t>((2 * i * ((1u << bits) - 1) + 255) / 510);
    for (Rgba8& pixel : image.pixels) pixel[channel] = levels[pixel[channel]];
    return;
  }
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      uint8_t* value = &image.at(x, y)[channel];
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
void putLevels(PixelFormat format, Rgba8 level, uint8_t* row, int x) {
  const auto putBytes = [](uint8_t* at, int first, int second) {
    at[0] |= static_cast<uint8_t>(first);
    at[1] |= static_cast<uint8_t>(second);
  };
  const int rgb565 = level[0] << 11 | level[1] << 5 | level[2], rgb444 = level[0] << 8 | level[1] << 4 | level[2];
  switch (format) {
    case PixelFormat::RGB888:
      std::memcpy(row + x * 3, &level, 3);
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

void compressBlocks(const Image& image, PixelFormat format, uint8_t* blocks) {
  const size_t blockBytes = g3::minStride(format, 4), channels = format == PixelFormat::BC5 ? 2 : 4;
  tbb::parallel_for(0, (image.height + 3) / 4, [&](int blockRow) {
    uint8_t* block = blocks + size_t{g3::minStride(format, image.width)} * blockRow;
    for (int left = 0; left < image.width; left += 4, block += blockBytes) {
      uint8_t texels[16 * 4];
      for (int i = 0; i < 16; ++i) {
        Rgba8 pixel =
            image.at(std::min(left + i % 4, image.width - 1), std::min(4 * blockRow + i / 4, image.height - 1));
        if (format == PixelFormat::BC1) pixel.a = 255;
        std::memcpy(&texels[channels * i], &pixel, channels);
      }
      if (format == PixelFormat::BC5) {
        stb_compress_bc5_block(block, texels);
      } else {
        stb_compress_dxt_block(block, texels, format == PixelFormat::BC3 ? 1 : 0, STB_DXT_HIGHQUAL);
      }
    }
  });
}

/// Puts each pixel's Rec. 601 luma in its red channel.
void lumaToRed(Image& image) {
  for (Rgba8& pixel : image.pixels)
    pixel.r = static_cast<uint8_t>((pixel.r * 299 + pixel.g * 587 + pixel.b * 114 + 500) / 1000);
}

std::vector<uint8_t> fileOf(const Image& image) {
  const ImageFormat format = probeImage(image.file.bytes).format;
  if (format >= ImageFormat::Png && format <= ImageFormat::Ktx2)
    return {image.file.bytes.begin(), image.file.bytes.end()};
  const std::string png = encodePng(image);
  return {png.begin(), png.end()};
}

}  // namespace

bool isOpaque(const Image& image) {
  return std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; });
}

PixelFormat choosePixelFormat(TextureFormat wanted, const Image& image, const ImageUse& use) {
  static_assert(static_cast<int>(TextureFormat::Source) == static_cast<int>(PixelFormat::ENCODED));
  if (wanted <= TextureFormat::Source) return static_cast<PixelFormat>(wanted);
  if (wanted == TextureFormat::Lossless || (wanted == TextureFormat::Auto && use.holdsDirections))
    return isOpaque(image) ? PixelFormat::RGB888 : PixelFormat::RGBA8888;
  if (use.readsAlpha && !isOpaque(image))
    return wanted == TextureFormat::Blocks ? PixelFormat::BC3 : PixelFormat::ARGB4444;
  if (wanted == TextureFormat::Auto) return PixelFormat::RGB565_SWAPPED;
  return use.isUsed && use.holdsOnlyNormals ? PixelFormat::BC5 : PixelFormat::BC1;
}

std::vector<uint8_t> encodePixels(Image image, PixelFormat format, Dither dither) {
  if (format == PixelFormat::ENCODED) return fileOf(image);
  if (format == PixelFormat::RGBA8888) return {image.bytes().begin(), image.bytes().end()};
  std::vector<uint8_t> bytes(g3::textureBytes(format, image.width, image.height));
  if (hasBlocks(format)) {
    compressBlocks(image, format, bytes.data());
    return bytes;
  }
  if (format == PixelFormat::GRAY1) lumaToRed(image);
  const std::array<int, 4> bits = channelBits(format);
  for (int channel = 0; channel < 4; ++channel)
    if (bits[channel] % 8 != 0) reduceChannel(image, channel, bits[channel], dither);
  const size_t stride = g3::minStride(format, image.width);
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x) putLevels(format, image.at(x, y), &bytes[y * stride], x);
  return bytes;
}

Plane<Rgba8> decodePixels(const g3::Texture& texture) {
  Plane<Rgba8> image;
  image.resize(texture.width, texture.height);
  tbb::parallel_for(0, texture.height, [&](int y) {
    for (int x = 0; x < texture.width; ++x) image.at(x, y) = std::bit_cast<Rgba8>(g3::texel(texture, x, y));
  });
  return image;
}

}  // namespace meshkiln
