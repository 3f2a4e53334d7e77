#pragma once

#include "meshkiln/renderer/geometry.hpp"

namespace meshkiln::render {

inline size_t clusterCount(const Geometry& geometry) {
  return geometry.shape == Shape::Triangles ? (geometry.triangleCount() + Cluster::kTriangles - 1) / Cluster::kTriangles
                                            : 0;
}

/// Writes the geometry's clusters for vertices at `positions`, and returns the box around them all.
Box measureClusters(const Geometry& geometry, const g3::vec4f* positions, Cluster* clusters);

/// If the geometry's clusters are scattered, sorts its triangles along a curve through space and measures them again.
/// Triangles in the same place keep their order.
void gatherClusters(Geometry& geometry);

}  // namespace meshkiln::render
