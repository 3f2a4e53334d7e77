// Encoded images to pixels.
#pragma once

#include "base/file/input_file.hpp"
#include "meshkiln/plane.hpp"
#include "pipeline/document/document.hpp"

namespace meshkiln {

inline constexpr int kMaxImageSide = 16384;

/// Decodes PNG, JPEG, WebP, TGA, BMP, GIF or DDS, judged by content. Throws a Fault::Asset, with no file name, if the
/// data is damaged, of another format, or has a side longer than `maxSide` pixels.
Image decodeImage(Bytes encoded, int maxSide = kMaxImageSide);

}  // namespace meshkiln
