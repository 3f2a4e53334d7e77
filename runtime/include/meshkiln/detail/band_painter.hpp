// Fills screen-space triangles into a band of RGB565 rows with a depth buffer.
#pragma once

#include "meshkiln/appearance.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln::g3::detail {

inline constexpr int kSubpixels = 16;
inline constexpr float kUvUnits = 2048;  ///< In one repeat of a texture.

struct ScreenVertex {
  int16_t x, y;    ///< In kSubpixels, from the top left.
  uint16_t depth;  ///< Larger is nearer. 0 marks a vertex that must be clipped.
  int16_t u, v;    ///< In kUvUnits.
  uint8_t color[3];
};

/// What the triangles of one draw share.
struct Paint {
  Texture texture;  ///< Its pixels are null if there is none.
  Wrap wrapU, wrapV;
  BlendMode blend;
  uint8_t opacity;
  uint8_t cutoff;  ///< Texels with less alpha are holes.
};

struct Band {
  uint16_t* color;
  uint16_t* depth;
  int width, top, bottom;
};

constexpr uint16_t toRgb565(uint32_t red, uint32_t green, uint32_t blue) {
  return static_cast<uint16_t>((red >> 3) << 11 | (green >> 2) << 5 | blue >> 3);
}

class TrianglePainter {
 public:
  /// Samples lie at the pixels' centres, and those on a top or left edge are inside.
  static void paint(const ScreenVertex* a, const ScreenVertex* b, const ScreenVertex* c, const Paint& paint,
                    const Band& band) {
    const auto order = [](const ScreenVertex*& upper, const ScreenVertex*& lower) {
      const ScreenVertex* first = upper;
      if (lower->y >= first->y) return;
      upper = lower;
      lower = first;
    };
    order(a, b);
    order(b, c);
    order(a, b);
    if (paint.texture.pixels != nullptr) {
      walk<6>(*a, *b, *c, paint, band);
    } else {
      walk<4>(*a, *b, *c, paint, band);
    }
  }

  /// The first row or column whose centre is not before `subpixels`.
  static constexpr int firstFrom(int subpixels) { return (subpixels + kSubpixels / 2 - 1) >> 4; }

 private:
  // Values are depth, red, green, blue, u and v, with these bits of fraction. They wrap, which is harmless, as those at
  // a pixel inside the triangle are in range.
  static constexpr int kDepthBits = 12, kColorBits = 16, kUvBits = 13;

  /// x at the centres of an edge's rows, in 65536ths of a pixel. Two triangles get the same from an edge that they
  /// share.
  struct Edge {
    uint32_t x, step;

    Edge(const ScreenVertex& from, const ScreenVertex& to, int row) {
      const int32_t slope = (to.x - from.x) * 65536 / (to.y - from.y);
      const int first = firstFrom(from.y), down = first * kSubpixels + kSubpixels / 2 - from.y;
      step = static_cast<uint32_t>(slope);
      x = static_cast<uint32_t>(from.x * 4096 + (slope >> 4) * down + 0x7FFF) +
          step * static_cast<uint32_t>(row - first);
    }
    int column() const { return static_cast<int32_t>(x) >> 16; }
  };

  template <int Count>
  static void walk(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c, const Paint& paint,
                   const Band& band) {
    const int area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    const int middle = firstFrom(b.y), end = firstFrom(c.y) < band.bottom ? firstFrom(c.y) : band.bottom;
    int row = firstFrom(a.y) > band.top ? firstFrom(a.y) : band.top;
    if (row >= end) return;

    // Each value is a plane, given at the pixel that holds the top corner.
    const float inverse = kSubpixels / static_cast<float>(area);
    const float xb = static_cast<float>(b.x - a.x) * inverse, yb = static_cast<float>(b.y - a.y) * inverse;
    const float xc = static_cast<float>(c.x - a.x) * inverse, yc = static_cast<float>(c.y - a.y) * inverse;
    constexpr int kCentre = kSubpixels / 2;
    const int homeColumn = a.x >> 4;
    const float right = static_cast<float>(homeColumn * kSubpixels + kCentre - a.x) / kSubpixels;
    const float down = static_cast<float>((a.y >> 4) * kSubpixels + kCentre - a.y) / kSubpixels;
    uint32_t atHome[Count], across[Count], downwards[Count];
    const auto plane = [&](int index, int atA, int atB, int atC, int bits) {
      const auto toB = static_cast<float>((atB - atA) * (1 << bits)),
                 toC = static_cast<float>((atC - atA) * (1 << bits));
      float alongX = toB * yc - toC * yb, alongY = toC * xb - toB * xc;
      if (std::fabs(alongX) + std::fabs(alongY) > 0x1p30f) alongX = alongY = 0;  // A sliver.
      across[index] = static_cast<uint32_t>(static_cast<int32_t>(alongX));
      downwards[index] = static_cast<uint32_t>(static_cast<int32_t>(alongY));
      atHome[index] = static_cast<uint32_t>(atA * (1 << bits) + (1 << (bits - 1))) +
                      static_cast<uint32_t>(static_cast<int32_t>(alongX * right + alongY * down)) +
                      downwards[index] * static_cast<uint32_t>(row - (a.y >> 4));
    };
    plane(0, a.depth, b.depth, c.depth, kDepthBits);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; ++channel)
      plane(1 + channel, a.color[channel], b.color[channel], c.color[channel], kColorBits);
    if constexpr (Count == 6) {
      plane(4, a.u, b.u, c.u, kUvBits);
      plane(5, a.v, b.v, c.v, kUvBits);
    }

    Edge whole(a, c, row);
    while (row < end) {
      const bool isUpper = row < middle;
      Edge part = isUpper ? Edge(a, b, row) : Edge(b, c, row);
      for (const int stop = isUpper && middle < end ? middle : end; row < stop; ++row) {
        int from = area > 0 ? whole.column() : part.column(), to = area > 0 ? part.column() : whole.column();
        from = from < 0 ? 0 : from;
        to = to > band.width ? band.width : to;
        uint32_t values[Count];
#pragma GCC unroll 6
        for (int i = 0; i < Count; ++i) {
          values[i] = atHome[i] + across[i] * static_cast<uint32_t>(from - homeColumn);
          atHome[i] += downwards[i];
        }
        const int start = (row - band.top) * band.width;
        if (from < to)
          fill<Count>(values, across, paint, band.color + start + from, band.depth + start + from, to - from);
        whole.x += whole.step;
        part.x += part.step;
      }
    }
  }

  template <int Count>
  static void fill(uint32_t (&values)[Count], const uint32_t (&across)[Count], const Paint& paint, uint16_t* color,
                   uint16_t* depth, int count) {
    const bool isPlain = Count == 4 && paint.blend == BlendMode::NONE;
    for (const uint16_t* end = depth + count; depth != end; ++color, ++depth) {
      if (const auto nearness = static_cast<uint16_t>(values[0] >> kDepthBits); nearness >= *depth) {
        if (isPlain) {
          *depth = nearness;
          *color =
              static_cast<uint16_t>((values[1] >> 8 & 0xF800) | (values[2] >> 13 & 0x7E0) | (values[3] >> 19 & 0x1F));
        } else if (shade<Count>(values, paint, *color)) {
          *depth = nearness;
        }
      }
#pragma GCC unroll 6
      for (int i = 0; i < Count; ++i) values[i] += across[i];
    }
  }

  /// The texel that a coordinate with 24 bits of fraction names, along a side of `size` texels.
  static int texelAt(uint32_t coordinate, Wrap wrap, int32_t size) {
    if (wrap == Wrap::Clamp && coordinate >> 24 != 0) return static_cast<int32_t>(coordinate) < 0 ? 0 : size - 1;
    if (wrap == Wrap::Mirror && (coordinate >> 24 & 1) != 0) coordinate = ~coordinate;
    return static_cast<int>((coordinate >> 8 & 0xFFFF) * static_cast<uint32_t>(size) >> 16);
  }

  /// Returns whether the pixel now hides what lies behind it.
  template <int Count>
  static bool shade(const uint32_t (&values)[Count], const Paint& paint, uint16_t& pixel) {
    uint32_t red = values[1] >> kColorBits & 255, green = values[2] >> kColorBits & 255,
             blue = values[3] >> kColorBits & 255;
    uint32_t alpha = paint.opacity;
    if constexpr (Count == 6) {
      const Texture& texture = paint.texture;
      const Rgba8 found = texel(texture, texelAt(values[4], paint.wrapU, texture.width),
                                texelAt(values[5], paint.wrapV, texture.height));
      if (found.a < paint.cutoff) return false;
      red = (red + 1) * found.r >> 8;
      green = (green + 1) * found.g >> 8;
      blue = (blue + 1) * found.b >> 8;
      alpha = (alpha + 1) * found.a >> 8;
    }
    if (paint.blend != BlendMode::NONE) {
      const Rgba8 behind = fromRgb565(pixel);
      const auto mix = [&](uint32_t own, uint32_t other) {
        const uint32_t sum = (own * (alpha + 1) + other * (paint.blend == BlendMode::ADD ? 256 : 255 - alpha)) >> 8;
        return sum > 255 ? 255 : sum;
      };
      red = mix(red, behind.r);
      green = mix(green, behind.g);
      blue = mix(blue, behind.b);
    }
    pixel = toRgb565(red, green, blue);
    return paint.blend == BlendMode::NONE;
  }
};

}  // namespace meshkiln::g3::detail
