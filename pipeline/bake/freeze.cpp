#include <cmath>
#include <map>
#include <utility>

#include "pipeline/bake/freeze.hpp"

#include "pipeline/bake/bake.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/document/hierarchy.hpp"
#include "pipeline/document/image_use.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {
namespace {

BakedModel bakeWithoutPixels(Document& document) {
  std::vector<Image> images =
      std::exchange(document.images, std::vector<Image>(document.images.size(), imageOfOneColor({})));
  BakedModel baked = bake(document);
  document.images = std::move(images);
  return baked;
}

void takeVertices(Primitive& primitive, const g3::PosedPrimitive& posed) {
  for (uint32_t i = 0; i < primitive.positions.size(); ++i) {
    const g3::PosedVertex vertex = posed.vertex(i);
    primitive.positions[i] = vertex.position;
    if (!primitive.normals.empty()) primitive.normals[i] = vertex.normal;
    if (!primitive.tangents.empty()) primitive.tangents[i] = vertex.tangent;
  }
  for (size_t morph = 0; !primitive.uvs[0].empty() && morph < primitive.targets.size(); ++morph) {
    const MorphTarget& target = primitive.targets[morph];
    for (size_t i = 0; i < target.uvs.size(); ++i)
      primitive.uvs[0][target.vertices[i]] =
          primitive.uvs[0][target.vertices[i]] + target.uvs[i] * posed.weights[morph];
  }
}

/// The node's mesh in the node's own space, with its skin and morphs applied.
Mesh rigidMesh(const Document& document, const g3::Model& model, HostPose& pose, uint32_t index) {
  const g3::NodeRecord& node = model.nodes[index];
  std::vector<mat4f> joints(node.skin == kNone ? 0 : model.skins[node.skin].joints.count);
  if (node.skin != kNone) g3::jointMatrices(model, model.skins[node.skin], pose.view(), joints.data());
  if (std::isnormal(determinant(pose.world[index])))
    for (mat4f& joint : joints) joint = affineInverse(pose.world[index]) * joint;

  Mesh mesh = document.meshes[node.mesh];
  const mat4f identity = mat4f::identity();
  const g3::PrimitiveRecord* record = model.primitives[model.meshes[node.mesh].primitives].begin();
  for (Primitive& primitive : mesh.primitives) {
    takeVertices(primitive,
                 {&model, record, g3::geometryOf(model, *record), index, pose.weights.data() + node.firstWeight,
                  joints.empty() ? nullptr : joints.data(), &identity});
    ++record;
  }
  return mesh;
}

void dropDeformation(Document& document) {
  for (Mesh& mesh : document.meshes) {
    mesh.morphs.clear();
    for (Primitive& primitive : mesh.primitives) {
      primitive.influences = 0;
      primitive.joints.clear();
      primitive.weights.clear();
      primitive.skinBlends.clear();
      primitive.targets.clear();
    }
  }
  for (Node& node : document.nodes) {
    node.skin = kNone;
    node.morphWeights.clear();
  }
  document.skins.clear();
  document.clips.clear();
}

}  // namespace

void adoptPose(Document& document, int clip, float seconds) {
  const BakedModel baked = bakeWithoutPixels(document);
  const HostPose pose(baked.model(), clip, seconds);
  for (size_t i = 0; i < document.nodes.size(); ++i) {
    Node& node = document.nodes[i];
    node.transform = pose.local[i];
    node.visible = pose.hidden[i] != 1;
    if (node.light != kNone) document.lights[node.light].light = g3::lightAt(baked.model(), node.light, clip, seconds);
    if (node.camera != kNone) document.cameras[node.camera].lens = g3::lensAt(baked.model(), i, clip, seconds);
    const auto weights = pose.weights.begin() + baked.model().nodes[i].firstWeight;
    if (node.mesh != kNone) node.morphWeights.assign(weights, weights + std::ssize(document.meshes[node.mesh].morphs));
  }
  const g3::Model& model = baked.model();
  for (int i = 0; i < std::ssize(document.materials); ++i) {
    document.materials[i].surface = g3::appearanceOf(model, i, clip, seconds);
    for (const g3::MapRecord& map : model.maps[model.materials[i].maps])
      document.materials[i].map(map.role).sampling = g3::samplingAt(model, i, map, clip, seconds);
  }
}

void makeRigid(Document& document) {
  const BakedModel baked = bakeWithoutPixels(document);
  HostPose pose(baked.model());
  std::vector<int> users(document.meshes.size());
  for (const Node& node : document.nodes)
    if (node.mesh != kNone) ++users[node.mesh];
  for (uint32_t index = 0; index < document.nodes.size(); ++index) {
    Node& node = document.nodes[index];
    if (node.mesh == kNone || (node.skin == kNone && document.meshes[node.mesh].morphs.empty())) continue;
    Mesh mesh = rigidMesh(document, baked.model(), pose, index);
    if (--users[node.mesh] > 0) {  // The last user takes the mesh's own place.
      node.mesh = static_cast<int>(document.meshes.size());
      document.meshes.emplace_back();
    }
    document.meshes[node.mesh] = std::move(mesh);
  }
  dropDeformation(document);
}

void removeMirroring(Document& document) {
  const Hierarchy hierarchy = hierarchyOf(document);
  const std::vector<mat4f> world = restWorldMatrices(document, hierarchy);
  const auto isMirrored = [&](int node) { return node != kNone && determinant(world[node]) < 0; };
  constexpr mat4f kMirror = mat4f::scaling(-1, 1, 1);
  std::map<int, int> mirroredMeshes;
  for (const int index : hierarchy.order) {
    Node& node = document.nodes[index];
    if (isMirrored(hierarchy.parents[index])) node.matrix = kMirror * node.parentFromNode();
    if (!isMirrored(index)) continue;
    node.matrix = node.parentFromNode() * kMirror;
    if (node.mesh == kNone) continue;
    const auto [copy, isNew] = mirroredMeshes.try_emplace(node.mesh, document.meshes.size());
    if (isNew) {
      document.meshes.push_back(Mesh(document.meshes[node.mesh]));
      for (Primitive& primitive : document.meshes.back().primitives) transformPrimitive(primitive, kMirror);
    }
    node.mesh = copy->second;
  }
}

}  // namespace meshkiln
