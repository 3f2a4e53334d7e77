// Splits the colours of an image into boxes, always the box that errs most, at its mean (after Heckbert 1982).
#include "base/encode/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace meshkiln {
namespace {

using Rgb = std::array<int, 3>;

constexpr int kCellBits = 6;  // For each channel.

size_t cellOf(const Rgb& color) {
  size_t cell = 0;
  for (const int channel : color) cell = cell << kCellBits | static_cast<size_t>(channel >> (8 - kCellBits));
  return cell;
}

/// Pixels of about one colour.
struct ColorCell {
  double count = 0;
  std::array<double, 3> sum{};
};

struct ColorBox {
  std::span<ColorCell> cells;
  std::array<double, 3> mean{};
  int widest = 0;    ///< The channel that varies most.
  double error = 0;  ///< Squared, in that channel.

  explicit ColorBox(std::span<ColorCell> members) : cells(members) {
    for (int channel = 0; channel < 3; ++channel) {
      double count = 0, sum = 0, squares = 0;
      for (const ColorCell& cell : cells) {
        count += cell.count;
        sum += cell.sum[channel];
        squares += cell.sum[channel] * cell.sum[channel] / cell.count;
      }
      mean[channel] = sum / count;
      if (const double spread = squares - sum * mean[channel]; spread > error) error = spread, widest = channel;
    }
  }
};

std::vector<ColorCell> countColors(const Plane<Rgba8>& image) {
  std::vector<uint32_t> places(size_t{1} << 3 * kCellBits);
  std::vector<ColorCell> cells;
  for (const Rgba8 pixel : image.pixels) {
    if (pixel.a < 128) continue;
    const Rgb color{pixel.r, pixel.g, pixel.b};
    uint32_t& place = places[cellOf(color)];
    if (place == 0) cells.emplace_back(), place = static_cast<uint32_t>(cells.size());
    ++cells[place - 1].count;
    for (int channel = 0; channel < 3; ++channel) cells[place - 1].sum[channel] += color[channel];
  }
  return cells;
}

std::vector<Rgb> choosePalette(std::vector<ColorCell> cells) {
  if (cells.empty()) return {};
  std::vector<ColorBox> boxes{ColorBox(cells)};
  while (boxes.size() < kTransparentIndex) {
    ColorBox& worst = *std::ranges::max_element(boxes, {}, &ColorBox::error);
    if (worst.error < 0.1) break;
    const std::span<ColorCell> all = worst.cells;
    const auto middle = std::stable_partition(all.begin(), all.end(), [&](const ColorCell& cell) {
      return cell.sum[worst.widest] < worst.mean[worst.widest] * cell.count;
    });
    const std::span<ColorCell> upper(middle, all.end());
    if (upper.empty() || upper.size() == all.size()) break;
    worst = ColorBox(all.first(all.size() - upper.size()));
    boxes.emplace_back(upper);
  }
  std::vector<Rgb> palette;
  for (const ColorBox& box : boxes) {
    Rgb& color = palette.emplace_back();
    std::ranges::transform(box.mean, color.begin(), [](double value) { return static_cast<int>(std::lround(value)); });
  }
  return palette;
}

int squaredDistance(const Rgb& a, const Rgb& b) {
  return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

}  // namespace

std::string reduceToPalette(const Plane<Rgba8>& image) {
  const std::vector<Rgb> palette = choosePalette(countColors(image));
  std::string result;
  for (const Rgb& color : palette) result.append(color.begin(), color.end());
  result.resize(kPaletteBytes);

  std::vector<uint8_t> known(size_t{1} << 3 * kCellBits, kTransparentIndex);
  const auto nearest = [&](const Rgb& color) {
    uint8_t& index = known[cellOf(color)];
    if (index == kTransparentIndex)
      index = static_cast<uint8_t>(
          std::ranges::min_element(palette, {}, [&](const Rgb& entry) { return squaredDistance(entry, color); }) -
          palette.begin());
    return index;
  };
  constexpr int kBayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const Rgba8 pixel = image.at(x, y);
      Rgb color{pixel.r, pixel.g, pixel.b};
      int index = pixel.a < 128 ? kTransparentIndex : nearest(color);
      // A colour that the palette has, such as the background's, stays flat.
      if (index != kTransparentIndex && squaredDistance(palette[index], color) > 2) {
        for (int& channel : color) channel = std::clamp(channel + kBayer[y % 4][x % 4] / 2 - 4, 0, 255);
        index = nearest(color);
      }
      result += static_cast<char>(index);
    }
  }
  return result;
}

}  // namespace meshkiln
