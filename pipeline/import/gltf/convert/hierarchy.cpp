#include <tiny_gltf.h>

#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

mat4f affinePart(const mat4f& matrix) {
  return mat4f::fromColumns(matrix.column(0), matrix.column(1), matrix.column(2), matrix.column(3));
}

Node convertNode(const tinygltf::Node& source, const Item& item, const Document& document) {
  Node node{.name = source.name, .children = source.children, .mesh = source.mesh, .camera = source.camera};
  node.transform.translation = toVec3(source.translation, {0, 0, 0});
  node.transform.scale = toVec3(source.scale, {1, 1, 1});
  if (const vec3f axis = toVec3(source.rotation, {}); source.rotation.size() == 4)
    node.transform.rotation = normalize(quatf{axis.x, axis.y, axis.z, static_cast<float>(source.rotation[3])});
  if (source.matrix.size() == 16) {
    mat4f matrix{};
    std::ranges::transform(source.matrix, matrix.m, [](double value) { return static_cast<float>(value); });
    matrix = affinePart(matrix);
    if (!(matrix == mat4f::identity())) node.matrix = matrix;
  }
  if (item["extensions"]) {
    node.light = item.extension("KHR_lights_punctual")["light"].index();
    node.visible = item.extension("KHR_node_visibility")["visible"].flag(true);
  }
  if (node.mesh == kNone) return node;
  const Mesh& mesh = document.meshes[node.mesh];
  if (std::ranges::any_of(mesh.primitives, &Primitive::influences)) node.skin = source.skin;
  node.morphWeights.assign(source.weights.begin(), source.weights.end());
  if (!node.morphWeights.empty()) node.morphWeights.resize(mesh.morphs.size());
  return node;
}

Skin convertSkin(Asset& asset, const tinygltf::Skin& source) {
  Skin skin{source.name, source.joints};
  if (source.inverseBindMatrices >= 0) {
    Accessor matrices = needAccessor(asset, source.inverseBindMatrices, 16);
    matrices.count = std::min(matrices.count, skin.joints.size());
    skin.jointFromMesh = readVectors<mat4f>(matrices);
  }
  skin.jointFromMesh.resize(skin.joints.size(), mat4f::identity());
  for (mat4f& matrix : skin.jointFromMesh) matrix = affinePart(matrix);
  return skin;
}

Camera convertCamera(const tinygltf::Camera& source) {
  const auto& flat = source.orthographic;
  const auto& deep = source.perspective;
  if (source.type == "orthographic")
    return {source.name,
            {.orthographic = true,
             .halfHeight = static_cast<float>(std::fabs(flat.ymag)),
             .aspect = flat.ymag == 0 ? 0 : static_cast<float>(std::fabs(flat.xmag / flat.ymag)),
             .zNear = static_cast<float>(flat.znear),
             .zFar = static_cast<float>(flat.zfar)}};
  return {source.name,
          {.fovY = static_cast<float>(deep.yfov),
           .aspect = static_cast<float>(deep.aspectRatio),
           .zNear = static_cast<float>(deep.znear),
           .zFar = static_cast<float>(deep.zfar)}};
}

Light convertLight(const tinygltf::Light& source) {
  g3::LightType type = source.type == "spot" ? g3::LightType::Spot : g3::LightType::Point;
  if (source.type == "directional") type = g3::LightType::Directional;
  return {
      source.name,
      {type, toVec3(source.color, {1, 1, 1}), static_cast<float>(source.intensity), static_cast<float>(source.range),
       static_cast<float>(source.spot.innerConeAngle), static_cast<float>(source.spot.outerConeAngle)}};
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

void convertHierarchy(Asset& asset, const tinygltf::Model& model, Document& document) {
  const Item nodes = asset.root()["nodes"];
  for (const tinygltf::Node& node : model.nodes)
    document.nodes.push_back(convertNode(node, nodes.at(static_cast<int>(document.nodes.size())), document));
  for (const tinygltf::Skin& skin : model.skins) document.skins.push_back(convertSkin(asset, skin));
  for (const tinygltf::Camera& camera : model.cameras) document.cameras.push_back(convertCamera(camera));
  for (const tinygltf::Light& light : model.lights) document.lights.push_back(convertLight(light));
  for (const tinygltf::Scene& scene : model.scenes) {
    std::vector<int>& roots = document.scenes.emplace_back(Scene{scene.name}).roots;
    std::set<int> seen;
    std::ranges::copy_if(scene.nodes, std::back_inserter(roots), [&](int root) { return seen.insert(root).second; });
  }
  if (document.scenes.empty()) document.scenes.push_back(sceneOfEverything(document));
  document.defaultScene = std::max(model.defaultScene, 0);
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
