#include <fmt/core.h>

#include <map>

#include "pipeline/import/assimp/worker/worker.hpp"
#include "pipeline/import/common/upright.hpp"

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

float metresInAmfUnit(Bytes file) {
  constexpr std::pair<std::string_view, float> kUnits[] = {
      {"inch", 0.0254f}, {"feet", 0.3048f}, {"meter", 1}, {"micron", 1e-6f}};
  std::string_view tag = asText(file).substr(std::min(asText(file).find("<amf"), file.size()));
  tag = tag.substr(0, tag.find('>'));
  for (const auto& [name, metres] : kUnits)
    for (const char quote : {'"', '\''})
      if (lowerCase(tag).find(quote + std::string(name) + quote) != std::string::npos) return metres;
  return 0.001f;
}

void placeScene(std::string_view format, Bytes file, Document& document, const ImportSettings& settings) {
  g3::Transform worldFromFile;
  Node& root = document.nodes[0];
  if (format == "amf" || format == "blend") {
    worldFromFile.rotation = uprightRotation(UpAxis::Z);
    if (format == "amf") worldFromFile.scale = vec3f{1, 1, 1} * metresInAmfUnit(file);
  } else if (root.matrix && (settings.up || settings.unitScale)) {
    worldFromFile = decompose(*std::exchange(root.matrix, std::nullopt));  // Readers put their conversion there.
  }
  placeUpright(document, settings, worldFromFile);
}

}  // namespace

void convertScene(const aiScene& scene, std::string_view format, Bytes file, Document& document,
                  ImportContext& context) {
  const std::vector<const aiNode*> sources = convertNodes(scene, document, context);
  NodesByName nodes;
  for (size_t i = 0; i < sources.size(); ++i) nodes.try_emplace(document.nodes[i].name, i);
  attachMeshes(scene, sources, nodes, document, context);
  convertClips(scene, nodes, document, context);
  placeScene(format, file, document, context.settings);
}

}  // namespace meshkiln::worker
