// Plays clips on a ShapoGFX scene, for headers from `gltf2cpp --animated`.
#pragma once

#include "meshkiln/g3.hpp"

namespace meshkiln::g3 {

/// A NodeVisitor that moves the nodes, and a poser for the vertex buffers of skins and morphs. `Parts` comes with the
/// header, which names the whole type `Player`.
template <class Parts>
class ShapoGfxPlayer : public Parts::Visitor {
 public:
  ShapoGfxPlayer() { seek(kAbsent, 0); }

  /// Takes a clip's pose at a time, or the rest pose for kAbsent.
  void seek(int32_t clip, float seconds) {
    sampleClip(Parts::model, clip, seconds, pose());
    update();
  }

  /// To blend or edit; call update() after that.
  Pose pose() { return poseIn(Parts::model, memory_); }

  void update() {
    const Model& model = Parts::model;
    updateWorld(model, pose());
    forEachPosedPrimitive(model, model.scenes[model.defaultScene], pose(), joints_, [&model](PosedPrimitive part) {
      auto* vertices = Parts::posedVertices[part.primitive - model.primitives.begin()];
      if (vertices == nullptr || determinant(*part.worldFromNode) == 0) return;
      // ShapoGFX applies the node's transform, so vertices go back to the node's space.
      const mat4f nodeFromWorld = affineInverse(*part.worldFromNode), forNormals = normalMatrix(nodeFromWorld);
      constexpr uint32_t kRun = 16;
      for (uint32_t first = 0; first < part.geometry.vertexCount; first += kRun) {
        const uint32_t count = part.geometry.vertexCount - first < kRun ? part.geometry.vertexCount - first : kRun;
        PosedVertex posed[kRun];
        part.vertices(first, count, posed);
        for (uint32_t i = 0; i < count; ++i) {
          const vec3f position = nodeFromWorld.transformPoint(posed[i].position);
          const vec3f normal = normalize(forNormals.transformDir(posed[i].normal));
          vertices[first + i].position = {position.x, position.y, position.z};
          vertices[first + i].normal = {normal.x, normal.y, normal.z};
        }
      }
    });
  }

  bool onNode(const typename Parts::Node& node, typename Parts::Matrix& local) override {
    const Model& model = Parts::model;
    uint32_t index = 0;
    while (index < model.nodes.size() && Parts::nodes[index] != &node) ++index;
    if (index == model.nodes.size()) return true;
    const Pose now = pose();
    const NodeRecord& record = model.nodes[index];
    const int32_t holder = Parts::holders[index];  // The parent, unless the tree was too deep and is flattened here.
    mat4f matrix =
        record.matrix == kAbsent ? now.local[index].matrix() : model.matrix(static_cast<size_t>(record.matrix));
    for (int32_t above = record.parent; above != holder && above != kAbsent;) {
      const NodeRecord& passed = model.nodes[static_cast<size_t>(above)];
      matrix =
          (passed.matrix == kAbsent ? now.local[above].matrix() : model.matrix(static_cast<size_t>(passed.matrix))) *
          matrix;
      above = passed.parent;
    }
    std::memcpy(local.m, matrix.m, sizeof matrix.m);
    return !isHidden(model, now, index);
  }

 private:
  alignas(float) unsigned char memory_[Parts::poseBytes];
  mat4f joints_[Parts::maxJoints];
};

}  // namespace meshkiln::g3
