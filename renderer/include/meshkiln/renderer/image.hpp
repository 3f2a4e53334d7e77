#pragma once

#include <cstdint>
#include <span>

#include "meshkiln/renderer/buffer.hpp"

namespace meshkiln::render {

/// sRGB with straight alpha.
struct Rgba8 {
  uint8_t r, g, b, a;

  bool operator==(const Rgba8&) const = default;
};

/// Rows run from the top, with no gaps.
struct Image {
  int width = 0;
  int height = 0;
  Buffer<Rgba8> pixels;

  /// Leaves the pixels unset.
  void resize(int newWidth, int newHeight) {
    width = newWidth;
    height = newHeight;
    pixels.resize(static_cast<size_t>(width) * static_cast<size_t>(height));
  }
  Rgba8* row(int y) { return pixels.data() + static_cast<size_t>(y) * static_cast<size_t>(width); }
  const Rgba8* row(int y) const { return pixels.data() + static_cast<size_t>(y) * static_cast<size_t>(width); }
  const Rgba8& at(int x, int y) const { return row(y)[x]; }
  std::span<const uint8_t> bytes() const {
    return {reinterpret_cast<const uint8_t*>(pixels.data()), pixels.size() * sizeof(Rgba8)};
  }
};

/// Averages squares of `factor` pixels a side, weighted by their alpha. `factor` divides both sides of `source`.
void shrink(const Image& source, int factor, Image& target);

/// Rounds colours to 5, 6 and 5 bits and widens them again, as a 16-bit display does.
void roundToRgb565(Image& image);

}  // namespace meshkiln::render
