#include "renderer/raster/tile_queue.hpp"

#include <bit>

#include "renderer/raster/layers.hpp"

namespace meshkiln::render {

void TileQueue::fill(std::span<const TileRun> runs, std::span<const SweepDraw> draws) {
  size_t count = 0;
  for (const TileRun& run : runs) count += run.order.size();
  if (count > (INT32_MAX / 2) >> Cluster::kTriangleBits) throw std::length_error("too many triangles lie in one tile");
  triangles.resize(count);
  const ScreenTriangle** next = triangles.data();
  for (const TileRun& run : runs)
    for (const uint32_t index : run.order) *next++ = run.triangles + index;

  opaque.clear();
  masked.clear();
  clusters.clear();
  blended.clear();
  for (Buffer<uint32_t>& places : byFacing_) places.resize(count);
  uint32_t *front = byFacing_[0].data(), *back = byFacing_[1].data();
  for (uint32_t place = 0; place < count;) {
    const uint32_t draw = triangles[place]->draw;
    if (draws[draw].coverage != Coverage::Opaque) {
      if (draws[draw].coverage == Coverage::Masked) masked.push_back(place);
      if (draws[draw].coverage == Coverage::Blended) blended.push_back(place);
      ++place;
      continue;
    }
    const uint32_t *const firstFront = front, *const firstBack = back;
    float nearest = 0;
    for (; place < count && triangles[place]->draw == draw; ++place) {
      if (triangles[place]->cluster != 0) {
        clusters.push_back(uint64_t{~std::bit_cast<uint32_t>(std::max(triangles[place]->depth, 0.0f))} << 32 | place);
        continue;
      }
      const uint32_t isBack = triangles[place]->back;
      nearest = std::max(nearest, triangles[place]->depth);
      *front = *back = place;
      front += 1 - isBack;
      back += isBack;
    }
    if (front != firstFront) opaque.push_back({{firstFront, front}, nearest, false});
    if (back != firstBack) opaque.push_back({{firstBack, back}, nearest, true});
  }
  std::ranges::sort(clusters);
  std::ranges::sort(opaque, {}, [](const Stretch& stretch) { return std::pair(stretch.back, -stretch.nearest); });
}

void TileQueue::planBlending(int tileX, int tileY, int samples) {
  constexpr size_t kDeepPixels = 16 * size_t{kTilePixels};  // Of the triangles' bounds, in one round.
  const auto boundsOf = [&](uint32_t place) {
    const PixelRect pixels = pixelsTouched(*triangles[place], samples);
    const auto inTile = [](int pixel) { return std::clamp(pixel, 0, kTileSide - 1); };
    return PixelRect{inTile(pixels.left - tileX), inTile(pixels.top - tileY), inTile(pixels.right - tileX),
                     inTile(pixels.bottom - tileY)};
  };
  const auto areaOf = [&](uint32_t place) {
    const PixelRect bounds = boundsOf(place);
    return static_cast<size_t>((bounds.right - bounds.left + 1) * (bounds.bottom - bounds.top + 1));
  };
  rounds.clear();
  size_t area = 0;
  for (size_t i = 0; i < blended.size() && area <= 2 * kDeepPixels; ++i) area += areaOf(blended[i]);
  size_t first = 0;
  if (area > 2 * kDeepPixels) {
    std::vector<std::pair<float, uint32_t>> byNearest;
    for (const uint32_t place : blended) {
      const DepthPlane plane(*triangles[place], place, tileX, tileY, samples);
      const PixelRect bounds = boundsOf(place);
      const Four depths = plane.at((plane.perPixelY > 0 ? bounds.bottom : bounds.top) * kTileSide +
                                   (plane.perPixelX > 0 ? bounds.right : bounds.left));
      const float nearest = std::max({depths[0], depths[1], depths[2], depths[3]});
      byNearest.emplace_back(std::isnan(nearest) ? Box::kHuge : nearest, place);
    }
    std::ranges::sort(byNearest, std::greater());
    area = 0;
    for (size_t i = 0; i < blended.size(); ++i) {
      blended[i] = byNearest[i].second;
      if (area >= kDeepPixels) {
        rounds.push_back({std::span(blended).subspan(first, i - first), byNearest[i].first});
        first = i;
        area = 0;
      }
      area += areaOf(blended[i]);
    }
  }
  rounds.push_back({std::span(blended).subspan(first), -Box::kHuge});
}

}  // namespace meshkiln::render
