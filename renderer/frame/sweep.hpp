// Decides how each draw takes part in one sweep over a frame.
#pragma once

#include <deque>

#include "renderer/raster/triangle.hpp"

namespace meshkiln::render {

enum class SweepKind : uint8_t {
  Color,
  Backdrop,    ///< What glass shows: everything but the near side of glass.
  OverTraced,  ///< Points, lines and wireframes, unlit. Triangles only hide them.
  Shadow,
  LampShadow,  ///< Without glass and what glows, which a lamp tends to be made of.
};

/// Whether the draw's shader looks through it at the backdrop.
bool isGlass(const Draw& draw);

/// Which glass shows its far side. `All` takes in closed shells that have thin walls.
enum class FarWalls : uint8_t { None, OfSolids, All };

struct SweepPlan {
  SweepKind kind = SweepKind::Color;
  std::span<const PosedDraw> draws;
  const PosedDraw* ground = nullptr;
  int pixelScale = 1;                  ///< The viewport's pixels across a pixel of the final image.
  FarWalls farWalls = FarWalls::None;  ///< For the backdrop.
};

class Sweep {
 public:
  void plan(const SweepPlan& plan, const Viewport& viewport);

  /// Blended draws come last.
  std::span<const SweepDraw> draws() const { return draws_; }

  /// The same draws in the same order, as the film's planes of geometry see them.
  std::vector<SweepDraw> surfaces() const;

 private:
  void addDraw(SweepKind kind, const PosedDraw& posed);
  void addOutline(SweepDraw draw);
  void addFarWall(SweepDraw draw);
  void widenLines(SweepDraw& draw);
  void sizePoints(SweepDraw& draw);
  g3::vec4f* scratch(size_t count);

  Viewport viewport_;
  float pixelScale_ = 1;
  FarWalls farWalls_ = FarWalls::None;
  std::vector<SweepDraw> draws_;
  std::deque<Buffer<g3::vec4f>> scratch_;  ///< Vertices that depend on the view.
  size_t scratchUsed_ = 0;
  std::deque<Buffer<uint32_t>> thinnedClouds_;
  Buffer<uint64_t> nearestPoints_;
};

}  // namespace meshkiln::render
