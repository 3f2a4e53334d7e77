#include "base/image/resize.hpp"

#include <stb/stb_image_resize.h>

namespace meshkiln {

Plane<Rgba8> resized(const Plane<Rgba8>& image, int width, int height, ChannelUse use) {
  Plane<Rgba8> result;
  result.resize(width, height);
  // Saying that alpha is premultiplied stops it from weighting the colours.
  if (stbir_resize_uint8_generic(image.bytes().data(), image.width, image.height, 0, &result.pixels[0].r, width, height,
                                 0, 4, 3, use.isSeeThrough ? 0 : STBIR_FLAG_ALPHA_PREMULTIPLIED, STBIR_EDGE_CLAMP,
                                 STBIR_FILTER_CATMULLROM, use.isColor ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR,
                                 nullptr) == 0)
    throw std::bad_alloc();
  return result;
}

}  // namespace meshkiln
