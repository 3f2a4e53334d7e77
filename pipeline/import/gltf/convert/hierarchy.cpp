
#include <iterator>

#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

mat4f affinePart(const mat4f& matrix) {
  return mat4f::fromColumns(matrix.column(0), matrix.column(1), matrix.column(2), matrix.column(3));
}

std::vector<int> indicesOf(const Item& list) {
  std::vector<int> indices;
  for (const Item& item : list.items()) indices.push_back(item.index());
  std::erase(indices, kNone);
  return indices;
}

Node convertNode(const Item& item, const Document& document) {
  Node node{.name = objectName(item),
            .children = indicesOf(item["children"]),
            .mesh = item["mesh"].index(),
            .camera = item["camera"].index(),
            .extras = extrasOf(item)};
  node.transform.translation = vec3Of(item["translation"]);
  node.transform.scale = vec3Of(item["scale"], {1, 1, 1});
  if (const vec3f axis = vec3Of(item["rotation"]); item["rotation"])
    node.transform.rotation = normalize(quatf{axis.x, axis.y, axis.z, floatOf(item["rotation"].at(3))});
  if (const Item numbers = item["matrix"]) {
    mat4f matrix{};
    for (int i = 0; i < 16; ++i) matrix.m[i] = floatOf(numbers.at(i));
    matrix = affinePart(matrix);
    if (!(matrix == mat4f::identity())) node.matrix = matrix;
  }
  if (item["extensions"]) {
    node.light = item.extension("KHR_lights_punctual")["light"].index();
    node.visible = item.extension("KHR_node_visibility")["visible"].flag(true);
  }
  if (node.mesh == kNone) return node;
  const Mesh& mesh = document.meshes[node.mesh];
  if (std::ranges::any_of(mesh.primitives, &Primitive::influences)) node.skin = item["skin"].index();
  for (const Item& weight : item["weights"].items()) node.morphWeights.push_back(floatOf(weight));
  if (!node.morphWeights.empty()) node.morphWeights.resize(mesh.morphs.size());
  return node;
}

Skin convertSkin(Asset& asset, const Item& item) {
  Skin skin{objectName(item), indicesOf(item["joints"])};
  if (const Item binds = item["inverseBindMatrices"]) {
    Accessor matrices = needAccessor(asset, binds.index(), 16);
    matrices.count = std::min(matrices.count, skin.joints.size());
    skin.jointFromMesh = readVectors<mat4f>(matrices);
  }
  skin.jointFromMesh.resize(skin.joints.size(), mat4f::identity());
  for (mat4f& matrix : skin.jointFromMesh) matrix = affinePart(matrix);
  return skin;
}

g3::Lens convertLens(const Item& camera) {
  const Item flat = camera["orthographic"], deep = camera["perspective"];
  if (camera["type"].text() != "orthographic")
    return {.fovY = floatOf(deep["yfov"]),
            .aspect = floatOf(deep["aspectRatio"]),
            .zNear = floatOf(deep["znear"]),
            .zFar = floatOf(deep["zfar"])};
  const float halfHeight = std::fabs(floatOf(flat["ymag"]));
  return {.orthographic = true,
          .halfHeight = halfHeight,
          .aspect = halfHeight == 0 ? 0 : std::fabs(floatOf(flat["xmag"])) / halfHeight,
          .zNear = floatOf(flat["znear"]),
          .zFar = floatOf(flat["zfar"])};
}

g3::Light convertLight(const Item& item) {
  g3::LightType type = item["type"].text() == "spot" ? g3::LightType::Spot : g3::LightType::Point;
  if (item["type"].text() == "directional") type = g3::LightType::Directional;
  return {type,
          vec3Of(item["color"], {1, 1, 1}),
          floatOf(item["intensity"], 1),
          floatOf(item["range"]),
          floatOf(item["spot"]["innerConeAngle"]),
          floatOf(item["spot"]["outerConeAngle"], g3::kPi / 4)};
}

/// Siblings at survey coordinates get a parent that holds what they share, since floats would round them apart.
std::vector<int> withSharedOffset(const std::vector<int>& siblings, const Item& nodes, Document& document) {
  constexpr float kLeastFar = 8192, kWidestShare = 0.05f;
  if (siblings.size() < 2) return siblings;
  const vec3f offset = document.nodes[siblings[0]].parentFromNode().column(3);
  const auto isNear = [&](int node) {
    return length(document.nodes[node].parentFromNode().column(3) - offset) < kWidestShare * length(offset);
  };
  if (!(length(offset) > kLeastFar) || !std::ranges::all_of(siblings, isNear)) return siblings;
  for (const int index : siblings) {
    Node& node = document.nodes[index];
    const auto rest = [&](int axis, float shared) {
      return static_cast<float>(
          (node.matrix ? nodes.at(index)["matrix"].at(12 + axis) : nodes.at(index)["translation"].at(axis)).number() -
          shared);
    };
    const vec3f own = {rest(0, offset.x), rest(1, offset.y), rest(2, offset.z)};
    if (node.matrix)
      node.matrix = mat4f::fromColumns(node.matrix->column(0), node.matrix->column(1), node.matrix->column(2), own);
    else
      node.transform.translation = own;
  }
  document.nodes.push_back({.transform = {offset}, .children = siblings});
  return {static_cast<int>(document.nodes.size() - 1)};
}

/// A file without scenes is a library; it is shown as all of its root nodes, or else all of its meshes.
Scene sceneOfEverything(Document& document) {
  if (document.nodes.empty())
    for (const Mesh& mesh : document.meshes)
      document.nodes.push_back({.name = mesh.name, .mesh = static_cast<int>(document.nodes.size())});
  std::vector<bool> hasParent(document.nodes.size());
  for (const Node& node : document.nodes)
    for (const int child : node.children) hasParent[child] = true;
  Scene scene;
  for (size_t i = 0; i < hasParent.size(); ++i)
    if (!hasParent[i]) scene.roots.push_back(static_cast<int>(i));
  return scene;
}

std::vector<g3::Transform> readInstances(Asset& asset, const Item& attributes, size_t nodeCount) {
  size_t count = 0;
  for (const std::string& name : attributes.keys()) {
    const size_t length = needAccessor(asset, attributes[name].index(), 1).count;
    if (count != 0 && length != count)
      asset.context.refuse(Code::MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT, attributes[name].pointer(),
                           fmt::format("this attribute has {} instances, and another has {}", length, count));
    count = length;
  }
  asset.context.checkLimit(&InputLimits::nodes, nodeCount + count, attributes.pointer());
  const auto read = [&]<class Value>(const char* name, Value fallback) {
    if (!attributes[name]) return std::vector<Value>(count, fallback);
    return readVectors<Value>(needAccessor(asset, attributes[name].index(), sizeof(Value) / sizeof(float)));
  };
  const auto translations = read("TRANSLATION", vec3f{0, 0, 0}), scales = read("SCALE", vec3f{1, 1, 1});
  const auto rotations = read("ROTATION", quatf::identity());
  std::vector<g3::Transform> instances;
  for (size_t i = 0; i < count; ++i) instances.push_back({translations[i], normalize(rotations[i]), scales[i]});
  return instances;
}

/// Moves the morph tracks of `node` to each of the nodes from `first` to the last.
void shareMorphTracks(Asset& asset, int node, size_t first, Document& document) {
  for (Clip& clip : document.clips) {
    const auto drivesNode = [&](const Track& track) {
      return track.node == node && track.target == TrackTarget::MorphWeights;
    };
    const auto found = std::ranges::find_if(clip.tracks, drivesNode);
    if (found == clip.tracks.end()) continue;
    Track track = *found;
    std::erase_if(clip.tracks, drivesNode);
    const size_t trackBytes = sizeof track + (track.times.size() + track.values.size()) * sizeof(float);
    asset.context.reserveDecoded(trackBytes * (document.nodes.size() - first), "/animations");
    for (size_t instance = first; instance < document.nodes.size(); ++instance) {
      track.node = static_cast<int>(instance);
      clip.tracks.push_back(track);
    }
  }
}

}  // namespace

void convertHierarchy(Asset& asset, Document& document) {
  const Item root = asset.root(), nodes = root["nodes"];
  for (const Item& node : nodes.items()) document.nodes.push_back(convertNode(node, document));
  for (const Item& skin : root["skins"].items()) document.skins.push_back(convertSkin(asset, skin));
  for (const Item& camera : root["cameras"].items())
    document.cameras.push_back({objectName(camera), convertLens(camera)});
  for (const Item& light : root.extension("KHR_lights_punctual")["lights"].items())
    document.lights.push_back({objectName(light), convertLight(light)});
  for (const Item& scene : root["scenes"].items()) {
    std::vector<int>& roots = document.scenes.emplace_back(Scene{objectName(scene), {}, extrasOf(scene)}).roots;
    std::set<int> seen;
    std::ranges::copy_if(indicesOf(scene["nodes"]), std::back_inserter(roots),
                         [&](int node) { return seen.insert(node).second; });
  }
  if (document.scenes.empty()) document.scenes.push_back(sceneOfEverything(document));
  document.defaultScene = std::max(root["scene"].index(), 0);

  if (root["animations"] || document.scenes.size() > 1) return;
  document.scenes[0].roots = withSharedOffset(document.scenes[0].roots, nodes, document);
  for (size_t i = 0; i < nodes.size(); ++i) {
    std::vector<int> children = withSharedOffset(std::vector(document.nodes[i].children), nodes, document);
    document.nodes[i].children = std::move(children);
  }
}

void expandInstances(Asset& asset, Document& document) {
  const std::vector<Item> items = asset.root()["nodes"].items();
  for (size_t i = 0; i < items.size(); ++i) {
    const Item attributes = items[i].extension("EXT_mesh_gpu_instancing")["attributes"];
    if (attributes.size() == 0 || document.nodes[i].mesh == kNone) continue;
    const size_t first = document.nodes.size();
    Node& holder = document.nodes[i];
    Node instance{.mesh = std::exchange(holder.mesh, kNone),
                  .skin = std::exchange(holder.skin, kNone),
                  .morphWeights = std::exchange(holder.morphWeights, {})};
    const std::vector<g3::Transform> transforms = readInstances(asset, attributes, first);
    asset.context.reserveDecoded(transforms.size() * instance.morphWeights.size() * sizeof(float),
                                 attributes.pointer());
    for (const g3::Transform& transform : transforms) {
      instance.transform = transform;
      document.nodes[i].children.push_back(static_cast<int>(document.nodes.size()));
      document.nodes.push_back(instance);
    }
    shareMorphTracks(asset, static_cast<int>(i), first, document);
  }
}

}  // namespace meshkiln::gltf
