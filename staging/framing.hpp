// Places a camera so that it sees every posed vertex of every frame, and little else.
#pragma once

#include "staging/stage.hpp"
#include "staging/timeline.hpp"

namespace meshkiln {

/// A camera that circles +Y through its target.
struct Orbit {
  g3::vec3f target{};
  g3::mat4f start = g3::mat4f::identity();  ///< World from camera, before it turns.
  g3::Lens lens;

  render::Camera at(double turn) const;
};

struct Framing {
  Orbit orbit;
  render::Box bounds;  ///< Of all moments together.
};

/// Fits whatever `settings` leave open to `stages`, which are all seen through the one camera.
Framing frameStages(std::span<const Stage* const> stages, std::span<const Moment> moments,
                    const CameraSettings& settings, const render::Settings& frame);

}  // namespace meshkiln
