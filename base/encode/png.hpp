// PNG, filtered and compressed a strip at a time: a strip stays in the cache, and strips run in parallel.
#pragma once

#include <string>
#include <string_view>

#include "meshkiln/plane.hpp"

namespace meshkiln {

/// With `gray16`, red and green are the high and low bytes of a grey, and blue and alpha are dropped.
std::string encodePng(const Plane<Rgba8>& image, bool gray16 = false);

// The parts of a PNG file, which an animated one shares.

/// The signature and the IHDR chunk.
std::string pngHeader(int width, int height, bool gray16);

/// The contents of an IDAT chunk.
std::string compressPngRows(const Plane<Rgba8>& image, bool gray16);

void appendPngChunk(std::string& file, std::string_view type, std::string_view contents);
void appendBigEndian(std::string& bytes, uint32_t value, int size = 4);

}  // namespace meshkiln
