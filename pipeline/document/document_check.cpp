#include "pipeline/document/document_check.hpp"

#include "pipeline/document/keys.hpp"
#include "pipeline/document/material_table.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <span>

namespace meshkiln {
namespace {

void require(bool holds, const char* message) {
  if (!holds) throw BrokenInvariant{"", message};
}

/// Checks each item, and puts the item's place before that of a fault inside it.
template <class Item, class Check>
void checkEach(const char* name, const std::vector<Item>& items, const Check& check) {
  for (size_t i = 0; i < items.size(); ++i) {
    try {
      check(items[i]);
    } catch (BrokenInvariant& broken) {
      broken.pointer = std::string("/") + name + '/' + std::to_string(i) + broken.pointer;
      throw;
    }
  }
}

template <class Item>
bool names(int index, const std::vector<Item>& items) {
  return index >= 0 && static_cast<size_t>(index) < items.size();
}

template <class Item>
bool noneOrNames(int index, const std::vector<Item>& items) {
  return index == kNone || names(index, items);
}

/// `Item` consists of floats.
template <class Item>
bool allFinite(const Item* items, size_t count) {
  constexpr uint32_t kExponent = 0x7f800000;
  uint32_t bad = 0;
  for (size_t i = 0; i < count * sizeof(Item); i += sizeof(float)) {
    uint32_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(items) + i, sizeof bits);
    bad |= static_cast<uint32_t>((bits & kExponent) == kExponent);
  }
  return bad == 0;
}

template <class Item>
void checkAttribute(const std::vector<Item>& values, size_t count) {
  require(values.empty() || values.size() == count, "an attribute's length differs from the number of vertices");
  require(allFinite(values.data(), values.size()), "a vertex holds a number that is not finite");
}

void checkMorphTarget(const MorphTarget& target, size_t vertexCount) {
  require(std::ranges::adjacent_find(target.vertices, std::greater_equal()) == target.vertices.end() &&
              (target.vertices.empty() || target.vertices.back() < vertexCount),
          "a morph target's vertices are out of order or out of range");
  forEachOffsetArray([&](const auto& offsets) { checkAttribute(offsets, target.vertices.size()); }, target);
}

void checkWeights(const Primitive& primitive) {
  const auto influences = static_cast<size_t>(primitive.influences);
  require(primitive.influences >= 0 && primitive.joints.size() == primitive.positions.size() * influences &&
              primitive.weights.size() == primitive.joints.size(),
          "joints and weights do not match the vertices");
  for (size_t first = 0; first < primitive.weights.size(); first += influences) {
    float sum = 0;
    for (size_t i = 0; i < influences; ++i) sum += primitive.weights[first + i];
    require(std::fabs(sum - 1) < 0.01f, "a vertex's weights do not sum to 1");
  }
}

void checkPrimitive(const Document& document, const Mesh& mesh, const Primitive& primitive) {
  const size_t count = primitive.positions.size();
  require(primitive.indices.size() % static_cast<size_t>(primitive.topology) == 0, "the last element lacks an index");
  require(primitive.indices.empty() || std::ranges::max(primitive.indices) < count, "an index names no vertex");
  checkAttribute(primitive.positions, count);
  checkAttribute(primitive.normals, count);
  checkAttribute(primitive.tangents, count);
  checkAttribute(primitive.colors, count);
  for (const auto& uvs : primitive.uvs) checkAttribute(uvs, count);
  checkWeights(primitive);
  checkAttribute(primitive.skinBlends, count);
  checkAttribute(primitive.edgeScales, count);
  size_t others = 0;
  for (const OtherAttribute& other : primitive.otherAttributes) others += static_cast<size_t>(other.components);
  require(primitive.otherValues.size() == others * count, "an attribute's length differs from the number of vertices");
  require(primitive.targets.size() == mesh.morphs.size(), "the morph targets differ in number from the mesh's morphs");
  checkEach("targets", primitive.targets, [&](const MorphTarget& target) { checkMorphTarget(target, count); });
  require(noneOrNames(primitive.material, document.materials), "the material does not exist");
  require(primitive.variantMaterials.empty() || primitive.variantMaterials.size() == document.variants.size(),
          "the variant materials differ in number from the variants");
  for (const int material : primitive.variantMaterials)
    require(noneOrNames(material, document.materials), "a variant's material does not exist");
}

/// The joints that a skin must have to pose the mesh; 0 if a primitive has no weights.
size_t jointsNeeded(const Mesh& mesh) {
  size_t needed = 1;
  for (const Primitive& primitive : mesh.primitives) {
    if (primitive.influences == 0) return 0;
    if (!primitive.joints.empty()) needed = std::max(needed, size_t{std::ranges::max(primitive.joints)} + 1);
  }
  return needed;
}

void checkNode(const Document& document, const Node& node, std::span<const size_t> jointsOfMesh) {
  require(noneOrNames(node.mesh, document.meshes) && noneOrNames(node.skin, document.skins) &&
              noneOrNames(node.camera, document.cameras) && noneOrNames(node.light, document.lights),
          "the node names a mesh, skin, camera or light that does not exist");
  const mat4f matrix = node.parentFromNode();
  require(allFinite(&matrix, 1), "the transform is not finite");
  checkAttribute(node.morphWeights, node.mesh == kNone ? 0 : document.meshes[node.mesh].morphs.size());
  if (node.skin == kNone || node.mesh == kNone) return;
  require(jointsOfMesh[node.mesh] > 0, "the node has a skin, but a primitive of its mesh has no weights");
  require(jointsOfMesh[node.mesh] <= document.skins[node.skin].joints.size(), "a vertex names a joint the skin lacks");
}

void checkHierarchy(const Document& document) {
  std::vector<bool> hasParent(document.nodes.size());
  checkEach("nodes", document.nodes, [&](const Node& node) {
    for (const int child : node.children) {
      require(names(child, document.nodes), "a child does not exist");
      require(!hasParent[child], "a child has another parent too");
      hasParent[child] = true;
    }
  });
  std::vector<int> reached;
  for (size_t i = 0; i < hasParent.size(); ++i)
    if (!hasParent[i]) reached.push_back(static_cast<int>(i));
  for (size_t i = 0; i < reached.size(); ++i)
    for (const int child : document.nodes[reached[i]].children) reached.push_back(child);
  if (reached.size() != document.nodes.size()) throw BrokenInvariant{"/nodes", "a node is its own ancestor"};

  require(names(document.defaultScene, document.scenes), "the default scene does not exist");
  checkEach("scenes", document.scenes, [&](const Scene& scene) {
    std::vector<int> roots = scene.roots;
    std::ranges::sort(roots);
    require(std::ranges::adjacent_find(roots) == roots.end(), "a root is listed twice");
    for (const int root : roots) require(names(root, document.nodes) && !hasParent[root], "a root is not a root node");
  });
}

template <class AnyTrack>
void checkKeys(const AnyTrack& track, size_t width) {
  if (track.interpolation == Interpolation::Cubic) width *= 3;
  require(!track.values.empty() && track.values.size() == track.times.size() * width, "values do not match the keys");
  require(allFinite(track.times.data(), track.times.size()) && allFinite(track.values.data(), track.values.size()),
          "a key is not finite");
  require(std::ranges::is_sorted(track.times), "the keys are out of order");
}

void checkPropertyTrack(const Document& document, const PropertyTrack& track) {
  require(static_cast<size_t>(track.object) < countOf(document, ownerOf(track.property)),
          "the track's object does not exist");
  checkKeys(track, componentsOf(track.property, track.part));
}

void checkTrack(const Document& document, const Track& track) {
  require(names(track.node, document.nodes), "the track's node does not exist");
  const Node& node = document.nodes[track.node];
  size_t width = track.target == TrackTarget::Rotation ? 4 : 3;
  if (track.target == TrackTarget::MorphWeights)
    width = node.mesh == kNone ? 0 : document.meshes[node.mesh].morphs.size();
  else if (track.target == TrackTarget::FieldOfView)
    width = node.camera == kNone ? 0 : 1;
  else
    require(!node.matrix, "the track moves a node that has a matrix");
  checkKeys(track, width);
}

void checkMaterial(const Document& document, const Material& material) {
  for (const ParameterRow& row : kParameterRows)
    require(allFinite(valueOf(material.surface, row.parameter).data(), 4), "a factor is not finite");
  for (const TextureMap& map : material.maps) {
    require(noneOrNames(map.image, document.images), "a texture's image does not exist");
    require(map.sampling.uvSet < 2 && allFinite(map.sampling.uvTransform, 6), "a texture's coordinates are invalid");
  }
}

void checkAll(const Document& document) {
  checkEach("images", document.images, [](const Image& image) {
    require(image.width >= 0 && image.height >= 0 &&
                (image.empty() || image.pixels.size() == size_t{1} * image.width * image.height),
            "the pixels do not match the image's size");
  });
  checkEach("materials", document.materials, [&](const Material& material) { checkMaterial(document, material); });
  std::vector<size_t> jointsOfMesh;
  checkEach("meshes", document.meshes, [&](const Mesh& mesh) {
    checkEach("primitives", mesh.primitives, [&](const Primitive& item) { checkPrimitive(document, mesh, item); });
    for (const Morph& morph : mesh.morphs) require(allFinite(&morph.restWeight, 1), "a morph's weight is not finite");
    jointsOfMesh.push_back(jointsNeeded(mesh));
  });
  checkEach("skins", document.skins, [&](const Skin& skin) {
    require(skin.jointFromMesh.size() == skin.joints.size(), "the bind matrices differ in number from the joints");
    require(allFinite(skin.jointFromMesh.data(), skin.jointFromMesh.size()), "a bind matrix is not finite");
    for (const int joint : skin.joints) require(names(joint, document.nodes), "a joint names no node");
  });
  checkEach("nodes", document.nodes, [&](const Node& node) { checkNode(document, node, jointsOfMesh); });
  checkHierarchy(document);
  checkEach("animations", document.clips, [&](const Clip& clip) {
    require(clip.duration >= 0 && allFinite(&clip.duration, 1), "the duration is negative or not finite");
    checkEach("channels", clip.tracks, [&](const Track& track) { checkTrack(document, track); });
    checkEach("properties", clip.properties, [&](const PropertyTrack& track) { checkPropertyTrack(document, track); });
  });
}

}  // namespace

std::optional<BrokenInvariant> checkDocument(const Document& document) {
  try {
    checkAll(document);
  } catch (const BrokenInvariant& broken) {
    return broken;
  }
  return std::nullopt;
}

}  // namespace meshkiln
