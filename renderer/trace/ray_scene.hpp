// A frame's triangles in world space, for rays to be cast at.
#pragma once

#include "renderer/raster/triangle.hpp"

namespace meshkiln::render {

/// Channel by channel.
constexpr g3::vec3f productOf(g3::vec3f a, g3::vec3f b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

struct Ray {
  g3::vec3f origin, direction;
  float nearest = 0, farthest = Box::kHuge;
  float chance = 0;  ///< From 0 to 1. It decides which of the blended surfaces in the way stop the ray.
};

struct Hit {
  static constexpr uint32_t kNone = ~0u;

  uint32_t draw = kNone;
  uint32_t triangle;
  float weight1, weight2;  ///< Barycentric, of corners 1 and 2.
  float distance;
  g3::vec3f face;  ///< At right angles to the triangle, on the ray's side, of any length.
  bool back;
};

/// Embree's tree over posed triangles.
class RayTree;

class RayScene {
 public:
  /// Takes the draws of triangles. The tree of the frame before, or of another renderer, is kept if they have not
  /// moved.
  void set(const DrawList& list, std::span<const PosedDraw> posed);

  /// As a view from the world's origin sees them, with both sides kept. Alpha is settled by the rays.
  std::span<const SweepDraw> draws() const { return draws_; }

  /// The nearest hit. For the first, faces are culled as the rasterizer culls them.
  Hit seenByCamera(const Ray& ray) const;
  Hit nearestHit(const Ray& ray) const;

  /// The share of light that gets along the ray. Glass tints it, but does not bend it.
  g3::vec3f transmittance(const Ray& ray) const;

 private:
  enum class Faces : uint8_t { All, Unculled, Front };
  struct Query;

  Hit intersect(const Ray& ray, Faces faces) const;

  std::vector<SweepDraw> draws_;
  std::vector<Coverage> coverages_;
  std::shared_ptr<const RayTree> tree_;
};

}  // namespace meshkiln::render
