#include "renderer/frame/tile_queue.hpp"

namespace meshkiln::render {

void TileQueue::fill(std::span<const TileRun> runs, std::span<const PassDraw> draws) {
  size_t count = 0;
  for (const TileRun& run : runs) count += run.order.size();
  triangles.resize(count);
  const ScreenTriangle** next = triangles.data();
  for (const TileRun& run : runs)
    for (const uint32_t index : run.order) *next++ = run.triangles + index;

  opaque.clear();
  masked.clear();
  blended.clear();
  for (Buffer<uint32_t>& places : byFacing_) places.resize(count);
  uint32_t *front = byFacing_[0].data(), *back = byFacing_[1].data();
  for (uint32_t place = 0; place < count;) {
    const uint32_t draw = triangles[place]->draw;
    if (draws[draw].coverage != Coverage::Opaque) {
      (draws[draw].coverage == Coverage::Masked ? masked : blended).push_back(place++);
      continue;
    }
    const uint32_t *const firstFront = front, *const firstBack = back;
    float nearest = 0;
    for (; place < count && triangles[place]->draw == draw; ++place) {
      const uint32_t isBack = triangles[place]->back;
      nearest = std::max(nearest, triangles[place]->depth);
      *front = *back = place;
      front += 1 - isBack;
      back += isBack;
    }
    if (front != firstFront) opaque.push_back({{firstFront, front}, nearest, false});
    if (back != firstBack) opaque.push_back({{firstBack, back}, nearest, true});
  }
  std::ranges::sort(opaque, {}, [](const Stretch& stretch) { return std::pair(stretch.back, -stretch.nearest); });
}

}  // namespace meshkiln::render
