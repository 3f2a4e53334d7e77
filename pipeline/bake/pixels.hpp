// Stores an image in one of the runtime's pixel formats, and reads it back.
#pragma once

#include "pipeline/bake/bake.hpp"
#include "pipeline/document/image_use.hpp"

namespace meshkiln {

bool isOpaque(const Image& image);

g3::PixelFormat choosePixelFormat(TextureFormat wanted, const Image& image, const ImageUse& use);

/// Rows without padding, 16-bit pixels little-endian.
std::vector<uint8_t> encodePixels(Image image, g3::PixelFormat format, Dither dither);

Plane<Rgba8> decodePixels(const g3::Texture& texture);

}  // namespace meshkiln
