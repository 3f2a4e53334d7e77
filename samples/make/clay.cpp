#include "samples/make/clay.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln::samples {
namespace {

/// How far lumps and their joints' weights blend, in metres.
constexpr float kMelt = 0.014f, kWeightBlend = 0.02f;

constexpr vec3f kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

float distanceTo(const Lump& lump, vec3f point) {
  const vec3f axis = lump.to - lump.from;
  const float along = std::clamp(dot(point - lump.from, axis) / dot(axis, axis), 0.0f, 1.0f);
  return length(point - lerp(lump.from, lump.to, along)) - std::lerp(lump.fromRadius, lump.toRadius, along);
}

}  // namespace

float Clay::distance(vec3f point) const {
  double sum = 0;
  for (const Lump& lump : lumps) sum += std::exp(-double{distanceTo(lump, point)} / kMelt);
  return -kMelt * static_cast<float>(std::log(sum));
}

vec3f Clay::normal(vec3f point) const {
  vec3f slope{};
  for (const vec3f& axis : kAxes) slope += axis * (distance(point + axis * 0.003f) - distance(point - axis * 0.003f));
  return normalize(slope);
}

vec3f Clay::project(vec3f point) const {
  for (int step = 0; step < 6; ++step) point = point - normal(point) * distance(point);
  return point;
}

Primitive Clay::surface(vec3f low, vec3f high, float cell) const {
  Primitive result;
  std::map<std::array<float, 3>, uint32_t> vertexOfCell;
  const auto vertexAt = [&](vec3f at) {
    const auto [entry, isNew] = vertexOfCell.try_emplace({at.x, at.y, at.z}, result.positions.size());
    if (isNew) result.positions.push_back(project(low + at * cell));
    if (isNew) result.normals.push_back(normal(result.positions.back()));
    return entry->second;
  };
  const auto crossEdges = [&](vec3f corner) {
    const bool inside = distance(low + corner * cell) < 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (inside == (distance(low + (corner + kAxes[axis]) * cell) < 0)) continue;
      const vec3f middle = corner + kAxes[axis] / 2;
      const vec3f u = kAxes[(axis + 1) % 3] * (inside ? 0.5f : -0.5f), v = kAxes[(axis + 2) % 3] / 2;
      for (const vec3f& offset : {-u - v, u - v, u + v, -u - v, u + v, v - u})
        result.indices.push_back(vertexAt(middle + offset));
    }
  };
  const vec3f cells = (high - low) / cell;
  for (vec3f at{}; at.z < cells.z; ++at.z)
    for (at.y = 0; at.y < cells.y; ++at.y)
      for (at.x = 0; at.x < cells.x; ++at.x) crossEdges(at);
  return result;
}

void Clay::bind(Primitive& primitive) const {
  primitive.influences = std::ranges::max(lumps, {}, &Lump::joint).joint + 1;
  for (const vec3f& position : primitive.positions) {
    const size_t first = primitive.weights.size();
    primitive.weights.resize(first + primitive.influences);
    for (int joint = 0; joint < primitive.influences; ++joint) primitive.joints.push_back(joint);
    for (const Lump& lump : lumps)
      primitive.weights[first + lump.joint] += std::exp(-distanceTo(lump, position) / kWeightBlend);
  }
  limitInfluences(primitive, 4);
}

}  // namespace meshkiln::samples
