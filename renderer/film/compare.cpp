#include "meshkiln/renderer/compare.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace meshkiln::render {
namespace {

constexpr int kWindowSide = 8;

double overPage(uint8_t channel, uint8_t alpha, double page) { return page + (channel - page) * alpha / 255; }

/// Summed over the three channels.
double squaredDistance(Rgba8 a, Rgba8 b) {
  const auto onPage = [&](double page) {
    double sum = 0;
    for (auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b}) {
      const double step = overPage(a.*channel, a.a, page) - overPage(b.*channel, b.a, page);
      sum += step * step;
    }
    return sum;
  };
  return a == b ? 0 : std::max(onPage(0), onPage(255));
}

double lumaOf(Rgba8 c) {
  return 0.299 * overPage(c.r, c.a, 128) + 0.587 * overPage(c.g, c.a, 128) + 0.114 * overPage(c.b, c.a, 128);
}

/// Adds the SSIM (Wang et al. 2004) of the window at (left, top), unless neither image covers it.
void addWindow(const Image& a, const Image& b, int left, int top, Difference& difference) {
  double sumA = 0, sumB = 0, sumSquares = 0, sumProducts = 0, count = 0;
  bool covered = false;
  for (int y = top; y < std::min(top + kWindowSide, a.height); ++y) {
    for (int x = left; x < std::min(left + kWindowSide, a.width); ++x, ++count) {
      const double lumaA = lumaOf(a.at(x, y)), lumaB = lumaOf(b.at(x, y));
      covered = covered || a.at(x, y).a > 0 || b.at(x, y).a > 0;
      sumA += lumaA;
      sumB += lumaB;
      sumSquares += lumaA * lumaA + lumaB * lumaB;
      sumProducts += lumaA * lumaB;
    }
  }
  if (!covered) return;
  constexpr double kC1 = 2.55 * 2.55, kC2 = 7.65 * 7.65;
  const double meanProduct = sumA * sumB / (count * count), meanSquares = (sumA * sumA + sumB * sumB) / (count * count);
  difference.similarity += (2 * meanProduct + kC1) * (2 * (sumProducts / count - meanProduct) + kC2) /
                           ((meanSquares + kC1) * (sumSquares / count - meanSquares + kC2));
  ++difference.windows;
}

/// Black through red and yellow to white, which a difference of 64 steps reaches.
Rgba8 heatOf(Rgba8 a, Rgba8 b) {
  const double heat = 3 * std::sqrt(std::sqrt(squaredDistance(a, b) / 3) / 64);
  const auto channel = [&](double from) { return static_cast<uint8_t>(255 * std::clamp(heat - from, 0.0, 1.0)); };
  return {channel(0), channel(1), channel(2), 255};
}

}  // namespace

double Difference::psnr() const {
  if (squaredError == 0) return std::numeric_limits<double>::infinity();
  return 10 * std::log10(255.0 * 255.0 * 3 * static_cast<double>(pixels) / squaredError);
}

double Difference::ssim() const { return windows == 0 ? 1 : similarity / static_cast<double>(windows); }

Difference& Difference::operator+=(const Difference& other) {
  squaredError += other.squaredError;
  similarity += other.similarity;
  pixels += other.pixels;
  windows += other.windows;
  return *this;
}

Difference compareImages(const Image& a, const Image& b) {
  Difference difference;
  for (size_t i = 0; i < a.pixels.size(); ++i) {
    if (a.pixels[i].a == 0 && b.pixels[i].a == 0) continue;
    difference.squaredError += squaredDistance(a.pixels[i], b.pixels[i]);
    ++difference.pixels;
  }
  for (int top = 0; top < a.height; top += kWindowSide)
    for (int left = 0; left < a.width; left += kWindowSide) addWindow(a, b, left, top, difference);
  return difference;
}

Image sideBySide(const Image& a, const Image& b) {
  Image sheet;
  sheet.resize(3 * a.width, a.height);
  for (int y = 0; y < a.height; ++y) {
    Rgba8* out = std::copy_n(b.row(y), b.width, std::copy_n(a.row(y), a.width, sheet.row(y)));
    std::transform(a.row(y), a.row(y) + a.width, b.row(y), out, heatOf);
  }
  return sheet;
}

}  // namespace meshkiln::render
