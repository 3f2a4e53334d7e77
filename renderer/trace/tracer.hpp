// Draws a frame's triangles by following paths of light.
#pragma once

#include "renderer/trace/paths.hpp"
#include "renderer/trace/traced_film.hpp"

namespace meshkiln::render {

/// Keeps its memory, its tree and its table of the sky from frame to frame.
class Tracer {
 public:
  /// `frame` has the picture's size. `ground` is the box that the ground lies under, or empty for none.
  /// The result lasts until the next call.
  const TracedFilm& trace(const DrawList& list, std::span<const PosedDraw> draws, const FrameUniforms& frame,
                          const Box& ground, FrameStats& stats);

 private:
  void sampleSky(const Settings& settings);

  RayScene rays_;
  SkySampler sky_;
  std::pair<std::shared_ptr<const Environment>, Studio> sampledLighting_;
  TracedFilm film_;
};

}  // namespace meshkiln::render
