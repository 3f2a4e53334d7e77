// Nodes, scenes and skins.
#include <set>

#include "pipeline/import/gltf/check/checks.hpp"

namespace meshkiln::gltf {
namespace {

/// How far from 1 the length of a unit quaternion can be once it is rounded to bytes.
constexpr double kQuaternionSlack = 0.00769;

mat4f matrixOf(const Item& numbers) {
  mat4f matrix{};
  for (int i = 0; i < 16; ++i) matrix.m[i] = static_cast<float>(numbers.at(i).number());
  return matrix;
}

/// Whether the matrix is a scale, a rotation and a translation: affine, not flattened, with perpendicular axes.
bool isDecomposable(const mat4f& matrix) {
  if (matrix.m[3] != 0 || matrix.m[7] != 0 || matrix.m[11] != 0 || matrix.m[15] != 1) return false;
  mat4f axes =
      mat4f::fromColumns(normalize(matrix.column(0)), normalize(matrix.column(1)), normalize(matrix.column(2)), {});
  if (!(std::fabs(determinant(axes)) > 0)) return false;
  const mat4f rebuilt = decompose(matrix).matrix();
  for (int axis = 0; axis < 3; ++axis)
    if (length(rebuilt.column(axis) - matrix.column(axis)) > 2e-4f * std::max(1.0f, length(matrix.column(axis))))
      return false;
  return true;
}

bool hasTransform(const Item& node) {
  const auto differs = [](const Item& numbers, const std::vector<double>& rest) {
    return numbers && !std::ranges::equal(numbers.items(), rest, {}, [](const Item& item) { return item.number(); });
  };
  return (node["matrix"] && !(matrixOf(node["matrix"]) == mat4f::identity())) ||
         differs(node["translation"], {0, 0, 0}) || differs(node["rotation"], {0, 0, 0, 1}) ||
         differs(node["scale"], {1, 1, 1});
}

void checkTransform(Asset& asset, const Item& node) {
  if (const Item rotation = node["rotation"]) {
    double square = 0;
    for (const Item& part : rotation.items()) square += part.number() * part.number();
    if (std::fabs(std::sqrt(square) - 1) > kQuaternionSlack)
      asset.report(Code::ROTATION_NON_UNIT, rotation, "its length is {:g}", std::sqrt(square));
  }
  const Item numbers = node["matrix"];
  if (!numbers) return;
  if (node["translation"] || node["rotation"] || node["scale"])
    asset.report(Code::NODE_MATRIX_TRS, numbers, "the node also has a translation, rotation or scale");
  const mat4f matrix = matrixOf(numbers);
  if (matrix == mat4f::identity())
    asset.report(Code::NODE_MATRIX_DEFAULT, numbers, "the matrix is the identity");
  else if (!isDecomposable(matrix))
    asset.report(Code::NODE_MATRIX_NON_TRS, numbers, "the matrix shears, flattens or projects");
}

struct MeshFacts {
  size_t primitives = 0;
  size_t skinnedPrimitives = 0;
  size_t morphs = 0;
  bool isUsed = false;
  bool keepsOwnWeights = false;
};

class HierarchyChecker {
 public:
  explicit HierarchyChecker(Asset& asset)
      : asset_(asset), nodes_(asset.root()["nodes"].items()), places_(nodes_.size()) {}

  void run() {
    asset_.context.checkLimit(&InputLimits::nodes, nodes_.size(), "/nodes");
    checkNodes();
    walkTrees();
    reportLoops();
    checkScenes();
    std::vector<int> skinRoots;
    for (const Item& skin : asset_.root()["skins"].items()) skinRoots.push_back(checkSkin(skin));
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Item& node = nodes_[i];
      if (node["skin"]) checkSkinnedNode(node, places_[i], skinRoots[node["skin"].index()]);
      const bool holdsSomething =
          node["children"] || node["mesh"] || node["camera"] || node["extras"] || node["extensions"].size() > 0;
      if (node && !holdsSomething && !places_[i].isJoint)
        asset_.report(Code::NODE_EMPTY, node, "the node holds nothing");
    }
  }

 private:
  struct Place {
    int parent = kNone;
    int root = kNone;      ///< kNone in or below a loop.
    size_t entry = 0;      ///< When a depth-first walk enters the node.
    size_t exit = 0;       ///< The node's descendants are those entered before this.
    bool isMoved = false;  ///< An ancestor has a transform.
    bool isJoint = false;
    std::set<size_t> scenes;  ///< For a root.
  };

  void checkNodes() {
    const std::vector<Item> meshes = asset_.root()["meshes"].items();
    std::vector<MeshFacts> facts;
    for (const Item& mesh : meshes) {
      const auto isSkinned = [](const Item& primitive) {
        return primitive["attributes"].has("JOINTS_0") && primitive["attributes"].has("WEIGHTS_0");
      };
      const auto skinned = static_cast<size_t>(std::ranges::count_if(mesh["primitives"].items(), isSkinned));
      facts.push_back({mesh["primitives"].size(), skinned, mesh["primitives"].at(0)["targets"].size()});
    }
    for (size_t i = 0; i < nodes_.size(); ++i) {
      checkTransform(asset_, nodes_[i]);
      if (const Item mesh = nodes_[i]["mesh"]) checkMeshOfNode(nodes_[i], facts[mesh.index()]);
      for (const Item& child : nodes_[i]["children"].items()) {
        if (!child) continue;
        int& parent = places_[child.index()].parent;
        if (parent != kNone)
          asset_.report(Code::NODE_PARENT_OVERRIDE, child, "node {} is already a child of node {}", child.index(),
                        parent);
        parent = static_cast<int>(i);
      }
    }
    for (size_t i = 0; i < meshes.size(); ++i)
      if (facts[i].isUsed && !facts[i].keepsOwnWeights && meshes[i]["weights"])
        asset_.report(Code::UNUSED_MESH_WEIGHTS, meshes[i]["weights"], "every node with this mesh has its own weights");
  }

  void checkMeshOfNode(const Item& node, MeshFacts& mesh) {
    const Item weights = node["weights"];
    mesh.isUsed = true;
    mesh.keepsOwnWeights |= !weights;
    if (mesh.primitives == 0) return;
    if (weights && weights.size() != mesh.morphs)
      asset_.report(Code::NODE_WEIGHTS_INVALID, weights, "there are {} weights for {} morph targets", weights.size(),
                    mesh.morphs);
    if (node.has("skin") && mesh.skinnedPrimitives < mesh.primitives) {
      Finding& finding =
          asset_.report(Code::NODE_SKIN_WITH_NON_SKINNED_MESH, node, "{} of the mesh's primitives have no joints",
                        mesh.primitives - mesh.skinnedPrimitives);
      if (mesh.skinnedPrimitives > 0) {  // Khronos's validator lets this pass, and viewers differ on where it is drawn.
        finding.severity = Severity::Warning;
        finding.handling = Handling::Refuse;
      }
    }
    if (!node.has("skin") && mesh.skinnedPrimitives > 0)
      asset_.report(Code::NODE_SKINNED_MESH_WITHOUT_SKIN, node, "the mesh has joints, and the node has no skin");
  }

  void walkTrees() {
    std::vector<std::vector<int>> children(nodes_.size());
    std::vector<int> pending, order;
    for (int i = 0; i < static_cast<int>(nodes_.size()); ++i)
      (places_[i].parent == kNone ? pending : children[places_[i].parent]).push_back(i);
    const bool hasSkins = asset_.root().has("skins");
    while (!pending.empty()) {
      const int node = order.emplace_back(pending.back());
      pending.pop_back();
      Place& place = places_[node];
      place.root = place.parent == kNone ? node : places_[place.parent].root;
      place.entry = order.size() - 1;
      place.exit = order.size();
      const bool moves = hasSkins && !children[node].empty() && (place.isMoved || hasTransform(nodes_[node]));
      for (const int child : children[node]) places_[pending.emplace_back(child)].isMoved = moves;
    }
    for (auto node = order.rbegin(); node != order.rend(); ++node)
      if (const int parent = places_[*node].parent; parent != kNone)
        places_[parent].exit = std::max(places_[parent].exit, places_[*node].exit);
  }

  void reportLoops() {
    std::vector<int> visitedFrom(nodes_.size(), kNone);
    for (int start = 0; start < static_cast<int>(nodes_.size()); ++start) {
      if (places_[start].root != kNone) continue;
      int node = start;
      for (; visitedFrom[node] == kNone; node = places_[node].parent) visitedFrom[node] = start;
      if (visitedFrom[node] != start) continue;
      const int first = node;
      do {
        asset_.report(Code::NODE_LOOP, nodes_[node], "the node is its own ancestor");
        node = places_[node].parent;
      } while (node != first);
    }
  }

  void checkScenes() {
    const std::vector<Item> scenes = asset_.root()["scenes"].items();
    for (size_t i = 0; i < scenes.size(); ++i) {
      for (const Item& root : scenes[i]["nodes"].items()) {
        if (!root) continue;
        Place& place = places_[root.index()];
        place.scenes.insert(i);
        if (place.parent != kNone)
          asset_.report(Code::SCENE_NON_ROOT_NODE, root, "node {} is a child of node {}", root.index(), place.parent);
      }
    }
  }

  /// Returns the root of the tree that holds all joints, or kNone.
  int checkSkin(const Item& skin) {
    const Item joints = skin["joints"], matrices = skin["inverseBindMatrices"], skeleton = skin["skeleton"];
    if (const Accessor* accessor = claimAccessor(asset_, matrices, Use::BindMatrices)) {
      checkFormat(asset_, *accessor, "MAT4 float", Code::SKIN_IBM_INVALID_FORMAT, matrices);
      if (accessor->count < joints.size())
        asset_.report(Code::INVALID_IBM_ACCESSOR_COUNT, matrices, "there are {} matrices for {} joints",
                      accessor->count, joints.size());
    }
    std::set<int> roots;
    bool underSkeleton = true;
    for (const Item& joint : joints.items()) {
      if (!joint) continue;
      Place& place = places_[joint.index()];
      place.isJoint = true;
      roots.insert(place.root);
      if (skeleton && place.root != kNone)
        underSkeleton &= place.entry >= places_[skeleton.index()].entry && place.entry < places_[skeleton.index()].exit;
    }
    if (joints && roots.size() != 1)
      asset_.report(Code::SKIN_NO_COMMON_ROOT, joints, "the joints lie in {} trees", roots.size());
    if (!underSkeleton)
      asset_.report(Code::SKIN_SKELETON_INVALID, skeleton, "node {} is not above every joint", skeleton.index());
    return roots.size() == 1 ? *roots.begin() : kNone;
  }

  void checkSkinnedNode(const Item& node, const Place& place, int jointRoot) {
    if (hasTransform(node))
      asset_.report(Code::NODE_SKINNED_MESH_LOCAL_TRANSFORMS, node,
                    "the node's transform does not move its skinned mesh");
    if (place.isMoved)
      asset_.report(Code::NODE_SKINNED_MESH_PARENT_TRANSFORMS, node,
                    "its ancestors' transforms do not move a skinned mesh");
    if (place.parent != kNone)
      asset_.report(Code::NODE_SKINNED_MESH_NON_ROOT, node, "a node with a skinned mesh has a parent");
    if (jointRoot != kNone && place.root != kNone && place.root != jointRoot &&
        !std::ranges::includes(places_[jointRoot].scenes, places_[place.root].scenes))
      asset_.report(Code::NODE_SKIN_NO_SCENE, node, "the node is in a scene that lacks its skin's joints");
  }

  Asset& asset_;
  std::vector<Item> nodes_;
  std::vector<Place> places_;
};

}  // namespace

void checkHierarchy(Asset& asset) { HierarchyChecker(asset).run(); }

}  // namespace meshkiln::gltf
