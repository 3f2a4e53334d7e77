#include "pipeline/import/fbx/fbx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/fbx/convert.hpp"

namespace meshkiln::fbx {
namespace {

g3::Transform worldFromFile(const Object& settings) {
  const auto axis = [&](const std::string& name, double fallback) {
    const double index = settings.number(name, fallback);
    const float sign = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
    return vec3f{index == 0 ? sign : 0, index == 1 ? sign : 0, index == 2 ? sign : 0};
  };
  const mat4f axes = transpose(mat4f::fromColumns(axis("CoordAxis", 0), axis("UpAxis", 1), axis("FrontAxis", 2), {}));
  g3::Transform transform = determinant(axes) == 0 ? g3::Transform() : decompose(axes);
  const double centimetres = settings.number("UnitScaleFactor", 1);
  transform.scale = transform.scale * static_cast<float>((centimetres > 0 ? centimetres : 1) / 100);
  return transform;
}

/// Names what would move or draw something in the file's own program, and does not here.
void reportUnread(const Graph& graph, const std::vector<Take>& takes) {
  Findings& findings = graph.context.findings;
  for (const Object& object : graph.objects) {
    if (object.type() == "Constraint" && object.subtype != "Character" && object.number("Active", 1) != 0)
      findings.add(Code::POSE_APPROXIMATED, "/nodes", fmt::format("the constraint \"{}\" is not solved", object.name));
    if (object.subtype == "VertexCacheDeformer")
      findings.add(Code::POSE_APPROXIMATED, "/meshes", "the vertex cache is not played");
    if (object.type() == "Model" && (object.subtype.find("Nurb") != std::string_view::npos ||
                                     object.subtype == "Line" || object.subtype == "Patch"))
      findings.add(Code::FEATURE_DROPPED, "/nodes", fmt::format("\"{}\" is a curve or a NURBS surface", object.name));
  }
  for (const Take& take : takes)
    for (const Layer& layer : take.layers)
      for (const auto& [target, channel] : layer.channels)
        if (const std::vector<Key>& keys = channel[0].keys;
            target.second.starts_with("Geometric") &&
            std::ranges::adjacent_find(keys, std::not_equal_to(), &Key::value) != keys.end())
          findings.add(Code::POSE_APPROXIMATED, "/animations", "geometric transforms are not animated");
}

class Converter {
 public:
  explicit Converter(const Graph& graph)
      : graph_(graph), takes_(readTakes(graph)), rig_(buildRig(graph, takes_, document_)), materials_(graph) {
    for (const RigModel& model : rig_) nodeOf_[model.object] = model.node;
  }

  Document convert() {
    reportUnread(graph_, takes_);
    for (const RigModel& model : rig_) addModel(model);
    unblendStretchedRig();
    const float size = modelSize();
    for (const Take& take : takes_) {
      Clip clip = bakeTake(take, rig_, morphed_, shown_, document_, size, graph_.context);
      if (!clip.tracks.empty() || std::ranges::any_of(take.layers, [](const Layer& l) { return !l.channels.empty(); }))
        document_.clips.push_back(std::move(clip));
    }
    convertClassicMaterials(materials_.materials, materials_.images, document_, graph_.context);
    placeUpright(document_, graph_.context.settings, worldFromFile(graph_.settings));
    return std::move(document_);
  }

 private:
  struct Showing {
    bool atRest, isAnimated;
  };

  struct SharedMesh {
    int index = kNone;
    Binding binding;
    std::vector<BlendChannel> channels;
  };

  const SharedMesh& meshOf(const Object& model, const Object& geometry) {
    const std::vector<int> slots = materials_.slotsOf(model, *geometry.record);
    const auto [entry, isNew] = meshes_.try_emplace({&geometry, slots});
    SharedMesh& shared = entry->second;
    if (!isNew) return shared;
    const std::string pointer = fmt::format("/meshes/{}", document_.meshes.size());
    Surfaces surfaces = readSurfaces(graph_, *geometry.record, slots, materials_, pointer);
    if (surfaces.primitives.empty()) return shared;
    Mesh mesh{geometry.name.empty() ? model.name : geometry.name};
    shared = {static_cast<int>(document_.meshes.size()), addWeights(graph_, geometry, surfaces, pointer),
              addShapes(graph_, geometry, surfaces, mesh)};
    mesh.primitives = std::move(surfaces.primitives);
    document_.meshes.push_back(std::move(mesh));
    return shared;
  }

  /// A level-of-detail group shows only its first child, and Unreal's collision shapes are known by their names.
  static bool isNeverShown(const Object& model, const Object* parent) {
    if (parent != nullptr && parent->subtype == "LodGroup" && parent->childrenOf("Model")[0] != &model) return true;
    if (model.subtype != "Mesh") return false;
    return model.number("Show", 1) == 0 ||
           std::ranges::any_of(std::array{"UCX_", "UBX_", "USP_", "UCP_"},
                               [&](const char* prefix) { return model.name.starts_with(prefix); });
  }

  Showing showingOf(const RigModel& model) const {
    const Object& object = *model.object;
    if (isNeverShown(object, model.parent == kNone ? nullptr : rig_[model.parent].object)) return {false, false};
    if (object.subtype == "LimbNode") return {true, false};
    return {object.number("Visibility", 1) > 0, std::ranges::any_of(takes_, [&](const Take& take) {
              return Value(object, "Visibility", &take).isAnimated();
            })};
  }

  void show(int node, const Object& model, Showing showing) {
    document_.nodes[node].visible = showing.atRest;
    if (showing.isAnimated) shown_.push_back({node, &model});
  }

  void addModel(const RigModel& model) {
    const Object& object = *model.object;
    const Showing showing = showingOf(model);
    const std::vector<const Object*> geometries = object.childrenOf("Geometry", "Mesh");
    if (geometries.empty() && !object["Vertices"]) {
      addCameraOrLight(graph_, object, model.node, std::fabs(worldFromFile(graph_.settings).scale.y), document_);
      return show(model.node, object, showing);
    }
    const SharedMesh& mesh = meshOf(object, geometries.empty() ? object : *geometries[0]);
    if (mesh.index == kNone) return;
    // The geometric transform and the visibility are the mesh's alone, and must not reach the children.
    const g3::Transform modelFromMesh{object.vector("GeometricTranslation"),
                                      rotationOf(object.vector("GeometricRotation")),
                                      object.vector("GeometricScaling", {1, 1, 1})};
    const bool isAlwaysShown = showing.atRest && !showing.isAnimated;
    int holder = model.node;
    if (!(modelFromMesh.matrix() == mat4f::identity()) ||
        (!isAlwaysShown && !document_.nodes[holder].children.empty())) {
      holder = static_cast<int>(document_.nodes.size());
      document_.nodes[model.node].children.push_back(holder);
      document_.nodes.push_back({object.name + " geometry", modelFromMesh});
    }
    Node& node = document_.nodes[holder];
    node.mesh = mesh.index;
    show(holder, object, showing);
    if (!document_.meshes[mesh.index].morphs.empty()) morphed_.push_back({holder, mesh.channels});
    if (mesh.binding.joints.empty()) return;
    graph_.context.reserveDecoded(mesh.binding.joints.size() * sizeof(mat4f), "/skins");
    node.skin = static_cast<int>(document_.skins.size());
    Skin& skin = document_.skins.emplace_back(Skin{object.name});
    for (size_t i = 0; i < mesh.binding.joints.size(); ++i) {
      const auto joint = nodeOf_.find(mesh.binding.joints[i]);
      skin.joints.push_back(joint == nodeOf_.end() ? model.node : joint->second);
      skin.jointFromMesh.push_back(mesh.binding.jointFromModel[i] * modelFromMesh.matrix());
    }
  }

  /// A dual quaternion carries only a uniform scale. Under any other, linear skinning is much the nearer.
  void unblendStretchedRig() {
    const auto isRound = [](const RigModel& model) {
      return model.hasUniformScale && isUniform(model.object->vector("GeometricScaling", {1, 1, 1}));
    };
    if (std::ranges::all_of(rig_, isRound)) return;
    for (Mesh& mesh : document_.meshes)
      for (Primitive& primitive : mesh.primitives)
        if (!std::exchange(primitive.skinBlends, {}).empty())
          graph_.context.findings.add(Code::POSE_APPROXIMATED, "/skins",
                                      "dual quaternion skinning becomes linear, as a scale is not uniform");
  }

  /// Roughly, in the units of the nodes: that of the largest mesh, or without one the longest bone.
  float modelSize() const {
    float size = 0;
    for (const Mesh& mesh : document_.meshes)
      for (const Primitive& primitive : mesh.primitives)
        for (const vec3f position : primitive.positions)
          size = std::max(size, length(position - primitive.positions[0]));
    for (size_t i = 0; document_.meshes.empty() && i < document_.nodes.size(); ++i)
      size = std::max(size, length(document_.nodes[i].transform.translation));
    return size > 0 ? size : 1;
  }

  const Graph& graph_;
  Document document_{.format = "fbx"};
  std::vector<Take> takes_;
  Rig rig_;
  MaterialTable materials_;
  std::unordered_map<const Object*, int> nodeOf_;
  std::map<std::pair<const Object*, std::vector<int>>, SharedMesh> meshes_;
  std::vector<MorphedNode> morphed_;
  std::vector<ShownNode> shown_;
};

}  // namespace
}  // namespace meshkiln::fbx

namespace meshkiln {

Document importFbx(Bytes file, ImportContext& context) { return fbx::Converter(fbx::Graph(file, context)).convert(); }

}  // namespace meshkiln
