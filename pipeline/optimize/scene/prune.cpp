#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "pipeline/document/hierarchy.hpp"
#include "pipeline/document/keys.hpp"
#include "pipeline/document/vertices.hpp"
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

/// Drops the tracks of objects that are gone.
void renumberProperties(Document& document, PropertyOwner owner, const std::vector<int>& renumbered) {
  for (Clip& clip : document.clips) {
    for (PropertyTrack& track : clip.properties)
      if (ownerOf(track.property) == owner) track.object = renumbered[track.object];
    std::erase_if(clip.properties, [](const PropertyTrack& track) { return track.object == kNone; });
  }
}

/// Keeps the items that `references` name, and renumbers those. Returns as keepMarked().
template <class Item>
std::vector<int> keepReferenced(std::vector<Item>& items, const std::vector<int*>& references) {
  std::vector<bool> used(items.size());
  for (const int* reference : references)
    if (*reference != kNone) used[*reference] = true;
  std::vector<int> renumbered = keepMarked(items, used);
  for (int* reference : references)
    if (*reference != kNone) *reference = renumbered[*reference];
  return renumbered;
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
  // Only a row is hashed, as most images differ in any.
  std::unordered_multimap<std::string_view, int> byMiddleRow;
  std::vector<int> firstEqual;
  for (const Image& image : document.images) {
    const std::string_view row = asText(image.bytes()).substr(image.bytes().size() / 2, sizeof(Rgba8) * image.width);
    auto [match, end] = byMiddleRow.equal_range(row);
    while (match != end && (document.images[match->second].width != image.width ||
                            asText(document.images[match->second].bytes()) != asText(image.bytes())))
      ++match;
    firstEqual.push_back((match != end ? match : byMiddleRow.emplace(row, firstEqual.size()))->second);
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
  const std::optional<int> tangentSet = tangentUvSetOf(document, primitive);
  bool uvRead[2] = {};
  for (const int index : materialsOf(primitive))
    for (const TextureMap& map : document.materials[index].maps) uvRead[map.sampling.uvSet] |= map.image != kNone;
  for (int set = 0; set < 2; ++set)
    if (!uvRead[set]) primitive.uvs[set].clear();
  for (MorphTarget& target : primitive.targets)
    if (!uvRead[0]) target.uvs.clear();
  primitive.otherAttributes.clear();
  primitive.otherValues.clear();
  if (tangentSet) return;
  primitive.tangents.clear();
  for (MorphTarget& target : primitive.targets) target.tangents.clear();
}

}  // namespace

void pruneObjects(Document& document) {
  for (Node& node : document.nodes)
    if (node.mesh == kNone) node.skin = kNone;
  keepReferenced(document.meshes, nodeReferences(document, &Node::mesh));
  keepReferenced(document.skins, nodeReferences(document, &Node::skin));
  renumberProperties(document, PropertyOwner::Camera,
                     keepReferenced(document.cameras, nodeReferences(document, &Node::camera)));
  renumberProperties(document, PropertyOwner::Light,
                     keepReferenced(document.lights, nodeReferences(document, &Node::light)));
  renumberProperties(document, PropertyOwner::Material,
                     keepReferenced(document.materials, materialReferences(document)));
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
  renumberProperties(document, PropertyOwner::Node, renumbered);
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
