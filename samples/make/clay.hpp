// A smooth, skinned body made of rounded lumps that melt into one another.
#pragma once

#include <vector>

#include "pipeline/document/document.hpp"

namespace meshkiln::samples {

/// All the balls between two balls.
struct Lump {
  int joint;
  vec3f from;
  float fromRadius;
  vec3f to;
  float toRadius;
};

struct Clay {
  std::vector<Lump> lumps;

  /// Roughly the distance to the surface; negative inside.
  float distance(vec3f point) const;
  vec3f normal(vec3f point) const;

  /// A point of the surface near `point`.
  vec3f project(vec3f point) const;

  /// The surface inside a box, with about one vertex for each cell that it crosses (Gibson's surface nets).
  Primitive surface(vec3f low, vec3f high, float cell) const;

  /// Gives each vertex the four joints whose lumps are nearest.
  void bind(Primitive& primitive) const;
};

}  // namespace meshkiln::samples
