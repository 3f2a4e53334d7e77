// Paths of light, followed from the camera. A wave of them is cast one ray at a time and then shaded in vectors.
#pragma once

#include "renderer/light/uniforms.hpp"
#include "renderer/trace/ray_scene.hpp"
#include "renderer/trace/sky_sampler.hpp"

namespace meshkiln::render {

struct TraceScene {
  const FrameUniforms& frame;  ///< Its view space is the world.
  const RayScene& rays;
  const SkySampler& sky;
  int mostBounces;
  int mostDiffuseBounces;
  float brightestBounce;  ///< The most radiance that a path takes from one light after a diffuse bounce.
};

/// Kernels load its vectors four floats at a time.
struct Path {
  g3::vec4f origin;      ///< w is the width of the ray's cone there, which picks the level of textures.
  g3::vec4f direction;   ///< w is the probability for a steradian with which it was drawn, or 0 if the sky was not
                         ///< sampled too.
  g3::vec4f throughput;  ///< w is how much wider the cone gets in a metre.
  g3::vec4f face;        ///< Of the latest hit: Hit::face, and its distance.
  g3::vec3f view;        ///< The camera's ray.
  uint32_t seed, index;  ///< In the SampleSequence.
  int diffuseBounces = 0;
  int channel = -1;      ///< The one colour that is left once dispersion has split the path.
  bool seesPage = true;  ///< It has met nothing but glass that it went into.

  // The results.
  bool metSurface = false;
  g3::vec3f light{};      ///< What the first surface reflects and refracts.
  g3::vec3f glow{};       ///< What it emits, which has no noise.
  g3::vec3f uncovered{};  ///< The share of the page that shows through it.
  g3::vec3f albedo{}, normal{};
  float distance = 0;
  /// The sky's light as the first surface scatters it diffusely. The noise in `open` is nearly all that in `reached`,
  /// and `exact` tells what it is (Heitz et al. 2018).
  struct DirectSky {
    g3::vec3f reached{};  ///< As the path's two rays found it. It is part of `light`.
    g3::vec3f open{};     ///< As they would have with nothing in the way.
    g3::vec3f exact{};    ///< The mean of that.
  } sky;
  g3::vec3f skyAhead{};  ///< The part of `sky.open` that the second ray may yet reach.
};

/// Takes paths whose first ray is in `cameraRays`, and follows each to its end.
void followPaths(const TraceScene& scene, std::span<const Ray> cameraRays, std::span<Path> paths);

/// The frame's surroundings in unit directions of its view space, whose number is a multiple of kMaxLanes.
void skyRadiance(const FrameUniforms& frame, std::span<const g3::vec3f> directions, g3::vec3f* radiance);

}  // namespace meshkiln::render
