#pragma once

#include "staging/loaded_model.hpp"
#include "staging/world/actor.hpp"
#include "staging/world/motion.hpp"

namespace meshkiln {

struct Playback {
  int clip = g3::kAbsent;
  float speed = 1;
  float offset = 0;  ///< Seconds into the clip at the actor's birth.
  bool loop = true;

  float secondsAt(double age, float duration) const;
};

struct NodeSpin {
  int node;
  Spin spin;  ///< In the node's own space, on top of its pose.
};

/// A model or shape with a motion, a clip and render settings of its own.
class MeshActor : public Actor {
 public:
  void draw(render::DrawList& list, double age, uint32_t id) const override;

  const LoadedModel* mesh = nullptr;  ///< It must outlive the world.
  Motion motion;
  Playback playback;
  render::DrawStyle style;
  std::vector<NodeSpin> nodeSpins;
  std::vector<uint8_t> hiddenNodes;  ///< Empty, or one for each node.
};

}  // namespace meshkiln
