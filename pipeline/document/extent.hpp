// Boxes around a Document's vertices.
#pragma once

#include "pipeline/document/document.hpp"

namespace meshkiln {

struct Extent {
  vec3f low = {HUGE_VALF, HUGE_VALF, HUGE_VALF};
  vec3f high = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};

  bool isEmpty() const { return low.x > high.x; }
  float diagonal() const { return length(high - low); }
  void add(vec3f point) {
    low = componentMin(low, point);
    high = componentMax(high, point);
  }
};

Extent extentOf(const Mesh& mesh);

/// Of the default scene, roughly: meshes count as their boxes, and a skinned mesh as following its first joint.
Extent extentAtRest(const Document& document);

}  // namespace meshkiln
