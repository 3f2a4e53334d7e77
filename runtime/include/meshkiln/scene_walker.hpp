// Walks static scenes with a matrix stack, for any drawing back end.
#pragma once

#include "meshkiln/scene.hpp"

namespace meshkiln::g3 {

inline constexpr int kStackDepth = 16;

/// The destructor is not virtual, because a virtual one would link operator delete and with it the heap.
class NodeVisitor {
 public:
  /// Called before a node is drawn, with a copy of its transform to edit. False hides the node and its subtree.
  virtual bool onNode(const Node& /*node*/, mat4f& /*local*/) { return true; }
};

/// Counted since beginScene().
struct Stats {
  int triCount = 0;      ///< Triangles handed to the back end.
  int badIndices = 0;    ///< Triangles, lines and points dropped for an index past their vertices.
  int nodesDropped = 0;  ///< Subtrees skipped because the stack was full.
};

/// What a back end is asked to draw. It gets the elements from forEachElement(), which leaves the bad ones out.
struct DrawCall {
  const Primitive& primitive;
  const Material* material;  ///< Null if neither the primitive nor setMaterial() gives one.
  const mat4f& matrix;       ///< The current matrix.
  const Node* node;          ///< Null outside putNode().
};

/// `Backend` derives from this class and has a `drawPrimitive(const DrawCall&)` that this class may call.
template <class Backend>
class SceneWalker {
 public:
  /// Empties the stack, and resets the matrix and the statistics.
  void beginScene() {
    state_.matrix = mat4f::identity();
    depth_ = 0;
    stats_ = {};
  }

  Stats getStats() const { return stats_; }
  const mat4f& currentMatrix() const { return state_.matrix; }

  void loadIdentity() { state_.matrix = mat4f::identity(); }
  void transform(const mat4f& matrix) { state_.matrix = state_.matrix * matrix; }
  void translate(const vec3f& offset) { transform(mat4f::translation(offset)); }
  void translate(float x, float y, float z) { translate({x, y, z}); }
  void rotate(float radians, const vec3f& axis) { transform(mat4f::rotation(radians, axis)); }
  void rotate(float radians, float x, float y, float z) { rotate(radians, {x, y, z}); }
  void scale(const vec3f& factors) { transform(mat4f::scaling(factors)); }
  void scale(float x, float y, float z) { scale({x, y, z}); }
  void lookAt(const vec3f& eye, const vec3f& target, const vec3f& up = {0, 1, 0}) {
    transform(mat4f::lookAt(eye, target, up));
  }

  /// For primitives that have none. The material is not copied.
  void setMaterial(const Material& material) { state_.material = &material; }

  /// Saves the matrix and the material. False, with nothing saved, if the stack is full.
  bool pushState() {
    if (depth_ == kStackDepth) return false;
    stack_[depth_++] = state_;
    return true;
  }

  void popState() {
    if (depth_ > 0) state_ = stack_[--depth_];
  }

  void putPrimitive(const Primitive& primitive) {
    int elements = 0;
    stats_.badIndices += forEachElement(primitive, [&elements](const uint16_t*) { ++elements; });
    if (elements == 0) return;
    if (topologyOf(primitive.type) == Topology::Triangles) stats_.triCount += elements;
    const Material* material = primitive.material != nullptr ? primitive.material : state_.material;
    static_cast<Backend*>(this)->drawPrimitive(DrawCall{primitive, material, state_.matrix, state_.node});
  }

  void putMesh(const Mesh& mesh) {
    for (uint32_t i = 0; i < mesh.primitiveCount; ++i) putPrimitive(mesh.primitives[i]);
  }

  void putNode(const Node& node, NodeVisitor* visitor = nullptr) {
    if (!pushState()) {
      ++stats_.nodesDropped;
      return;
    }
    mat4f local = transformOf(node);
    if (visitor == nullptr || visitor->onNode(node, local)) {
      transform(local);
      state_.node = &node;
      if (node.mesh != nullptr) putMesh(*node.mesh);
      putNodes(node.children, node.childCount, visitor);
    }
    popState();
  }

  void putScene(const Scene& scene, NodeVisitor* visitor = nullptr) { putNodes(scene.roots, scene.rootCount, visitor); }

 private:
  struct State {
    mat4f matrix = mat4f::identity();
    const Material* material = nullptr;
    const Node* node = nullptr;
  };

  void putNodes(const Node* const* nodes, uint32_t count, NodeVisitor* visitor) {
    for (uint32_t i = 0; i < count; ++i)
      if (nodes[i] != nullptr) putNode(*nodes[i], visitor);
  }

  State state_;
  State stack_[kStackDepth];
  int depth_ = 0;
  Stats stats_;
};

}  // namespace meshkiln::g3
