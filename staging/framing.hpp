// Places cameras so that they see every posed vertex of every frame, and little else.
#pragma once

#include "staging/stage.hpp"
#include "staging/timeline.hpp"

namespace meshkiln {

/// A camera that circles +Y through its target.
struct Orbit {
  g3::vec3f target{};
  g3::mat4f start = g3::mat4f::identity();  ///< World from camera, before it turns.
  g3::Lens lens;
  float lightTurn = 0;  ///< Radians about +Y, on top of the look's.

  render::Camera at(double turn) const;
};

/// A stage at some moments.
struct Take {
  const Stage* stage;
  std::span<const Moment> moments;
};

struct FramingRequest {
  const CameraSettings& camera;
  const render::Settings& frame;
  std::span<const Viewpoint> viewpoints;  ///< Empty for the one of the camera's heading.
  Point origin;                           ///< Of the stages, in the world that the camera's points are given in.
  bool standing = false;                  ///< Several views circle the point on which the model stands.
};

struct Framing {
  std::vector<Orbit> orbits;  ///< For each viewpoint.
  render::Box bounds;         ///< Of all takes together.
  g3::vec3f foot{};           ///< Where the model stands: its origin, if that is under it.
  bool crops = false;         ///< A distance or a scale that was given leaves something out of some frame.
};

/// Fits whatever the request leaves open. All takes are seen through the same cameras, and all viewpoints share one
/// target, one distance and one scale.
Framing frameTakes(std::span<const Take> takes, const FramingRequest& request);

/// The box that frameTakes() would fit.
render::Box boundsOf(std::span<const Take> takes, bool framesAll);

}  // namespace meshkiln
