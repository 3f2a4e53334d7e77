#include "pipeline/bake/primitive_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "meshkiln/geometry.hpp"
#include "pipeline/bake/rows.hpp"
#include "pipeline/bake/vertex_arrays.hpp"

namespace meshkiln {
namespace {

/// The inverse of g3::fromOctahedral. It stops a step short of +1, which would cost every value a bit.
vec2f toOctahedral(vec3f direction, float step) {
  const float size = std::fabs(direction.x) + std::fabs(direction.y) + std::fabs(direction.z);
  if (!(size > 0)) return {0, 0};
  vec2f point{direction.x / size, direction.y / size};
  if (direction.z < 0)
    point = {std::copysign(1 - std::fabs(point.y), point.x), std::copysign(1 - std::fabs(point.x), point.y)};
  // An axis lies at an edge of the square and must stay exact, or flat faces would tilt.
  const auto inside = [step](float value) { return value > 1 - step / 16 ? 1 : std::min(value, 1 - step); };
  return {inside(point.x), inside(point.y)};
}

/// Rounds one vertex's weights to multiples of `step` that sum to 1, heaviest first. Unused slots repeat a joint of
/// `previous`, the vertex before, so that they do not widen a block's range.
void roundInfluences(std::span<g3::Influence> influences, float step, std::span<const uint32_t> previous) {
  std::ranges::stable_sort(influences, std::greater(), &g3::Influence::weight);
  float exact = 0, given = 0;
  for (size_t slot = influences.size() - 1; slot > 0; --slot) {
    exact += influences[slot].weight;
    influences[slot].weight = std::max(0.0f, std::min(1.0f, std::round(exact / step) * step) - given);
    given += influences[slot].weight;
    if (influences[slot].weight == 0) influences[slot].joint = previous.empty() ? influences[0].joint : previous[slot];
  }
}

}  // namespace

void PrimitiveEncoder::add(g3::Semantic semantic, const g3::Stream& stream) {
  if (stream.array != g3::kAbsent) attributes.push_back({semantic, stream});
}

void PrimitiveEncoder::addInterleaved(const Primitive& primitive) {
  InterleavedVertices vertices = interleave(primitive, *settings_.vertexLayout);
  const g3::Range fields =
      appended(vertexFields, [&] { std::ranges::copy(vertices.fields, std::back_inserter(vertexFields)); });
  vertexArrays.push_back(
      {arrays_.add(std::move(vertices.bytes), Scalar::Uint8, {Part::Vertices, "vertices"}), vertices.stride, fields});
}

void PrimitiveEncoder::addDirections(Primitive& primitive, float step) {
  constexpr ArrayUse kNormals{Part::Vertices, "normals"}, kTangents{Part::Vertices, "tangents"};
  if (step == 0) {
    add(g3::Semantic::Normal, arrays_.numbers(std::move(primitive.normals), 3, 0, kNormals));
    add(g3::Semantic::Tangent, arrays_.numbers(std::move(primitive.tangents), 4, 0, kTangents));
    return;
  }
  std::vector<vec2f> normals;
  std::vector<vec3f> tangents;
  for (const vec3f& normal : primitive.normals) normals.push_back(toOctahedral(normal, step));
  for (const vec4f& tangent : primitive.tangents) {
    const vec2f point = toOctahedral({tangent.x, tangent.y, tangent.z}, step);
    tangents.push_back({point.x, point.y, tangent.w < 0 ? -step : 0});
  }
  add(g3::Semantic::Normal, arrays_.numbers(std::move(normals), 2, step, kNormals));
  add(g3::Semantic::Tangent, arrays_.numbers(std::move(tangents), 3, step, kTangents));
}

void PrimitiveEncoder::addInfluences(Primitive& primitive, float step) {
  const auto count = static_cast<size_t>(primitive.influences);
  if (count == 0) return;
  std::vector<uint32_t> joints(primitive.joints.begin(), primitive.joints.end());
  std::vector<float> weights;
  if (step == 0) {
    weights = std::move(primitive.weights);
  } else {
    std::vector<g3::Influence> influences(count);
    for (size_t first = 0; first < joints.size(); first += count) {
      for (size_t slot = 0; slot < count; ++slot)
        influences[slot] = {joints[first + slot], primitive.weights[first + slot]};
      roundInfluences(influences, step, first > 0 ? std::span(&joints[first - count], count) : std::span<uint32_t>());
      for (size_t slot = 0; slot < count; ++slot) joints[first + slot] = influences[slot].joint;
      for (size_t slot = 1; slot < count; ++slot) weights.push_back(influences[slot].weight);
    }
  }
  add(g3::Semantic::Joints, arrays_.integers(std::move(joints), count, step > 0, {Part::Skinning, "joints"}));
  add(g3::Semantic::Weights,
      arrays_.numbers(std::move(weights), step > 0 ? count - 1 : count, step, {Part::Skinning, "weights"}));
}

void PrimitiveEncoder::addSkinBlends(const Primitive& primitive, float step) {
  std::vector<uint32_t> methods;
  std::vector<vec3f> pivots;
  for (const g3::SkinBlend& blend : primitive.skinBlends) {
    methods.push_back(static_cast<uint32_t>(blend.method));
    pivots.insert(pivots.end(), {blend.centre, blend.spread});
  }
  add(g3::Semantic::SkinMethod, arrays_.integers(std::move(methods), 1, true, {Part::Skinning, "skinMethods"}));
  if (std::ranges::count(primitive.skinBlends, g3::SkinMethod::Spherical, &g3::SkinBlend::method) > 0)
    add(g3::Semantic::SkinPivot, arrays_.numbers(std::move(pivots), 6, step, {Part::Skinning, "skinPivots"}));
}

g3::Stream PrimitiveEncoder::indices(std::vector<uint32_t>& values) {
  return arrays_.integers(std::move(values), 1, settings_.packIndices, {Part::Indices, "indices"});
}

g3::TargetRecord PrimitiveEncoder::encodeTarget(MorphTarget& target, const VertexSteps& steps) {
  if (!target.uvs.empty())
    uvTargets.push_back(
        {rowCount(targets), arrays_.numbers(std::move(target.uvs), 2, steps.uv[0], {Part::Morphs, "uvOffsets"})});
  return {
      rowCount(target.vertices),
      arrays_.integers(std::move(target.vertices), 1, settings_.quantization.has_value(), {Part::Morphs, "morphed"}),
      arrays_.numbers(std::move(target.positions), 3, steps.position, {Part::Morphs, "positionOffsets"}),
      arrays_.numbers(std::move(target.normals), 3, steps.direction, {Part::Morphs, "normalOffsets"}),
      arrays_.numbers(std::move(target.tangents), 3, steps.direction, {Part::Morphs, "tangentOffsets"})};
}

g3::PrimitiveRecord PrimitiveEncoder::encode(Primitive& primitive, const VertexSteps& steps) {
  using g3::Semantic;
  const uint32_t jointCount = primitive.joints.empty() ? 0 : std::ranges::max(primitive.joints) + 1u;
  g3::PrimitiveRecord record{primitive.topology, rowCount(primitive.positions), rowCount(primitive.indices), jointCount,
                             primitive.material, indices(primitive.indices)};
  record.attributes = appended(attributes, [&] {
    if (settings_.vertexLayout) return addInterleaved(primitive);
    add(Semantic::Position,
        arrays_.numbers(std::move(primitive.positions), 3, steps.position, {Part::Vertices, "positions"}));
    addDirections(primitive, steps.direction);
    add(Semantic::Uv0, arrays_.numbers(std::move(primitive.uvs[0]), 2, steps.uv[0], {Part::Vertices, "uvs"}));
    add(Semantic::Uv1, arrays_.numbers(std::move(primitive.uvs[1]), 2, steps.uv[1], {Part::Vertices, "uvs"}));
    add(Semantic::Color, arrays_.numbers(std::move(primitive.colors), 4, steps.color, {Part::Vertices, "colors"}));
    addInfluences(primitive, steps.weight);
    addSkinBlends(primitive, steps.position);
    add(Semantic::EdgeScale,
        arrays_.numbers(std::move(primitive.edgeScales), 1, steps.weight, {Part::Vertices, "edgeScales"}));
  });
  record.targets = appended(targets, [&] {
    if (std::ranges::all_of(primitive.targets, [](const MorphTarget& target) { return target.vertices.empty(); }))
      return;
    for (MorphTarget& target : primitive.targets) targets.push_back(encodeTarget(target, steps));
  });
  record.lods = appended(lods, [&] {
    for (Lod& lod : primitive.lods) lods.push_back({lod.error, rowCount(lod.indices), indices(lod.indices)});
  });
  return record;
}

}  // namespace meshkiln
