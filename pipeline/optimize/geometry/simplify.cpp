#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {
namespace {

/// Nothing if the primitive cannot lose a triangle, or would lose them all.
std::optional<Lod> coarser(const Primitive& primitive, const Simplification& goal) {
  if (primitive.topology != Topology::Triangles || primitive.indices.empty()) return std::nullopt;
  const float* positions = &primitive.positions[0].x;
  const float extent = meshopt_simplifyScale(positions, primitive.positions.size(), sizeof(vec3f));
  if (!std::isnormal(extent)) return std::nullopt;
  const size_t triangles = primitive.indices.size() / 3;
  const auto wanted = static_cast<size_t>(static_cast<double>(triangles) * goal.ratio);
  Lod lod{0, primitive.indices};
  lod.indices.resize(meshopt_simplify(lod.indices.data(), primitive.indices.data(), primitive.indices.size(), positions,
                                      primitive.positions.size(), sizeof(vec3f), wanted * 3,
                                      std::min(1.0f, goal.maxError / extent),
                                      goal.lockBorder ? meshopt_SimplifyLockBorder : 0, &lod.error));
  if (lod.indices.empty() || lod.indices.size() == primitive.indices.size()) return std::nullopt;
  lod.error *= extent;
  return lod;
}

/// Whether most triangles have one normal at all three corners.
bool isFaceted(const Primitive& primitive) {
  if (primitive.topology != Topology::Triangles || primitive.normals.empty()) return false;
  size_t flat = 0;
  for (size_t first = 0; first < primitive.indices.size(); first += 3) {
    const auto normal = [&](size_t corner) { return primitive.normals[primitive.indices[first + corner]]; };
    flat += dot(normal(0), normal(1)) > 0.99999f && dot(normal(0), normal(2)) > 0.99999f ? 3 : 0;
  }
  return flat * 10 > primitive.indices.size() * 9;
}

}  // namespace

void simplify(Primitive& primitive, const Simplification& goal) {
  if (isFaceted(primitive)) {  // Every edge is a seam, which could not collapse, so normals are made again afterwards.
    Primitive joined = primitive;
    shapeNormals(joined, NormalMode::Drop);
    weld(joined);
    if (const std::optional<Lod> lod = coarser(joined, goal)) {
      primitive = subset(joined, lod->indices);
      shapeNormals(primitive, NormalMode::Flat);
    }
  } else if (const std::optional<Lod> lod = coarser(primitive, goal)) {
    primitive = subset(primitive, lod->indices);
  }
}

void buildLods(Primitive& primitive, int count, bool lockBorder) {
  primitive.lods.clear();
  for (int level = 1; level <= count; ++level) {
    std::optional<Lod> lod = coarser(primitive, {std::ldexp(1.0f, -level), INFINITY, lockBorder});
    const size_t before = primitive.lods.empty() ? primitive.indices.size() : primitive.lods.back().indices.size();
    if (!lod || lod->indices.size() * 10 > before * 9) return;  // Not worth its bytes.
    if (!primitive.lods.empty()) lod->error = std::max(lod->error, primitive.lods.back().error);
    meshopt_optimizeVertexCache(lod->indices.data(), lod->indices.data(), lod->indices.size(),
                                primitive.positions.size());
    primitive.lods.push_back(std::move(*lod));
  }
}

}  // namespace meshkiln
