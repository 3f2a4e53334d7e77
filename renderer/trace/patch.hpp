// Sends paths through a square of pixels, in rounds, until those that are still noisy have had their most.
#pragma once

#include "renderer/trace/paths.hpp"
#include "renderer/trace/traced_film.hpp"

namespace meshkiln::render {

inline constexpr int kPatchSide = 16;

struct SamplePlan {
  int roundSamples;  ///< A power of two.
  int leastRounds, mostRounds;
  float noise;  ///< A pixel is done once the standard error of what a display shows, from 0 to 1, is about this.
};

struct PatchJob {
  const TraceScene& scene;
  const FrameUniforms& view;  ///< With the camera.
  SamplePlan plan;
  Box ground;
  int x, y;  ///< Of the top left pixel.
};

/// Returns the number of paths. A pixel takes the same numbers in every frame, so what noise is left does not flicker.
size_t tracePatch(const PatchJob& job, TracedFilm& film);

}  // namespace meshkiln::render
