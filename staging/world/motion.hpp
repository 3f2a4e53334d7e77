// How an actor moves, in closed form, so that no frame depends on the one before.
#pragma once

#include <cmath>
#include <numbers>

#include "meshkiln/math.hpp"
#include "staging/world/easing.hpp"

namespace meshkiln {

/// About a fixed axis, in degrees and seconds.
struct Spin {
  g3::vec3f axis{0, 1, 0};
  float angle = 0, velocity = 0, acceleration = 0;

  g3::quatf at(double age) const {
    if (g3::length(axis) == 0) return g3::quatf::identity();
    const double degrees = std::fmod(angle + (velocity + acceleration * age / 2) * age, 360);
    return g3::quatf::rotation(static_cast<float>(degrees * std::numbers::pi / 180), g3::normalize(axis));
  }
};

/// A change of size between nothing and the full scale.
struct Ramp {
  float duration = 0;
  Easing easing;
};

/// Metres and seconds, in world space.
struct Motion {
  g3::vec3f position{}, velocity{}, acceleration{};
  Spin spin;
  g3::vec3f scale{1, 1, 1};
  Ramp grow;    ///< From the actor's birth.
  Ramp shrink;  ///< Up to the end of its life.

  g3::Transform at(double age, double lifetime) const {
    double size = grow.duration > 0 ? grow.easing(age / grow.duration) : 1;
    if (shrink.duration > 0) size *= 1 - shrink.easing(1 - (lifetime - age) / shrink.duration);
    const auto seconds = static_cast<float>(age);
    return {position + (velocity + acceleration * (seconds / 2)) * seconds, spin.at(age),
            scale * static_cast<float>(size)};
  }
};

}  // namespace meshkiln
