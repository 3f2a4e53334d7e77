// One picture, of any type of pixel, as the bytes of a file.
#pragma once

#include <variant>

#include "base/encode/frame_format.hpp"
#include "base/encode/png.hpp"

namespace meshkiln {

using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

using AnyPlane = std::variant<Plane<Rgba8>, Plane<Rgb8>, Plane<uint8_t>, Plane<uint16_t>, Plane<uint32_t>, Plane<float>,
                              Plane<Float3>, Plane<Float4>>;

/// A plane's bytes, and what they mean.
struct PlaneView {
  int width = 0, height = 0;
  int channels = 0;
  int channelBytes = 0;
  bool isFloat = false;  ///< Otherwise unsigned.
  std::span<const uint8_t> bytes;
};

PlaneView viewOf(const AnyPlane& plane);

/// For a format that isStill(). PNG takes 8-bit planes and 16-bit grey; JPEG, TGA and BMP take 8-bit planes, and JPEG
/// lays them on white; npy takes any; EXR takes 32-bit planes. `quality` is JPEG's, from 1 to 100.
std::string encodeStill(const AnyPlane& plane, FrameFormat format, int quality);

/// What comes before the plane's own bytes in NumPy's format: (height, width), or (height, width, channels).
std::string npyHeader(const PlaneView& plane);

/// OpenEXR, with the channels Y, RGB or RGBA.
std::string encodeExr(const PlaneView& plane);

}  // namespace meshkiln
