#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "pipeline/document/hierarchy.hpp"
#include "pipeline/optimize/geometry/passes.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

/// Keeps the items that `used` marks, and returns the new index of each item, or kNone.
template <class Item>
std::vector<int> keepMarked(std::vector<Item>& items, const std::vector<bool>& used) {
  std::vector<int> renumbered(items.size(), kNone);
  std::vector<Item> kept;
  for (size_t i = 0; i < items.size(); ++i) {
    if (!used[i]) continue;
    renumbered[i] = static_cast<int>(kept.size());
    kept.push_back(std::move(items[i]));
  }
  items = std::move(kept);
  return renumbered;
}

/// Keeps the items that `references` name, and renumbers those.
template <class Item>
void keepReferenced(std::vector<Item>& items, const std::vector<int*>& references) {
  std::vector<bool> used(items.size());
  for (const int* reference : references)
    if (*reference != kNone) used[*reference] = true;
  const std::vector<int> renumbered = keepMarked(items, used);
  for (int* reference : references)
    if (*reference != kNone) *reference = renumbered[*reference];
}

std::vector<int*> nodeReferences(Document& document, int Node::*member) {
  std::vector<int*> references;
  for (Node& node : document.nodes) references.push_back(&(node.*member));
  return references;
}

std::vector<int*> materialReferences(Document& document) {
  std::vector<int*> references;
  for (Mesh& mesh : document.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      references.push_back(&primitive.material);
      for (int& material : primitive.variantMaterials) references.push_back(&material);
    }
  }
  return references;
}

/// Each names the first of the images that equal its own.
std::vector<int*> mergedImageReferences(Document& document) {
  std::unordered_map<int, std::unordered_map<std::string_view, int>> byWidthAndPixels;
  std::vector<int> firstEqual;
  for (const Image& image : document.images) {
    const std::string_view pixels(reinterpret_cast<const char*>(image.rgba.data()), image.rgba.size());
    firstEqual.push_back(byWidthAndPixels[image.width].try_emplace(pixels, firstEqual.size()).first->second);
  }
  std::vector<int*> references;
  for (Material& material : document.materials) {
    for (TextureMap& map : material.maps) {
      if (map.image != kNone) map.image = firstEqual[map.image];
      references.push_back(&map.image);
    }
  }
  return references;
}

void dropUnreadCoordinates(const Document& document, Primitive& primitive) {
  std::vector<int> materials = primitive.variantMaterials;
  materials.push_back(primitive.material);
  std::erase(materials, kNone);
  bool uvRead[2] = {}, tangentsRead = false;
  for (const int index : materials) {
    const Material& material = document.materials[index];
    for (const TextureMap& map : material.maps) uvRead[map.sampling.uvSet] |= map.image != kNone;
    tangentsRead |=
        material.map(g3::MapRole::Normal).image != kNone || material.map(g3::MapRole::ClearcoatNormal).image != kNone;
  }
  for (int set = 0; set < 2; ++set)
    if (!uvRead[set]) primitive.uvs[set].clear();
  if (tangentsRead) return;
  primitive.tangents.clear();
  for (MorphTarget& target : primitive.targets) target.tangents.clear();
}

}  // namespace

void pruneObjects(Document& document) {
  for (Node& node : document.nodes)
    if (node.mesh == kNone) node.skin = kNone;
  keepReferenced(document.meshes, nodeReferences(document, &Node::mesh));
  keepReferenced(document.skins, nodeReferences(document, &Node::skin));
  keepReferenced(document.cameras, nodeReferences(document, &Node::camera));
  keepReferenced(document.lights, nodeReferences(document, &Node::light));
  keepReferenced(document.materials, materialReferences(document));
  keepReferenced(document.images, mergedImageReferences(document));
}

void pruneNodes(Document& document) {
  const Hierarchy hierarchy = hierarchyOf(document);
  std::vector<bool> used(document.nodes.size());
  for (const Scene& scene : document.scenes)
    for (const int node : depthFirst(document, scene.roots)) used[node] = true;
  for (const Skin& skin : document.skins)
    for (const int joint : skin.joints)
      for (int node = joint; node != kNone && !used[node]; node = hierarchy.parents[node]) used[node] = true;

  const std::vector<int> renumbered = keepMarked(document.nodes, used);
  const auto renumber = [&](std::vector<int>& nodes) {
    for (int& node : nodes) node = renumbered[node];
    std::erase(nodes, kNone);
  };
  for (Node& node : document.nodes) renumber(node.children);
  for (Scene& scene : document.scenes) renumber(scene.roots);
  for (Skin& skin : document.skins) renumber(skin.joints);
  for (Clip& clip : document.clips) {
    for (Track& track : clip.tracks) track.node = renumbered[track.node];
    std::erase_if(clip.tracks, [](const Track& track) { return track.node == kNone; });
  }
}

void pruneAttributes(Document& document) {
  for (Mesh& mesh : document.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      dropUnreadCoordinates(document, primitive);
      if (std::ranges::all_of(primitive.colors, [](colorf color) { return color == colorf{1, 1, 1, 1}; }))
        primitive.colors.clear();
      limitInfluences(primitive, influencesInUse(primitive));
    }
  }
}

}  // namespace meshkiln
