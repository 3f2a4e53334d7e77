// Morphs and skins vertices into world space.
#pragma once

#include <cstdint>

#include "meshkiln/geometry.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/rigid_blend.hpp"

namespace meshkiln::g3 {

/// The most matrices that jointMatrices() writes for any skin of the model.
constexpr uint32_t maxJointCount(const Model& model) {
  uint32_t most = 0;
  for (const SkinRecord& skin : model.skins) most = skin.joints.count > most ? skin.joints.count : most;
  return most;
}

/// Writes world from mesh for each of the skin's joints.
inline void jointMatrices(const Model& model, const SkinRecord& skin, const Pose& pose, mat4f* worldFromMesh) {
  const Table<int32_t> nodes = model.links[skin.joints];
  for (uint32_t joint = 0; joint < nodes.size(); ++joint)
    worldFromMesh[joint] = pose.world[nodes[joint]] * model.matrix(skin.firstMatrix + joint);
}

/// In world space. Directions have unit length, or are zero where the primitive has none.
struct PosedVertex {
  vec3f position;
  vec3f normal;
  vec4f tangent;
};

/// One primitive of one node in a pose. It refers to the model, the pose and the joint matrices, and copies none.
struct PosedPrimitive {
  const Model* model;
  const PrimitiveRecord* primitive;
  Geometry geometry;
  uint32_t node;
  const float* weights;        ///< One for each of the primitive's morph targets.
  const mat4f* joints;         ///< Null unless the primitive is skinned.
  const mat4f* worldFromNode;  ///< Does not move a skinned primitive.

  /// Whether front faces are clockwise in world space. As in glTF, the node decides even for a skin.
  bool mirrored() const { return determinant(*worldFromNode) < 0; }

  vec3f position(uint32_t index) const {
    vec3f local = geometry.position(index);
    morph(&MorphOffsets::positions, index, 1, &local.x, 3);
    return worldFromMesh(index).transformPoint(local);
  }

  PosedVertex vertex(uint32_t index) const {
    PosedVertex result{geometry.position(index), geometry.normals ? geometry.normal(index) : vec3f{},
                       geometry.tangents ? geometry.tangent(index) : vec4f{}};
    morph(&MorphOffsets::positions, index, 1, &result.position.x, 3);
    if (geometry.normals) morph(&MorphOffsets::normals, index, 1, &result.normal.x, 3);
    if (geometry.tangents) morph(&MorphOffsets::tangents, index, 1, &result.tangent.x, 4);
    const mat4f matrix = worldFromMesh(index);
    return {matrix.transformPoint(result.position), carryNormal(matrix, result.normal),
            carryTangent(matrix, result.tangent)};
  }

  /// position(first) to position(first + count - 1), with the same bits and at a fraction of the cost.
  void positions(uint32_t first, uint32_t count, vec3f* out) const {
    for (uint32_t done = 0; done < count; done += kRun) {
      const uint32_t size = count - done < kRun ? count - done : kRun;
      float points[kRun * 3];
      geometry.positions.readNumbers(first + done, size, points, 3);
      morph(&MorphOffsets::positions, first + done, size, points, 3);
      forEachMatrix(first + done, size, [&](uint32_t i, const mat4f& matrix) {
        out[done + i] = matrix.transformPoint(vectorAt(points + 3 * i));
      });
    }
  }

  /// The same for vertex().
  void vertices(uint32_t first, uint32_t count, PosedVertex* out) const {
    for (uint32_t done = 0; done < count; done += kRun) {
      const uint32_t start = first + done, size = count - done < kRun ? count - done : kRun;
      float points[kRun * 3], normals[kRun * 3], tangents[kRun * 4];
      geometry.positions.readNumbers(start, size, points, 3);
      morph(&MorphOffsets::positions, start, size, points, 3);
      readNormals(start, size, normals);
      const bool hasTangents = static_cast<bool>(geometry.tangents);
      if (hasTangents) readTangents(start, size, tangents);
      const auto poseSurface = [&](uint32_t i, const mat4f& matrix) {
        PosedVertex& vertex = out[done + i];
        vertex.position = matrix.transformPoint(vectorAt(points + 3 * i));
        vertex.normal = carryNormal(matrix, vectorAt(normals + 3 * i));
        vertex.tangent = {};
      };
      const auto poseTangent = [&](uint32_t i, const mat4f& matrix) {
        const float* tangent = tangents + 4 * i;
        out[done + i].tangent = carryTangent(matrix, {tangent[0], tangent[1], tangent[2], tangent[3]});
      };
      if constexpr (kHasVectors) {
        mat4f matrices[kRun];  // Compilers blend in vectors only in a loop that does nothing else.
        forEachMatrix(start, size, [&matrices](uint32_t i, const mat4f& matrix) { matrices[i] = matrix; });
        for (uint32_t i = 0; i < size; ++i) poseSurface(i, matrices[i]);
        for (uint32_t i = 0; hasTangents && i < size; ++i) poseTangent(i, matrices[i]);
      } else {
        forEachMatrix(start, size, [&](uint32_t i, const mat4f& matrix) {
          poseSurface(i, matrix);
          if (hasTangents) poseTangent(i, matrix);
        });
      }
    }
  }

  mat4f worldFromMesh(uint32_t index) const {
    if (joints == nullptr) return *worldFromNode;
    const auto influenceAt = [&](uint32_t slot) { return geometry.influence(index, slot); };
    if (const SkinBlend rigid = geometry.skinBlend(index); rigid.method != SkinMethod::Linear)
      return blendRigidly(rigid, geometry.influenceCount(), influenceAt, joints);
    return blendLinearly(geometry.influenceCount(), influenceAt);
  }

 private:
  /// 64-bit cores have vector instructions, and stack to spare.
  static constexpr bool kHasVectors = sizeof(void*) == 8;
  /// Vertices that are unpacked at once, on the stack.
  static constexpr uint32_t kRun = kHasVectors ? 64 : 16;
  static constexpr uint32_t kRunInfluences = 4;

  static vec3f vectorAt(const float* numbers) { return {numbers[0], numbers[1], numbers[2]}; }

  /// The product with normalMatrix(), with the terms gathered so that it takes two cross products and not three.
  static vec3f carryNormal(const mat4f& matrix, vec3f normal) {
    const vec3f x = matrix.column(0), y = matrix.column(1), z = matrix.column(2), across = cross(y, z);
    const vec3f turned = across * normal.x + cross(x, y * normal.z - z * normal.y);
    const float size = length(turned);
    return size > 0 ? turned * ((dot(x, across) < 0 ? -1.0f : 1.0f) / size) : vec3f{};
  }

  static vec4f carryTangent(const mat4f& matrix, vec4f tangent) {
    if (tangent.w == 0) return {};
    const vec3f turned = normalize(matrix.transformDir({tangent.x, tangent.y, tangent.z}));
    return {turned.x, turned.y, turned.z, determinant(matrix) < 0 ? -tangent.w : tangent.w};
  }

  /// A matrix's last row is never read. It is skipped, unless whole columns make one vector each.
  template <class InfluenceAt>
  mat4f blendLinearly(uint32_t count, InfluenceAt influenceAt) const {
    const Influence heaviest = influenceAt(0);
    mat4f blend;
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i)
      blend.m[i] = i % 4 == 3 && !kHasVectors ? 0 : joints[heaviest.joint].m[i] * heaviest.weight;
    for (uint32_t slot = 1; slot < count; ++slot) {
      const Influence influence = influenceAt(slot);
      if (influence.weight == 0) continue;
#pragma GCC unroll 16
      for (int i = 0; i < 16; ++i)
        if (i % 4 != 3 || kHasVectors) blend.m[i] += joints[influence.joint].m[i] * influence.weight;
    }
    return blend;
  }

  /// Calls `visit(i, worldFromMesh(first + i))` for i below `count`, which is at most kRun.
  template <class Visit>
  void forEachMatrix(uint32_t first, uint32_t count, Visit visit) const {
    const uint32_t width = geometry.influenceCount(), stored = geometry.weights.layout.components;
    if (joints == nullptr || width > kRunInfluences || geometry.skinMethods) {
      for (uint32_t i = 0; i < count; ++i) visit(i, worldFromMesh(first + i));
      return;
    }
    uint16_t names[kRun * kRunInfluences];
    float shares[kRun * kRunInfluences];
    if (geometry.joints.layout.encoding == Encoding::Uint16 && width == kRunInfluences) {
      constexpr size_t kRow = sizeof names / kRun;
      std::memcpy(names, static_cast<const char*>(geometry.joints.data) + first * kRow, count * kRow);
    } else {
      geometry.joints.forEachInteger(first, count, [&names](uint32_t i, uint32_t slot, uint32_t joint) {
        names[i * kRunInfluences + slot] = static_cast<uint16_t>(joint);
      });
    }
    if (stored > 0) geometry.weights.readNumbers(first, count, shares + (width - stored), kRunInfluences);
    for (uint32_t i = 0; i < count; ++i) {
      float* share = shares + i * kRunInfluences;
      const uint16_t* name = names + i * kRunInfluences;
      if (stored < width) {
        float rest = 1;
        for (uint32_t slot = 1; slot < width; ++slot) rest -= share[slot];
        share[0] = rest;
      }
      visit(i, blendLinearly(width, [=](uint32_t slot) { return Influence{name[slot], share[slot]}; }));
    }
  }

  void readNormals(uint32_t first, uint32_t count, float* out) const {
    if (!geometry.normals) {
      std::memset(out, 0, sizeof(float) * 3 * count);
      return;
    }
    geometry.normals.readNumbers(first, count, out, 3);
    if (geometry.normals.layout.components == 2) {
      for (float* numbers = out; numbers != out + 3 * count; numbers += 3) {
        const vec3f normal = fromOctahedral({numbers[0], numbers[1]});
        std::memcpy(numbers, &normal, sizeof normal);
      }
    }
    morph(&MorphOffsets::normals, first, count, out, 3);
  }

  void readTangents(uint32_t first, uint32_t count, float* out) const {
    geometry.tangents.readNumbers(first, count, out, 4);
    if (geometry.tangents.layout.components == 3) {
      for (float* numbers = out; numbers != out + 4 * count; numbers += 4) {
        const vec3f direction = fromOctahedral({numbers[0], numbers[1]});
        numbers[3] = numbers[2] < 0 ? -1.0f : 1.0f;
        std::memcpy(numbers, &direction, sizeof direction);
      }
    }
    morph(&MorphOffsets::tangents, first, count, out, 4);
  }

  /// Adds one kind of offset to the vectors of `count` vertices, which lie `stride` floats apart.
  void morph(StreamView MorphOffsets::*kind, uint32_t first, uint32_t count, float* vectors, size_t stride) const {
    const Table<TargetRecord> targets = model->targets[primitive->targets];
    for (uint32_t i = 0; i < targets.size(); ++i) {
      if (weights[i] == 0) continue;
      const MorphOffsets offsets = offsetsOf(*model, targets[i]);
      if (!(offsets.*kind)) continue;
      for (uint32_t entry = offsets.lowerBound(first); entry < offsets.count; ++entry) {
        const uint32_t place = offsets.vertex(entry) - first;
        if (place >= count) break;
        float* numbers = vectors + place * stride;
        vec3f moved;
        std::memcpy(&moved, numbers, sizeof moved);
        moved += (offsets.*kind).vec3(entry) * weights[i];
        std::memcpy(numbers, &moved, sizeof moved);
      }
    }
  }
};

/// Calls `visit(const PosedPrimitive&)` for each primitive that a scene shows, in drawing order.
/// `joints` is scratch memory for maxJointCount(model) matrices, which a PosedPrimitive needs only during its visit.
template <class Visit>
void forEachPosedPrimitive(const Model& model, const SceneRecord& scene, const Pose& pose, mat4f* joints,
                           Visit&& visit) {
  int32_t skinInJoints = kAbsent;
  for (const int32_t index : model.links[scene.nodes]) {
    const NodeRecord& node = model.nodes[static_cast<size_t>(index)];
    if (node.mesh == kAbsent || isHidden(model, pose, static_cast<size_t>(index))) continue;
    if (node.skin != kAbsent && node.skin != skinInJoints) {
      jointMatrices(model, model.skins[static_cast<size_t>(node.skin)], pose, joints);
      skinInJoints = node.skin;
    }
    for (const PrimitiveRecord& primitive : model.primitives[model.meshes[static_cast<size_t>(node.mesh)].primitives]) {
      const Geometry geometry = geometryOf(model, primitive);
      const bool hasInfluences = model.vertexArrays.empty() ? geometry.influenceCount() > 0 : primitive.jointCount > 0;
      const bool skinned = node.skin != kAbsent && hasInfluences;
      visit(PosedPrimitive{&model, &primitive, geometry, static_cast<uint32_t>(index), pose.weights + node.firstWeight,
                           skinned ? joints : nullptr, &pose.world[index]});
    }
  }
}

}  // namespace meshkiln::g3
