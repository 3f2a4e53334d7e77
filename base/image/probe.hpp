// What an encoded image says about itself, without decoding it.
#pragma once

#include <string>

#include "base/file/input_file.hpp"

namespace meshkiln {

/// `Other` is GIF, PSD, or BMP that is not run-length coded.
enum class ImageFormat : uint8_t { Unknown, Png, Jpeg, WebP, Ktx2, Dds, Tiff, Tga, RunLengthBmp, Other };

enum class HeaderState : uint8_t { Sound, Truncated, Invalid };

struct ImageHeader {
  ImageFormat format = ImageFormat::Unknown;
  HeaderState state = HeaderState::Sound;
  int width = 0;
  int height = 0;
  bool hasExtraFeatures = false;  ///< A colour space other than sRGB, pixels that are not square, or animation.
  bool isDeep = false;            ///< A channel has more than 8 bits.
};

ImageHeader probeImage(Bytes encoded);

/// Walks the whole file and tests its lengths and checksums, many times faster than decoding it.
/// Returns the damage, or nothing.
std::string findImageDamage(Bytes encoded);

}  // namespace meshkiln
