// The triangles of one tile, and the order in which to draw them.
#pragma once

#include "renderer/frame/bins.hpp"

namespace meshkiln::render {

struct TileQueue {
  /// The front or the back faces of one opaque draw.
  struct Stretch {
    std::span<const uint32_t> places;
    float nearest;  ///< Roughly.
    bool back;
  };

  Buffer<const ScreenTriangle*> triangles;  ///< In the order of submission. The rest are places in this.
  std::vector<Stretch> opaque;              ///< What is likeliest to hide the others comes first.
  Buffer<uint32_t> masked, blended;

  void fill(std::span<const TileRun> runs, std::span<const PassDraw> draws);

 private:
  Buffer<uint32_t> byFacing_[2];
};

}  // namespace meshkiln::render
