#include <tbb/parallel_for.h>

#include <algorithm>
#include <climits>

#include "base/encode/lossy_image.hpp"
#include "base/encode/png.hpp"
#include "base/image/decode.hpp"
#include "base/image/probe.hpp"
#include "pipeline/document/image_use.hpp"
#include "pipeline/export/export.hpp"

namespace meshkiln {
namespace {

std::string encodeImage(const Image& image, ImageCodec codec, int quality, bool hasAlpha) {
  if (codec == ImageCodec::WebP) return encodeLossyWebP(image, quality);
  if (codec == ImageCodec::Jpeg && !hasAlpha) return encodeTextureJpeg(image, quality);
  if (hasAlpha) return encodePng(image);
  Plane<Rgb8> opaque{image.width, image.height};
  for (const Rgba8 pixel : image.pixels) opaque.pixels.push_back({pixel.r, pixel.g, pixel.b});
  return encodePng(opaque);
}

}  // namespace

void encodeImages(Document& document, ImageCodec codec, int quality) {
  dropUnusedImages(document);
  const std::vector<ImageUse> uses = imageUsesOf(document);
  tbb::parallel_for(size_t{0}, uses.size(), [&](size_t i) {
    Image& image = document.images[i];
    const bool hasAlpha = (uses[i].readsAlpha || codec != ImageCodec::Jpeg) &&
                          std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.a < 255; });
    const ImageFormat own = probeImage(image.file.bytes).format;
    const ImageFormat wanted = codec == ImageCodec::WebP                ? ImageFormat::WebP
                               : codec == ImageCodec::Jpeg && !hasAlpha ? ImageFormat::Jpeg
                                                                        : ImageFormat::Png;
    if (own == wanted || (codec == ImageCodec::Source && own >= ImageFormat::Png && own <= ImageFormat::Ktx2)) return;
    const std::string file = encodeImage(image, codec, quality, hasAlpha);
    image.file = share({file.begin(), file.end()});
    if (wanted != ImageFormat::Png) image.pixels = decodeImage(image.file.bytes, INT_MAX).pixels;
  });
}

}  // namespace meshkiln
