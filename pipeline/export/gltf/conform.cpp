#include <algorithm>
#include <tuple>

#include "pipeline/document/hierarchy.hpp"
#include "pipeline/document/keys.hpp"
#include "pipeline/document/vertices.hpp"
#include "pipeline/export/gltf/output.hpp"

namespace meshkiln::gltf_out {
namespace {

int addChild(Document& document, int parent, Node child) {
  document.nodes.push_back(std::move(child));
  document.nodes[parent].children.push_back(static_cast<int>(document.nodes.size() - 1));
  return document.nodes[parent].children.back();
}

void dropEmptyMeshes(Document& document) {
  std::vector<int> places;
  int kept = 0;
  for (Mesh& mesh : document.meshes) {
    std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    places.push_back(mesh.primitives.empty() ? kNone : kept++);
  }
  std::erase_if(document.meshes, [](const Mesh& mesh) { return mesh.primitives.empty(); });
  for (Node& node : document.nodes) {
    if (node.mesh != kNone) node.mesh = places[node.mesh];
    if (node.mesh == kNone) std::tie(node.skin, node.morphWeights) = std::pair(kNone, std::vector<float>());
  }
  for (Clip& clip : document.clips)
    std::erase_if(clip.tracks, [&](const Track& track) {
      return track.target == TrackTarget::MorphWeights && document.nodes[track.node].mesh == kNone;
    });
}

/// A joint may move a vertex only once.
void joinRepeatedJoints(Primitive& primitive) {
  const auto width = static_cast<size_t>(primitive.influences);
  for (size_t i = 0; i < primitive.joints.size(); ++i) {
    for (size_t earlier = i - i % width; earlier < i; ++earlier)
      if (primitive.joints[earlier] == primitive.joints[i] && primitive.weights[earlier] > 0)
        primitive.weights[earlier] += std::exchange(primitive.weights[i], 0.0f);
    if (primitive.weights[i] == 0) primitive.joints[i] = 0;
  }
}

void conformPrimitive(const Document& document, Primitive& primitive, Output& output) {
  for (const int material : materialsOf(primitive))
    for (const TextureMap& map : document.materials[material].maps)
      if (map.image != kNone && &map != &document.materials[material].map(g3::MapRole::Toon) &&
          &map != &document.materials[material].map(g3::MapRole::Sphere))
        primitive.uvs[map.sampling.uvSet].resize(primitive.positions.size());
  if (!primitive.uvs[1].empty()) primitive.uvs[0].resize(primitive.positions.size());
  for (colorf& color : primitive.colors)
    for (float* channel : {&color.r, &color.g, &color.b, &color.a}) *channel = std::clamp(*channel, 0.0f, 1.0f);
  joinRepeatedJoints(primitive);
  if (!primitive.skinBlends.empty()) output.approximated.insert("spherical and dual quaternion skinning become linear");
  if (!primitive.lods.empty()) output.approximated.insert("levels of detail are left out");
}

/// A skin names a node once, and its joints have one root.
void conformSkins(Document& document) {
  for (Skin& skin : document.skins) {
    std::set<int> seen;
    for (int& joint : skin.joints)
      if (!seen.insert(joint).second) joint = addChild(document, joint, {});
  }
  const std::vector<int> parents = hierarchyOf(document).parents;
  const auto rootOf = [&](int node) {
    while (parents[node] != kNone) node = parents[node];
    return node;
  };
  std::set<int> roots;
  for (const Skin& skin : document.skins)
    if (std::ranges::any_of(skin.joints, [&](int joint) { return rootOf(joint) != rootOf(skin.joints[0]); }))
      for (const int joint : skin.joints) roots.insert(rootOf(joint));
  if (roots.empty()) return;
  for (Scene& scene : document.scenes)
    if (std::erase_if(scene.roots, [&](int root) { return roots.contains(root); }) > 0)
      scene.roots.push_back(static_cast<int>(document.nodes.size()));
  document.nodes.push_back({.name = "Skeleton", .children = {roots.begin(), roots.end()}});
}

/// The turn after which a matrix's columns are at right angles, by one-sided Jacobi rotations.
quatf shearFreeTurn(const mat4f& matrix) {
  quatf turn = quatf::identity();
  for (int step = 0; step < 24; ++step) {
    const mat4f turned = matrix * mat4f::rotation(turn);
    const vec3f a = turned.column((step + 1) % 3), b = turned.column((step + 2) % 3);
    const double half = dot(a, b) == 0 ? 0 : std::atan(2.0 * dot(a, b) / (dot(a, a) - dot(b, b))) / 4;
    const vec3f axis = mat4f::identity().column(step % 3) * static_cast<float>(std::sin(half));
    turn = normalize(turn * quatf{axis.x, axis.y, axis.z, static_cast<float>(std::cos(half))});
  }
  return turn;
}

/// glTF has no shear, but any matrix is a stretch between two turns, which two nodes hold.
void splitShears(Document& document) {
  const std::vector<int> parents = hierarchyOf(document).parents;
  for (int index = 0; index < std::ssize(parents); ++index) {
    if (!document.nodes[index].matrix) continue;
    const mat4f matrix = *document.nodes[index].matrix;
    makeMovable(document.nodes[index]);
    const mat4f plain = document.nodes[index].transform.matrix();
    if (std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
          return length(plain.column(axis) - matrix.column(axis)) <= 1e-4f * length(matrix.column(axis));
        }))
      continue;
    const quatf turn = shearFreeTurn(matrix);
    const auto outer = static_cast<int>(document.nodes.size());
    document.nodes[index].transform = {.rotation = conjugate(turn)};
    if (parents[index] != kNone) std::ranges::replace(document.nodes[parents[index]].children, index, outer);
    for (Scene& scene : document.scenes) std::ranges::replace(scene.roots, index, outer);
    document.nodes.push_back({.transform = decompose(matrix * mat4f::rotation(turn)), .children = {index}});
  }
}

}  // namespace

int moveMeshToChild(Document& document, int node) {
  Node& holder = document.nodes[node];
  const int child = addChild(document, node,
                             {.mesh = std::exchange(holder.mesh, kNone),
                              .skin = std::exchange(holder.skin, kNone),
                              .morphWeights = std::exchange(holder.morphWeights, {})});
  for (Clip& clip : document.clips)
    for (Track& track : clip.tracks)
      if (track.node == node && track.target == TrackTarget::MorphWeights) track.node = child;
  return child;
}

void conform(Document& document, Output& output) {
  dropEmptyMeshes(document);
  for (Mesh& mesh : document.meshes)
    for (Primitive& primitive : mesh.primitives) conformPrimitive(document, primitive, output);
  splitShears(document);
  conformSkins(document);
}

}  // namespace meshkiln::gltf_out
