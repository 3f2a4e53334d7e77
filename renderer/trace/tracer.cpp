#include "renderer/trace/tracer.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "renderer/scene/scoped_timer.hpp"
#include "renderer/trace/patch.hpp"

namespace meshkiln::render {

namespace {

struct Effort {
  SamplePlan samples;
  int bounces, diffuseBounces;
  float brightestBounce;  ///< Exposed.
};

constexpr Effort kFastEffort{{.roundSamples = 1, .leastRounds = 4, .mostRounds = 8, .noise = 0.16f}, 13, 3, 6};
constexpr Effort kFineEffort{{.roundSamples = 4, .leastRounds = 4, .mostRounds = 20, .noise = 0.05f}, 13, 6, 16};

/// The frame as seen by a camera that stands at the world's origin and is not turned.
FrameUniforms inWorldSpace(FrameUniforms frame) {
  const g3::mat4f& world = frame.worldFromView;
  for (ViewLight& light : frame.lights) {
    light.position = world.transformPoint(light.position);
    light.backwards = world.transformDir(light.backwards);
  }
  for (size_t i = 0; i < frame.lights.size(); ++i) {
    frame.reach.x[i] = frame.lights[i].position.x;
    frame.reach.y[i] = frame.lights[i].position.y;
    frame.reach.z[i] = frame.lights[i].position.z;
  }
  frame.viewFromSky =
      g3::mat4f::fromColumns(world.column(0), world.column(1), world.column(2), {0, 0, 0}) * frame.viewFromSky;
  frame.skyFromView = g3::transpose(frame.viewFromSky);
  frame.worldFromView = frame.viewport.viewFromWorld = g3::mat4f::identity();
  return frame;
}

}  // namespace

void Tracer::sampleSky(const Settings& settings) {
  const std::pair lighting(settings.environment, settings.studio);
  if (!sky_.samples.empty() && lighting == sampledLighting_) return;
  FrameUniforms still{&settings};
  still.skyFromView = still.viewFromSky = g3::mat4f::identity();
  sky_ = SkySampler(
      [&](std::span<const g3::vec3f> directions, g3::vec3f* radiance) { skyRadiance(still, directions, radiance); });
  sampledLighting_ = lighting;
}

const TracedFilm& Tracer::trace(const DrawList& list, std::span<const PosedDraw> draws, const FrameUniforms& frame,
                                const Box& ground, FrameStats& stats) {
  Settings settings = *frame.settings;
  settings.anisotropy = 1;  // The paths of a pixel spread over its footprint.
  FrameUniforms world = inWorldSpace(frame);
  world.settings = &settings;
  {
    const ScopedTimer timer(stats.geometryMs);
    rays_.set(list, draws);
  }
  {
    const ScopedTimer timer(stats.lightingMs);
    sampleSky(settings);
  }
  film_.width = settings.width;
  film_.height = settings.height;
  film_.hasGround = ground.hasExtent();
  film_.hasGlass = !frame.background.environment && std::ranges::any_of(list.draws, [](const Draw& draw) {
    return draw.material->appearance.transmission > 0;
  });
  film_.guides.reset(film_.width, film_.height);
  film_.light.reset(film_.width, film_.height);
  if (film_.hasGlass) film_.uncovered.reset(film_.width, film_.height);
  if (film_.hasGround) film_.shadow.reset(film_.width, film_.height);

  const Effort& effort = settings.trace == Trace::Fine ? kFineEffort : kFastEffort;
  const TraceScene scene{world,
                         rays_,
                         sky_,
                         effort.bounces,
                         effort.diffuseBounces,
                         effort.brightestBounce / std::max(frame.exposure, 1e-9f)};
  const int across = (film_.width + kPatchSide - 1) / kPatchSide, down = (film_.height + kPatchSide - 1) / kPatchSide;
  tbb::enumerable_thread_specific<FrameStats> parts;
  tbb::parallel_for(0, across * down, [&](int patch) {
    FrameStats& part = parts.local();
    const ScopedTimer timer(part.shadingMs);
    part.fragments += tracePatch(
        {scene, frame, effort.samples, ground, patch % across * kPatchSide, patch / across * kPatchSide}, film_);
  });
  for (const FrameStats& part : parts) stats += part;
  const ScopedTimer timer(stats.resolveMs);
  denoise(film_, frame.viewport);
  return film_;
}

}  // namespace meshkiln::render
