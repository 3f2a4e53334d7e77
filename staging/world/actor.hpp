#pragma once

#include <limits>

#include "meshkiln/renderer/draw_list.hpp"

namespace meshkiln {

/// Something in a world. Derive from it to add a type of your own.
class Actor {
 public:
  virtual ~Actor() = default;

  /// Appends what the actor looks like `age` seconds after its birth. It is called from several threads, for ages in
  /// any order, and what it appends may not point into an actor that an emitter spawned.
  /// `id` is the actor's own in all frames.
  virtual void draw(render::DrawList& list, double age, uint32_t id) const = 0;

  double birth = 0;  ///< Seconds from the world's start, or from when an emitter spawns it.
  double lifetime = std::numeric_limits<double>::infinity();
};

}  // namespace meshkiln
