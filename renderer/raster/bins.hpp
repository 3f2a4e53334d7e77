// Screen triangles, sorted into tiles in the order of their submission.
#pragma once

#include "renderer/raster/triangle.hpp"

namespace meshkiln::render {

/// Consecutive triangles of one draw.
struct TriangleRange {
  uint32_t draw, first, count;
};

/// Triangles of one chunk that touch one tile.
struct TileRun {
  const ScreenTriangle* triangles;
  std::span<const uint32_t> order;  ///< Indices into `triangles`.
};

class Bins {
 public:
  /// Culls, clips and bins every triangle of `draws`, in parallel.
  void fill(std::span<const SweepDraw> draws, const Viewport& viewport, FrameStats& stats);

  std::span<const TileRun> runsOf(int tile) const { return tiles_[tile]; }

 private:
  /// The work of one task. Its size is fixed, so that nothing depends on the number of threads.
  struct Chunk {
    std::vector<TriangleRange> ranges;
    Buffer<ScreenTriangle> triangles;
    Buffer<uint32_t> order;
    std::vector<std::pair<int, TileRun>> runs;  ///< With the index of each one's tile.
    size_t rasterized = 0;
    double milliseconds = 0;

    void sortIntoTiles(const Viewport& viewport);
  };

  size_t planChunks(std::span<const SweepDraw> draws);

  std::vector<Chunk> chunks_;
  std::vector<std::vector<TileRun>> tiles_;
};

/// Appends those triangles of `range` that face the right way and may cover a sample.
void setUpTriangles(const SweepDraw& draw, TriangleRange range, const Viewport& viewport, Buffer<ScreenTriangle>& out);

/// The exact and slow form of setUpTriangles(), for one triangle that may cross the near plane or the guard band.
void clipTriangle(const g3::vec4f (&clip)[3], const SweepDraw& draw, uint32_t drawIndex, uint32_t index,
                  const Viewport& viewport, Buffer<ScreenTriangle>& out);

}  // namespace meshkiln::render
