#include "base/image/decode.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <sys/mman.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>

#include "base/image/codecs.hpp"
#include "base/image/probe.hpp"

namespace meshkiln {
namespace {

/// Asks for huge pages, as faulting small ones in takes about as long as decoding a JPEG into them.
Image& allocatePixels(Image& image) {
  constexpr uintptr_t kHugePage = uintptr_t{2} << 20;
  const size_t bytes = size_t{4} * image.width * image.height;
  image.rgba.reserve(bytes);
  const size_t skipped = -reinterpret_cast<uintptr_t>(image.rgba.data()) % kHugePage;
  if (bytes >= skipped + kHugePage) madvise(image.rgba.data() + skipped, bytes - skipped, MADV_HUGEPAGE);
  image.rgba.resize(bytes);
  return image;
}

void decodeWebp(Bytes encoded, Image& image) {
  if (!WebPDecodeRGBAInto(encoded.data(), encoded.size(), image.rgba.data(), image.rgba.size(), image.width * 4))
    throw imageError("the WebP data is damaged or animated");
}

void decodeWithStb(Bytes encoded, Image& image) {
  int width = 0, height = 0;
  const int size = static_cast<int>(std::min<size_t>(encoded.size(), INT_MAX));
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      stbi_load_from_memory(encoded.data(), size, &width, &height, nullptr, 4), stbi_image_free);
  if (!pixels || width != image.width || height != image.height) throw imageError("the pixel data is damaged");
  allocatePixels(image);  // Only now, so that a few bytes which claim a large picture are refused at once.
  std::memcpy(image.rgba.data(), pixels.get(), image.rgba.size());
}

}  // namespace

Image decodeImage(Bytes encoded, int maxSide) {
  const ImageHeader header = probeImage(encoded);
  if (header.format == ImageFormat::Unknown) throw imageError("it is not a PNG, JPEG, WebP, TGA, BMP or DDS image");
  if (header.format == ImageFormat::Ktx2) throw imageError("KTX2 images are not decoded");
  if (header.state == HeaderState::Truncated) throw imageError("the file is cut short");
  if (header.state == HeaderState::Invalid) throw imageError("the image's header is damaged");
  if (header.width > maxSide || header.height > maxSide)
    throw imageError(fmt::format("{}x{} pixels pass the image-side limit of {}", header.width, header.height, maxSide));
  if (const std::string damage = findImageDamage(encoded); !damage.empty()) throw imageError(damage);

  Image image{.width = header.width, .height = header.height, .encodedBytes = encoded.size()};
  if (header.format == ImageFormat::Jpeg)
    decodeJpeg(encoded, allocatePixels(image));
  else if (header.format == ImageFormat::Dds)
    decodeDds(encoded, allocatePixels(image));
  else if (header.format == ImageFormat::WebP)
    decodeWebp(encoded, allocatePixels(image));
  else
    decodeWithStb(encoded, image);
  return image;
}

}  // namespace meshkiln
