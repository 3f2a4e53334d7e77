// Reads a primitive's vertices and morph offsets, however they are stored.
#pragma once

#include <cstdint>

#include "meshkiln/model.hpp"

namespace meshkiln::g3 {

struct Influence {
  uint32_t joint;  ///< Counts within the node's skin.
  float weight;
};

/// A stream tests false where the primitive lacks it, and its reader must not be called then.
struct Geometry {
  Topology topology = Topology::Triangles;
  uint32_t vertexCount = 0;
  uint32_t indexCount = 0;
  StreamView indices, positions, normals, tangents, uvs[2], colors, joints, weights, skinMethods, skinPivots,
      edgeScales;

  uint32_t index(size_t i) const { return indices.integer(i); }
  vec3f position(size_t vertex) const { return positions.vec3(vertex); }
  vec2f uv(int set, size_t vertex) const { return uvs[set].vec2(vertex); }

  vec3f normal(size_t vertex) const {
    return normals.layout.components == 2 ? fromOctahedral(normals.vec2(vertex)) : normals.vec3(vertex);
  }

  /// w is the sign of the bitangent.
  vec4f tangent(size_t vertex) const {
    if (tangents.layout.components == 4) return tangents.vec4(vertex);
    const vec3f direction = fromOctahedral(tangents.vec2(vertex));
    return {direction.x, direction.y, direction.z, tangents.number(vertex, 2) < 0 ? -1.0f : 1.0f};
  }

  colorf color(size_t vertex) const {
    const vec4f value = colors.vec4(vertex);
    return {value.x, value.y, value.z, value.w};
  }

  /// Influences that each vertex has; 0 if the primitive is not skinned. Some may have a weight of 0.
  uint32_t influenceCount() const { return joints.layout.components; }

  Influence influence(size_t vertex, uint32_t slot) const {
    const uint32_t joint = joints.integer(vertex, slot), stored = weights.layout.components;
    if (stored == influenceCount()) return {joint, weights.number(vertex, slot)};
    if (slot > 0) return {joint, weights.number(vertex, slot - 1)};
    float rest = 1;
    for (uint32_t other = 0; other < stored; ++other) rest -= weights.number(vertex, other);
    return {joint, rest};
  }

  /// May be called for any vertex.
  SkinBlend skinBlend(size_t vertex) const {
    const float method = skinMethods && influenceCount() > 1 ? skinMethods.number(vertex) : 0;
    if (method == static_cast<float>(SkinMethod::DualQuaternion)) return {SkinMethod::DualQuaternion};
    if (method != static_cast<float>(SkinMethod::Spherical) || !skinPivots) return {};
    return {SkinMethod::Spherical,
            skinPivots.vec3(vertex),
            {skinPivots.number(vertex, 3), skinPivots.number(vertex, 4), skinPivots.number(vertex, 5)}};
  }
};

/// False if the primitive has no such attribute.
inline StreamView attributeOf(const Model& model, const PrimitiveRecord& primitive, Semantic semantic) {
  for (const AttributeRecord& attribute : model.attributes[primitive.attributes])
    if (attribute.semantic == semantic) return model.view(attribute.values);
  return {};
}

/// With a `maxError` in the mesh's units, the indices are those of the coarsest level of detail within it.
/// A primitive whose vertices are interleaved for a GPU has an empty geometry.
inline Geometry geometryOf(const Model& model, const PrimitiveRecord& primitive, float maxError = -1) {
  const auto stream = [&](Semantic semantic) { return attributeOf(model, primitive, semantic); };
  Geometry geometry{primitive.topology,          primitive.vertexCount,
                    primitive.indexCount,        model.view(primitive.indices),
                    stream(Semantic::Position),  stream(Semantic::Normal),
                    stream(Semantic::Tangent),   {stream(Semantic::Uv0), stream(Semantic::Uv1)},
                    stream(Semantic::Color),     stream(Semantic::Joints),
                    stream(Semantic::Weights),   stream(Semantic::SkinMethod),
                    stream(Semantic::SkinPivot), stream(Semantic::EdgeScale)};
  if (!geometry.positions) geometry.vertexCount = geometry.indexCount = 0;
  for (const LodRecord& lod : model.lods[primitive.lods]) {
    if (maxError < 0 || !geometry.positions || !(lod.error <= maxError)) break;
    geometry.indexCount = lod.indexCount;
    geometry.indices = model.view(lod.indices);
  }
  return geometry;
}

/// What one morph adds at a weight of 1. Entry k of each stream of offsets belongs to vertex(k).
struct MorphOffsets {
  uint32_t count = 0;
  StreamView vertices, positions, normals, tangents;  ///< Read offsets with vec3(k), where their stream is true.

  uint32_t vertex(size_t entry) const { return vertices.integer(entry); }

  /// The first entry whose vertex is `wanted` or a later one, or `count`.
  uint32_t lowerBound(uint32_t wanted) const {
    uint32_t low = 0, high = count;
    while (low < high) {
      const uint32_t middle = low + (high - low) / 2;
      if (vertex(middle) < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

inline MorphOffsets offsetsOf(const Model& model, const TargetRecord& target) {
  return {target.count, model.view(target.vertices), model.view(target.positions), model.view(target.normals),
          model.view(target.tangents)};
}

/// The offsets of uv set 0 that go with row `target` of Model::targets. False if it has none.
inline StreamView uvOffsetsOf(const Model& model, uint32_t target) {
  for (const UvTargetRecord& record : model.uvTargets)
    if (record.target == target) return model.view(record.offsets);
  return {};
}

}  // namespace meshkiln::g3
