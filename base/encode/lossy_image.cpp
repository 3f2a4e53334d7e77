#include "base/encode/lossy_image.hpp"

#include <webp/encode.h>

#include <memory>

#include "base/encode/still.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

std::string encodeLossyWebP(const Plane<Rgba8>& image, int quality) {
  uint8_t* bytes = nullptr;
  const size_t size = WebPEncodeRGBA(image.bytes().data(), image.width, image.height, image.width * 4,
                                     static_cast<float>(quality), &bytes);
  const std::unique_ptr<uint8_t, decltype(&WebPFree)> owner(bytes, WebPFree);
  if (size == 0)
    throw Error(Fault::Asset, {.message = "a texture is too large for WebP, which holds 16383 pixels a side",
                               .remedy = "Use --max-texture-size"});
  return {bytes, bytes + size};
}

std::string encodeTextureJpeg(const Plane<Rgba8>& image, int quality) {
  Plane<Rgb8> opaque{image.width, image.height};
  for (const Rgba8 pixel : image.pixels) opaque.pixels.push_back({pixel.r, pixel.g, pixel.b});
  return encodeStill(std::move(opaque), FrameFormat::Jpeg, quality);
}

}  // namespace meshkiln
