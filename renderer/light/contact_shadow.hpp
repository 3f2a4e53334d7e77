// The soft shadow under a model: the light of the whole sky that its underside keeps from the ground.
#pragma once

#include "renderer/scene/viewport.hpp"

namespace meshkiln::render {

/// It is made from the height of the model's underside, blurred more widely where that is higher. No light has a
/// direction in it, so it has no streaks.
class ContactShadow {
 public:
  /// Returns the view from below, of the ground that groundRadius() gives.
  Viewport aim(const Box& bounds);

  /// Takes a tile of that view's depths, or null for an empty one, from any thread.
  void takeTile(const float* depths, int x, int y);

  /// Black, with the shadow in its alpha. u runs along +X and v along +Z.
  Texture finish();

 private:
  static constexpr int kSide = 192;
  static constexpr int kBands = 4;  ///< Of heights.

  std::array<Plane<float>, kBands> cover_;  ///< How much of each texel has a surface within each band above it.
};

}  // namespace meshkiln::render
