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
    PosedVertex result{geometry.position(index), {}, {}};
    morph(index, result);
    return worldFromMesh(index).transformPoint(result.position);
  }

  PosedVertex vertex(uint32_t index) const {
    PosedVertex local{geometry.position(index), geometry.normals ? geometry.normal(index) : vec3f{},
                      geometry.tangents ? geometry.tangent(index) : vec4f{}};
    morph(index, local);
    const mat4f matrix = worldFromMesh(index);
    const vec3f tangent = normalize(matrix.transformDir({local.tangent.x, local.tangent.y, local.tangent.z}));
    return {matrix.transformPoint(local.position),
            normalize(normalMatrix(matrix).transformDir(local.normal)),
            {tangent.x, tangent.y, tangent.z, determinant(matrix) < 0 ? -local.tangent.w : local.tangent.w}};
  }

  mat4f worldFromMesh(uint32_t index) const {
    if (joints == nullptr) return *worldFromNode;
    const auto influenceAt = [&](uint32_t slot) { return geometry.influence(index, slot); };
    if (const SkinBlend rigid = geometry.skinBlend(index); rigid.method != SkinMethod::Linear)
      return blendRigidly(rigid, geometry.influenceCount(), influenceAt, joints);
    mat4f blend{};
    for (uint32_t slot = 0; slot < geometry.influenceCount(); ++slot) {
      const Influence influence = influenceAt(slot);
      if (influence.weight == 0) continue;
      for (int i = 0; i < 16; ++i) blend.m[i] += joints[influence.joint].m[i] * influence.weight;
    }
    return blend;
  }

 private:
  void morph(uint32_t index, PosedVertex& local) const {
    const Table<TargetRecord> targets = model->targets[primitive->targets];
    for (uint32_t i = 0; i < targets.size(); ++i) {
      if (weights[i] == 0) continue;
      const MorphOffsets offsets = offsetsOf(*model, targets[i]);
      const uint32_t entry = offsets.lowerBound(index);
      if (entry == offsets.count || offsets.vertex(entry) != index) continue;
      if (offsets.positions) local.position += offsets.positions.vec3(entry) * weights[i];
      if (offsets.normals && geometry.normals) local.normal += offsets.normals.vec3(entry) * weights[i];
      if (offsets.tangents && geometry.tangents) {
        const vec3f offset = offsets.tangents.vec3(entry) * weights[i];
        local.tangent = local.tangent + vec4f{offset.x, offset.y, offset.z, 0};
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
    if (node.mesh == kAbsent || node.hidden != 0) continue;
    if (node.skin != kAbsent && node.skin != skinInJoints) {
      jointMatrices(model, model.skins[static_cast<size_t>(node.skin)], pose, joints);
      skinInJoints = node.skin;
    }
    for (const PrimitiveRecord& primitive : model.primitives[model.meshes[static_cast<size_t>(node.mesh)].primitives]) {
      const Geometry geometry = geometryOf(model, primitive);
      const bool skinned = node.skin != kAbsent && geometry.influenceCount() > 0;
      visit(PosedPrimitive{&model, &primitive, geometry, static_cast<uint32_t>(index), pose.weights + node.firstWeight,
                           skinned ? joints : nullptr, &pose.world[index]});
    }
  }
}

}  // namespace meshkiln::g3
