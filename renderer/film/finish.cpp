#include "renderer/film/finish.hpp"

#include <tbb/parallel_for.h>

namespace meshkiln::render {

void shrink(const Image& source, int factor, Image& target) {
  target.resize(source.width / factor, source.height / factor);
  shrinkInto(source, factor, target.pixels);
}

void shrinkInto(const Plane<g3::vec4f>& source, int factor, std::span<g3::vec4f> target) {
  const int width = source.width / factor;
  tbb::parallel_for(0, source.height / factor, [&](int y) {
    for (int x = 0; x < width; ++x) {
      g3::vec4f sum{};
      for (int i = 0; i < factor * factor; ++i) sum = sum + source.at(x * factor + i % factor, y * factor + i / factor);
      target[static_cast<size_t>(y) * width + x] = sum * (1 / static_cast<float>(factor * factor));
    }
  });
}

void shrinkInto(const Image& source, int factor, std::span<Rgba8> target) {
  const int width = source.width / factor;
  tbb::parallel_for(0, source.height / factor, [&](int y) {
    for (int x = 0; x < width; ++x) {
      uint32_t red = 0, green = 0, blue = 0, alpha = 0;
      for (int row = y * factor; row < (y + 1) * factor; ++row) {
        for (const Rgba8 pixel : std::span(source.row(row) + x * factor, factor)) {
          red += pixel.r * pixel.a;
          green += pixel.g * pixel.a;
          blue += pixel.b * pixel.a;
          alpha += pixel.a;
        }
      }
      const auto mean = [](uint32_t sum, uint32_t count) { return static_cast<uint8_t>((sum + count / 2) / count); };
      target[static_cast<size_t>(y) * width + x] =
          alpha == 0 ? Rgba8{}
                     : Rgba8{mean(red, alpha), mean(green, alpha), mean(blue, alpha), mean(alpha, factor * factor)};
    }
  });
}

void roundToRgb565(std::span<Rgba8> pixels) {
  const auto round = [](uint8_t value, int top) {
    return static_cast<uint8_t>(((value * top + 127) / 255 * 255 + top / 2) / top);
  };
  for (Rgba8& pixel : pixels) pixel = {round(pixel.r, 31), round(pixel.g, 63), round(pixel.b, 31), pixel.a};
}

}  // namespace meshkiln::render
