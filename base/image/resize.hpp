#pragma once

#include "meshkiln/plane.hpp"

namespace meshkiln {

/// What a picture's channels mean to a filter.
struct ChannelUse {
  bool isColor = false;       ///< Red, green and blue are sRGB, and are filtered in linear light.
  bool isSeeThrough = false;  ///< Alpha is opacity, and weights them.
};

Plane<Rgba8> resized(const Plane<Rgba8>& image, int width, int height, ChannelUse use);

}  // namespace meshkiln
