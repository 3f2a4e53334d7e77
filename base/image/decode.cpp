#include "base/image/decode.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <tbb/parallel_for.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>

#include "base/image/codecs.hpp"
#include "base/image/probe.hpp"

namespace meshkiln {
namespace {

void decodeWebp(Bytes encoded, Plane<Rgba8>& image) {
  image.resize(image.width, image.height);
  if (!WebPDecodeRGBAInto(encoded.data(), encoded.size(), &image.pixels[0].r, image.bytes().size(), image.width * 4))
    throw imageError("the WebP data is damaged or animated");
}

void decodeWithStb(Bytes encoded, Plane<Rgba8>& image) {
  int width = 0, height = 0;
  const int size = static_cast<int>(std::min<size_t>(encoded.size(), INT_MAX));
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      stbi_load_from_memory(encoded.data(), size, &width, &height, nullptr, 4), stbi_image_free);
  if (!pixels || width != image.width || height != image.height) throw imageError("the pixel data is damaged");
  image.resize(width, height);  // Only now, so that a few bytes which claim a large picture are refused at once.
  std::memcpy(image.pixels.data(), pixels.get(), image.bytes().size());
}

/// stb reads neither the bit that says that rows run from the right, nor the one that says that there is no alpha.
void decodeTga(Bytes encoded, Plane<Rgba8>& image) {
  constexpr size_t kDescriptorAt = 17;
  constexpr uint8_t kFromRight = 0x10;
  decodeWithStb(encoded, image);
  for (int y = 0; (encoded[kDescriptorAt] & kFromRight) != 0 && y < image.height; ++y)
    std::reverse(image.row(y), image.row(y) + image.width);
  if (std::ranges::any_of(image.pixels, &Rgba8::a)) return;
  for (Rgba8& pixel : image.pixels) pixel.a = 255;
}

}  // namespace

void fillBlocks(Plane<Rgba8>& image, const std::function<TexelBlock(size_t)>& blockAt) {
  image.resize(image.width, image.height);
  const int across = (image.width + 3) / 4;
  tbb::parallel_for(0, (image.height + 3) / 4, [&](int blockRow) {
    for (int x = 0; x < image.width; x += 4) {
      const TexelBlock block = blockAt(static_cast<size_t>(blockRow) * across + x / 4);
      for (int row = 0; row < 4 && 4 * blockRow + row < image.height; ++row)
        std::copy_n(block.begin() + ptrdiff_t{4} * row, std::min(4, image.width - x), &image.at(x, 4 * blockRow + row));
    }
  });
}

Plane<Rgba8> decodeImage(Bytes encoded, int maxSide) {
  if (asText(encoded).starts_with("version https://git-lfs"))
    throw imageError("it is a Git LFS pointer; fetch the image with `git lfs pull`");
  const ImageHeader header = probeImage(encoded);
  if (header.format == ImageFormat::Unknown)
    throw imageError("it is not a PNG, JPEG, WebP, KTX2, TIFF, TGA, BMP, GIF or DDS image");
  if (header.state == HeaderState::Truncated) throw imageError("the file is cut short");
  if (header.state == HeaderState::Invalid) throw imageError("the image's header is damaged");
  if (header.width > maxSide || header.height > maxSide)
    throw imageError(fmt::format("{}x{} pixels pass the image-side limit of {}", header.width, header.height, maxSide));
  if (const std::string damage = findImageDamage(encoded); !damage.empty()) throw imageError(damage);

  Plane<Rgba8> image{header.width, header.height};
  constexpr std::pair<ImageFormat, void (*)(Bytes, Plane<Rgba8>&)> kDecoders[] = {
      {ImageFormat::Jpeg, decodeJpeg},
      {ImageFormat::WebP, decodeWebp},
      {ImageFormat::Ktx2, decodeKtx2},
      {ImageFormat::Dds, decodeDds},
      {ImageFormat::Tiff, decodeTiff},
      {ImageFormat::Tga, decodeTga},
      {ImageFormat::RunLengthBmp, decodeRunLengthBmp}};
  for (const auto& [format, decode] : kDecoders)
    if (format == header.format) decode(encoded, image);
  if (image.empty() && !(header.format == ImageFormat::Png && decodeUsualPng(encoded, image)))
    decodeWithStb(encoded, image);
  return image;
}

}  // namespace meshkiln
