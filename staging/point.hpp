#pragma once

#include "meshkiln/math.hpp"

namespace meshkiln {

/// A position that keeps its millimetres at survey coordinates, millions of metres from the origin.
struct Point {
  double x = 0, y = 0, z = 0;

  static Point of(g3::vec3f v) { return {v.x, v.y, v.z}; }
  g3::vec3f rounded() const { return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}; }

  Point operator+(const Point& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Point operator-(const Point& other) const { return {x - other.x, y - other.y, z - other.z}; }
  Point operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  bool operator==(const Point&) const = default;
};

/// Where a model lies in the world of its cameras and passes: world = (model + offset) x scale.
struct Placement {
  Point offset;
  double scale = 1;

  bool operator==(const Placement&) const = default;
};

}  // namespace meshkiln
