// PNG, filtered and compressed a strip at a time: a strip stays in the cache, and strips run in parallel.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "meshkiln/plane.hpp"

namespace meshkiln {

using Rgb8 = std::array<uint8_t, 3>;

std::string encodePng(const Plane<Rgba8>& image);
std::string encodePng(const Plane<Rgb8>& image);
std::string encodePng(const Plane<uint8_t>& grays);
std::string encodePng(const Plane<uint16_t>& grays);

// The parts of a PNG file, which an animated one shares.

/// The signature and the IHDR chunk, for Rgba8.
std::string pngHeader(int width, int height);

/// The contents of an IDAT chunk.
std::string compressPngRows(const Plane<Rgba8>& image);

void appendPngChunk(std::string& file, std::string_view type, std::string_view contents);
void appendBigEndian(std::string& bytes, uint32_t value, int size = 4);

}  // namespace meshkiln
