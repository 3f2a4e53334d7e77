// The triangles of one tile, and the order in which to draw them.
#pragma once

#include "renderer/raster/bins.hpp"

namespace meshkiln::render {

struct TileQueue {
  /// The front or the back faces of one opaque draw.
  struct Stretch {
    std::span<const uint32_t> places;
    float nearest;  ///< Roughly.
    bool back;
  };

  /// Blended triangles, after which the layers are folded.
  struct Round {
    std::span<const uint32_t> places;
    float nearestLater;  ///< No sample of a later round has a larger depth. Minus infinity for the last.
  };

  Buffer<const ScreenTriangle*> triangles;  ///< In the order of submission. The rest are places in this.
  std::vector<Stretch> opaque;              ///< What is likeliest to hide the others comes first.
  Buffer<uint32_t> masked, blended;
  Buffer<uint64_t> clusters;  ///< The nearest first. The low half is a place.
  std::vector<Round> rounds;

  void fill(std::span<const TileRun> runs, std::span<const SweepDraw> draws);

  /// Fills `rounds`: one, unless so many layers overlap that it pays to sort them and draw the nearest first.
  void planBlending(int tileX, int tileY, int samples);

 private:
  Buffer<uint32_t> byFacing_[2];
};

}  // namespace meshkiln::render
