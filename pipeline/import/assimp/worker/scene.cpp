#include <fmt/core.h>

#include <map>

#include "pipeline/document/hierarchy.hpp"
#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/assimp/worker/worker.hpp"

namespace meshkiln::worker {
namespace {

std::vector<const aiNode*> convertNodes(const aiScene& scene, Document& document, ImportContext& context) {
  std::vector<const aiNode*> sources = {scene.mRootNode};
  for (size_t i = 0; i < sources.size(); ++i) {
    Node& node = document.nodes.emplace_back(Node{textOf(sources[i]->mName)});
    if (const mat4f matrix = matrixOf(sources[i]->mTransformation); !(matrix == mat4f::identity()))
      node.matrix = matrix;
    for (const aiNode* child : std::span(sources[i]->mChildren, sources[i]->mNumChildren)) {
      if (child == nullptr) continue;
      node.children.push_back(static_cast<int>(sources.size()));
      sources.push_back(child);
    }
    context.checkLimit(&InputLimits::nodes, sources.size(), "/nodes");
  }
  document.scenes.push_back({"", {0}});
  return sources;
}

void attachMeshes(const aiScene& scene, std::span<const aiNode* const> sources, const NodesByName& nodes,
                  Document& document, ImportContext& context) {
  std::map<std::vector<unsigned>, std::pair<int, Skin>> converted;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i]->mNumMeshes == 0) continue;
    const auto [entry, isNew] =
        converted.try_emplace({sources[i]->mMeshes, sources[i]->mMeshes + sources[i]->mNumMeshes});
    if (isNew) {
      NodeMesh made =
          convertMeshes(scene, entry->first, nodes, fmt::format("/meshes/{}", document.meshes.size()), context);
      entry->second = {made.mesh.primitives.empty() ? kNone : document.meshes.size(), std::move(made.skin)};
      if (!made.mesh.primitives.empty()) document.meshes.push_back(std::move(made.mesh));
    }
    const auto& [mesh, skin] = entry->second;
    document.nodes[i].mesh = mesh;
    if (skin.joints.empty()) continue;
    document.nodes[i].skin = static_cast<int>(document.skins.size());
    std::ranges::replace(document.skins.emplace_back(skin).joints, kNone, static_cast<int>(i));
  }
}

/// Direct3D judges a face by its winding on the screen, so under a frame that mirrors, files hold faces reversed.
void unmirrorFaces(Document& document) {
  const std::vector<mat4f> world = restWorldMatrices(document, hierarchyOf(document));
  for (size_t i = 0; i < world.size(); ++i) {
    const Node& node = document.nodes[i];
    if (node.mesh == kNone || determinant(world[i]) >= 0) continue;
    for (Primitive& primitive : document.meshes[node.mesh].primitives)
      for (size_t at = 0; primitive.topology == Topology::Triangles && at < primitive.indices.size(); at += 3)
        std::swap(primitive.indices[at + 1], primitive.indices[at + 2]);
  }
}

void placeScene(std::string_view format, Document& document, ImportSettings settings) {
  g3::Transform worldFromFile;
  Node& root = document.nodes[0];
  if (format == "x") {
    // assimp has mirrored Z, to make the file right-handed.
    if (settings.up == UpAxis::Z) worldFromFile.rotation = conjugate(uprightRotation(*std::exchange(settings.up, {})));
  } else if (format == "3mf" || format == "amf" || format == "blend") {
    worldFromFile.rotation = uprightRotation(UpAxis::Z);
    if (format != "blend") worldFromFile.scale = {0.001f, 0.001f, 0.001f};
  } else if (root.matrix && (settings.up || settings.unitScale)) {
    worldFromFile = decompose(*std::exchange(root.matrix, std::nullopt));  // Readers put their conversion there.
  }
  placeUpright(document, settings, worldFromFile);
}

}  // namespace

void convertScene(const aiScene& scene, std::string_view format, Document& document, ImportContext& context) {
  const std::vector<const aiNode*> sources = convertNodes(scene, document, context);
  NodesByName nodes;
  for (size_t i = 0; i < sources.size(); ++i) nodes.try_emplace(document.nodes[i].name, i);
  attachMeshes(scene, sources, nodes, document, context);
  if (format == "x") unmirrorFaces(document);
  convertClips(scene, format, nodes, document, context);
  placeScene(format, document, context.settings);
}

}  // namespace meshkiln::worker
