// Encoded images to pixels.
#pragma once

#include "base/file/input_file.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln {

inline constexpr int kMaxImageSide = 16384;

/// Decodes PNG, JPEG, WebP, KTX2, TIFF, TGA, BMP, GIF or DDS, judged by content. Throws a Fault::Asset, with no file
/// name, if the data is damaged, of another format, or has a side longer than `maxSide` pixels.
Plane<Rgba8> decodeImage(Bytes encoded, int maxSide = kMaxImageSide);

}  // namespace meshkiln
