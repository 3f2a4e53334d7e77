// A primitive's vertices in the form that the kernels read.
#pragma once

#include <cstdint>
#include <limits>

#include "meshkiln/model.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln::render {

struct Box {
  static constexpr float kHuge = std::numeric_limits<float>::infinity();

  g3::vec3f low{kHuge, kHuge, kHuge};
  g3::vec3f high{-kHuge, -kHuge, -kHuge};

  bool empty() const { return !(low.x <= high.x && low.y <= high.y && low.z <= high.z); }
  g3::vec3f centre() const { return (low + high) * 0.5f; }
  float radius() const { return g3::length(high - low) * 0.5f; }
  bool hasExtent() const { return !empty() && radius() > 0 && std::isfinite(radius()); }
  g3::vec3f corner(int index) const {
    return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y, (index & 4) != 0 ? high.z : low.z};
  }
  void add(g3::vec3f point) { add(Box{point, point}); }
  void add(const Box& other) {
    low = g3::componentMin(other.low, low);
    high = g3::componentMax(other.high, high);
  }
};

/// Lines are stored as quads of four vertices, which each frame widens towards its camera. Points are one vertex each.
enum class Shape : uint8_t { Triangles, Lines, Points };

struct Influence {
  uint32_t joint;
  float weight;
};

/// Offsets for some of the vertices. Each array of offsets is empty or as long as `vertices`.
struct MorphOffsets {
  std::vector<uint32_t> vertices;  ///< Ascending.
  std::vector<g3::vec3f> positions, normals, tangents;
  std::vector<g3::vec2f> uvs;  ///< Of the first set.
};

/// Consecutive triangles. Where they are all small on the screen they are binned, hidden and drawn together.
struct Cluster {
  static constexpr uint32_t kTriangleBits = 5, kTriangles = 1 << kTriangleBits;

  g3::vec4f low, high;  ///< Of their box. Here and below, w means nothing.
  g3::vec4f largest;    ///< Along each axis, the size of the largest triangle.
};

/// Attributes come in fours, so that a few wide loads and a transpose replace slow gathers.
/// Every vertex is used by a triangle, and an optional array is empty or has an entry for each vertex.
struct Geometry {
  Shape shape = Shape::Triangles;
  bool hasNormals = false;
  bool closed = false;             ///< Its triangles leave no edge open, so its front faces cover all that it covers.
  bool translucentColors = false;  ///< Some vertex's alpha is below 1.
  Buffer<uint32_t> indices;        ///< Three for each triangle. Points have none.
  Buffer<g3::vec4f> positions;     ///< w is u of the first uv set.
  Buffer<g3::vec4f> normals;       ///< w is v of the first uv set. Optional for points that nothing moves.
  Buffer<g3::vec4f> tangents;      ///< Optional.
  Buffer<g3::vec4f> colors;        ///< Optional.
  Buffer<g3::vec4f> secondUvs;     ///< Optional, in x and y.
  Buffer<Rgba8> pointColors;       ///< Optional, for points: sRGB, in place of `colors`.
  Buffer<float> edgeScales;        ///< Optional: multiplies the width of the toon outline.
  int influencesPerVertex = 0;
  Buffer<Influence> influences;
  Buffer<g3::SkinBlend> skinBlends;  ///< Optional.
  std::vector<MorphOffsets> morphs;
  Box bounds;                ///< Before morphs and skinning.
  Buffer<Cluster> clusters;  ///< Likewise. Only for triangles.

  uint64_t serial =
      0;  ///< Differs between any two that finishGeometry() has completed, so that work on one can be kept.
  float pointSpacing = 0;  ///< The side of squares that close the surface of a cloud, or 0 for a few points.

  size_t triangleCount() const { return indices.size() / 3; }
  bool elementless() const { return shape == Shape::Points ? positions.empty() : indices.empty(); }
  bool canBeLit() const { return shape == Shape::Triangles || (hasNormals && pointColors.empty()); }
};

/// Completes a Geometry whose attributes and `indices` are filled in: one, two or three indices for each element,
/// according to `shape`, all in range. Points with none are all drawn. It drops unused vertices, turns lines into quads
/// and sets the rest.
void finishGeometry(Geometry& geometry);

}  // namespace meshkiln::render
