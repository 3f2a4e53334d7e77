// Hair and cloth: MMD's rigid bodies and VRM's spring bones, baked into clips.
#pragma once

#include "pipeline/import/common/context.hpp"
#include "pipeline/motion/posing.hpp"

namespace meshkiln {

/// With ImportSettings::physics, gives every clip tracks for what the rigging moves. Otherwise says that it is off.
void bakePhysics(Document& document, ImportContext& context);

/// Follows a pose through time, in steps of one length.
class Simulation {
 public:
  static constexpr float kStepsPerSecond = 60;

  virtual ~Simulation() = default;
  /// Takes the clip's pose at the next step, and changes the nodes that it drives.
  virtual void step(NodePoses& poses) = 0;

  std::vector<int> turned, moved;
};

// Each starts from the given pose.
std::unique_ptr<Simulation> simulateSprings(const Rigging& rigging, const NodePoses& poses);
std::unique_ptr<Simulation> simulateBodies(const Rigging& rigging, const NodePoses& poses);

}  // namespace meshkiln
