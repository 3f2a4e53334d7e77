#include "renderer/light/contact_shadow.hpp"

#include <algorithm>

namespace meshkiln::render {

namespace {

struct HeightBand {
  float height;    ///< In ground radii. A surface counts for less as it nears this.
  int blurRadius;  ///< In texels, of each of three box filters.
  float darkness;
};

constexpr HeightBand kHeightBands[] = {{0.04f, 1, 0.62f}, {0.16f, 3, 0.40f}, {0.5f, 8, 0.28f}, {2.0f, 15, 0.14f}};
constexpr float kContactRange = 2.0f;   // Of the view from below, in ground radii.
constexpr float kContactStart = 0.01f;  // It starts this far under the ground, so that a flat underside is in it.

/// A box filter down the columns of a square, which it also transposes, so that the next call filters the other way.
/// Past its edges lies no cover.
void blurColumns(Plane<float>& plane, int radius, Plane<float>& scratch) {
  const int side = plane.width;
  scratch.resize(side, side);
  std::vector<float> sums(side);
  const float share = 1 / static_cast<float>(2 * radius + 1);
  for (int y = -radius; y < side; ++y) {
    const float* entering = y + radius < side ? plane.row(y + radius) : nullptr;
    const float* leaving = y >= radius ? plane.row(y - radius) : nullptr;
    for (int x = 0; entering != nullptr && x < side; ++x) sums[x] += entering[x];
    for (int x = 0; y >= 0 && x < side; ++x) scratch.at(y, x) = sums[x] * share;
    for (int x = 0; leaving != nullptr && x < side; ++x) sums[x] -= leaving[x];
  }
  std::swap(plane, scratch);
}

}  // namespace

Viewport ContactShadow::aim(const Box& bounds) {
  static_assert(std::size(kHeightBands) == kBands && 2 * kSide % kTileSide == 0);
  for (Plane<float>& plane : cover_) plane.resize(kSide, kSide);
  const float radius = groundRadius(bounds);
  const g3::vec3f eye{bounds.centre().x, bounds.low.y - kContactStart * radius, bounds.centre().z};
  // Turned so that rows run along +Z. Then columns run along -X, which takeTile() undoes.
  const Camera camera{g3::mat4f::fromColumns({-1, 0, 0}, {0, 0, -1}, {0, -1, 0}, eye),
                      {.orthographic = true, .halfHeight = radius, .zNear = 0, .zFar = kContactRange * radius}};
  return {camera, 2 * kSide, 2 * kSide, 1};
}

void ContactShadow::takeTile(const float* depths, int x, int y) {
  for (int band = 0; band < kBands; ++band) {
    const float inverseHeight = 1 / kHeightBands[band].height;
    for (int row = 0; row < kTileSide; row += 2) {
      for (int column = 0; column < kTileSide; column += 2) {
        float cover = 0;
        for (int i = 0; i < 4 && depths != nullptr; ++i) {
          const float depth = depths[(row + i / 2) * kTileSide + column + i % 2];
          if (depth > 0)
            cover += std::clamp(1 - ((1 - depth) * kContactRange - kContactStart) * inverseHeight, 0.0f, 1.0f);
        }
        cover_[band].at(kSide - 1 - (x + column) / 2, (y + row) / 2) = cover / 4;
      }
    }
  }
}

Texture ContactShadow::finish() {
  Plane<float> scratch;
  for (int band = 0; band < kBands; ++band)
    for (int turn = 0; turn < 6; ++turn) blurColumns(cover_[band], kHeightBands[band].blurRadius, scratch);
  const auto readRow = [&](int y, Rgba8* row) {
    for (int x = 0; x < kSide; ++x) {
      float light = 1;
      for (int band = 0; band < kBands; ++band) light *= 1 - kHeightBands[band].darkness * cover_[band].at(x, y);
      row[x] = {0, 0, 0, static_cast<uint8_t>(std::lrintf(255 * std::clamp(1 - light, 0.0f, 1.0f)))};
    }
  };
  return makeTexture({kSide, kSide, false, g3::Wrap::Clamp, g3::Wrap::Clamp, readRow});
}

}  // namespace meshkiln::render
