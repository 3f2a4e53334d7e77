// What meshkiln-physics.so offers. It alone links Bullet, so that runs without physics do not load it.
#pragma once

#include <span>

#include "pipeline/document/rigging.hpp"

namespace meshkiln {

class RigidWorld {
 public:
  virtual ~RigidWorld() = default;
  /// Moves the bodies that their nodes drive to their `places`, and writes those of the others.
  virtual void step(float seconds, std::span<g3::Transform> places) = 0;
};

/// `places` has one world transform for each body, without scale. The caller owns the result.
extern "C" RigidWorld* meshkilnMakeRigidWorld(const Rigging& rigging, std::span<const g3::Transform> places);

}  // namespace meshkiln
