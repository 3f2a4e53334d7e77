// Stores an image in one of the runtime's pixel formats, and reads it back.
#pragma once

#include <vector>

#include "pipeline/bake/bake.hpp"

namespace meshkiln {

/// For each image, whether some material reads its alpha channel.
std::vector<bool> imagesWithUsedAlpha(const Document& document);

bool isOpaque(const Image& image);

g3::PixelFormat choosePixelFormat(TextureFormat wanted, const Image& image, bool alphaUsed);

/// Rows without padding, 16-bit pixels little-endian. It may take the image's pixels.
std::vector<uint8_t> encodePixels(Image& image, g3::PixelFormat format, Dither dither);

Image decodePixels(const g3::Texture& texture);

}  // namespace meshkiln
