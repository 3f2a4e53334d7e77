// How far stages reach in given directions, over all their moments.
#pragma once

#include <map>

#include "staging/framing.hpp"

namespace meshkiln {

/// Exact at multiples of a right angle.
g3::vec2f cosineAndSine(double turns);
g3::mat4f turnAboutY(double turns);

struct Reach {
  render::Box box;
  /// For each turn among the moments, and each direction turned by it, the largest dot product with a vertex.
  std::map<double, std::vector<float>> alongByTurn;
};

/// Of the stages' outlines, less the draws that are scaled to nothing; with `framesAll`, of all that they draw.
Reach measureReach(std::span<const Take> takes, std::span<const g3::vec3f> directions, bool framesAll);

}  // namespace meshkiln
