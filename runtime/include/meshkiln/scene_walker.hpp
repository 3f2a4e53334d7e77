// Walks static scenes with a matrix stack, for any drawing back end.
#pragma once

#include <type_traits>

#include "meshkiln/scene.hpp"

namespace meshkiln::g3 {

inline constexpr int kStackDepth = 16;

/// The destructor is not virtual, because a virtual one would link operator delete and with it the heap.
template <class AnyNode>
class VisitorOf {
 public:
  /// Called before a node is drawn, with a copy of its transform to edit. False hides the node and its subtree.
  virtual bool onNode(const AnyNode& /*node*/, mat4f& /*local*/) { return true; }
};

using NodeVisitor = VisitorOf<Node>;

/// Counted since beginScene().
struct Stats {
  int triCount = 0;      ///< Triangles handed to the back end.
  int badIndices = 0;    ///< Triangles, lines and points dropped for an index past their vertices.
  int nodesDropped = 0;  ///< Subtrees skipped because the stack was full.
};

/// What a back end is asked to draw. It gets the elements from forEachElement(), which leaves the bad ones out.
struct DrawCall {
  const Primitive& primitive;
  const Material* material;  ///< Null if neither the primitive nor setMaterial() gives one. It lasts for the call.
  const mat4f& matrix;       ///< The current matrix.
  const Node* node;          ///< Null outside putNode(), and for ShapoGFX's nodes.
};

/// `Backend` derives from this class and has a `drawPrimitive(const DrawCall&)` that this class may call.
/// Each call takes the types of scene.hpp, or those of compat/, whose members lie in ShapoGFX's order.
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
  template <class AnyMaterial = Material>
  void setMaterial(const AnyMaterial& material) {
    state_.material = &material;
    state_.readMaterial = [](const void* set) -> Material { return *static_cast<const AnyMaterial*>(set); };
  }

  /// Saves the matrix and the material. False, with nothing saved, if the stack is full.
  bool pushState() {
    if (depth_ == kStackDepth) return false;
    stack_[depth_++] = state_;
    return true;
  }

  void popState() {
    if (depth_ > 0) state_ = stack_[--depth_];
  }

  template <class AnyPrimitive = Primitive>
  void putPrimitive(const AnyPrimitive& given) {
    Primitive primitive{given.type, given.vertexBuffer, given.indexCount, given.indices, nullptr};
    int elements = 0;
    stats_.badIndices += forEachElement(primitive, [&elements](const uint16_t*) { ++elements; });
    if (elements == 0) return;
    if (topologyOf(primitive.type) == Topology::Triangles) stats_.triCount += elements;
    Material material{};
    if (given.material != nullptr) {
      material = *given.material;
      primitive.material = &material;
    } else if (state_.material != nullptr) {
      material = state_.readMaterial(state_.material);
    }
    const bool hasMaterial = given.material != nullptr || state_.material != nullptr;
    static_cast<Backend*>(this)->drawPrimitive(
        DrawCall{primitive, hasMaterial ? &material : nullptr, state_.matrix, state_.node});
  }

  template <class AnyMesh = Mesh>
  void putMesh(const AnyMesh& mesh) {
    for (uint32_t i = 0; i < mesh.primitiveCount; ++i) putPrimitive(mesh.primitives[i]);
  }

  template <class AnyNode = Node>
  void putNode(const AnyNode& node, VisitorOf<std::remove_cv_t<AnyNode>>* visitor = nullptr) {
    if (!pushState()) {
      ++stats_.nodesDropped;
      return;
    }
    mat4f local = node.transform;
    state_.node = nullptr;
    if constexpr (std::is_same_v<AnyNode, Node>) {
      local = transformOf(node);
      state_.node = &node;
    }
    if (visitor == nullptr || visitor->onNode(node, local)) {
      transform(local);
      if (node.mesh != nullptr) putMesh(*node.mesh);
      putNodes(node.children, node.childCount, visitor);
    }
    popState();
  }

  template <class AnyScene = Scene>
  void putScene(const AnyScene& scene, VisitorOf<std::decay_t<decltype(**AnyScene::roots)>>* visitor = nullptr) {
    putNodes(scene.roots, scene.rootCount, visitor);
  }

 private:
  struct State {
    mat4f matrix = mat4f::identity();
    const void* material = nullptr;
    Material (*readMaterial)(const void*) = nullptr;
    const Node* node = nullptr;
  };

  template <class AnyNode>
  void putNodes(const AnyNode* const* nodes, uint32_t count, VisitorOf<AnyNode>* visitor) {
    for (uint32_t i = 0; i < count; ++i)
      if (nodes[i] != nullptr) putNode(*nodes[i], visitor);
  }

  State state_;
  State stack_[kStackDepth];
  int depth_ = 0;
  Stats stats_;
};

}  // namespace meshkiln::g3
