#include "pipeline/import/threemf/threemf.hpp"

#include <fmt/core.h>

#include <set>

#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/threemf/beams.hpp"
#include "pipeline/import/threemf/painter.hpp"

namespace meshkiln {
namespace threemf {
namespace {

/// PrusaSlicer keeps modifiers and support volumes among an object's triangles, and says apart which they are.
void dropPrusaHelpers(Package& package, ModelPart& root) {
  Object* object = nullptr;
  size_t first = 0, end = 0;
  std::map<Object*, std::vector<bool>> helpers;
  package.readXml("Metadata/Slic3r_PE_model.config", [&](const XmlTag& tag) {
    if (tag.name == "object")
      object = root.objects.contains(idOf(tag["id"])) ? &root.objects[idOf(tag["id"])] : nullptr;
    if (tag.name == "volume") std::tie(first, end) = std::pair(idOf(tag["firstid"]), size_t{idOf(tag["lastid"])} + 1);
    if (object == nullptr || tag["key"] != "volume_type" || tag["value"] == "ModelPart") return;
    std::vector<bool>& isHelper = helpers.try_emplace(object, object->corners.size() / 3).first->second;
    for (size_t i = first; i < std::min(end, isHelper.size()); ++i) isHelper[i] = true;
  });
  for (const auto& [owner, isHelper] : helpers) {
    if (!owner->paints.empty()) owner->paints.resize(isHelper.size(), owner->paint);
    size_t kept = 0;
    for (size_t i = 0; i < isHelper.size(); ++i) {
      if (isHelper[i]) continue;
      if (!owner->paints.empty()) owner->paints[kept] = owner->paints[i];
      std::memmove(&owner->corners[3 * kept++], &owner->corners[3 * i], 3 * sizeof(uint32_t));
    }
    owner->corners.resize(3 * kept);
    owner->paints.resize(std::min(owner->paints.size(), kept));
  }
}

/// Bambu Studio and Orca give them components of their own. Pairs of an object and its component.
std::set<std::pair<uint32_t, uint32_t>> findBambuHelpers(Package& package) {
  std::set<std::pair<uint32_t, uint32_t>> helpers;
  uint32_t object = kNoId;
  package.readXml("Metadata/model_settings.config", [&](const XmlTag& tag) {
    if (tag.name == "object") object = idOf(tag["id"]);
    if (tag.name == "part" && !tag["subtype"].empty() && tag["subtype"] != "normal_part")
      helpers.emplace(object, idOf(tag["id"]));
  });
  return helpers;
}

class SceneBuilder {
 public:
  SceneBuilder(Package& package, Document& document, ImportContext& context)
      : package_(package),
        document_(document),
        context_(context),
        painter_(package, document, context),
        helpers_(findBambuHelpers(package)) {}

  void build(ModelPart& root) {
    for (const Placement& item : root.build) document_.scenes[0].roots.push_back(place(root, item, 0));
    painter_.finish();
  }

 private:
  int addNode(Node node) {
    context_.checkLimit(&InputLimits::nodes, document_.nodes.size() + 1, "/nodes");
    document_.nodes.push_back(std::move(node));
    return static_cast<int>(document_.nodes.size() - 1);
  }

  int meshFor(const ModelPart& part, Object& object) {
    const auto [entry, isNew] = meshes_.try_emplace(&object, kNone);
    if (!isNew) return entry->second;
    tessellateBeams(object, context_);
    Mesh mesh = painter_.meshOf(part, object);
    if (mesh.primitives.empty()) return kNone;
    mesh.name = object.name;
    document_.meshes.push_back(std::move(mesh));
    return entry->second = static_cast<int>(document_.meshes.size() - 1);
  }

  int place(ModelPart& holder, const Placement& placement, int depth) {
    constexpr int kDeepest = 128;
    if (depth > kDeepest) context_.refuse(Code::MODEL_INVALID, "/nodes", "an object is a component of itself");
    ModelPart& part = placement.part.empty() ? holder : package_.part(placement.part);
    const auto found = part.objects.find(placement.object);
    if (found == part.objects.end())
      context_.refuse(Code::MODEL_INVALID, "/nodes", fmt::format("there is no object {}", placement.object));
    Object& object = found->second;

    // An object has a mesh or components, so the mesh's origin moves nothing else.
    const mat4f matrix = placement.parentFromObject * g3::Transform{object.vertices.origin}.matrix();
    const int node =
        addNode({.name = object.name, .mesh = meshFor(part, object), .visible = object.isShown || depth == 0});
    if (!(matrix == mat4f::identity())) document_.nodes[node].matrix = matrix;
    for (const Placement& component : object.components) {
      const int child = place(part, component, depth + 1);
      if (helpers_.contains({placement.object, component.object})) document_.nodes[child].visible = false;
      document_.nodes[node].children.push_back(child);
    }
    return node;
  }

  Package& package_;
  Document& document_;
  ImportContext& context_;
  Painter painter_;
  std::set<std::pair<uint32_t, uint32_t>> helpers_;
  std::map<const Object*, int> meshes_;
};

}  // namespace
}  // namespace threemf

Document import3mf(Bytes file, ImportContext& context) try {
  threemf::Package package(file, context);
  threemf::ModelPart& root = package.part(package.rootName());
  threemf::dropPrusaHelpers(package, root);
  Document document{.format = "3mf", .scenes = {{}}};
  threemf::SceneBuilder(package, document, context).build(root);
  if (document.meshes.empty())
    context.refuse(Code::MODEL_INVALID, "", "the package builds no mesh, as when a slicer saves only its G-code");
  const float unit = root.metresInUnit;
  placeUpright(document, context.settings, {.rotation = uprightRotation(UpAxis::Z), .scale = {unit, unit, unit}});
  return document;
} catch (const Error& error) {
  context.refuse(Code::MODEL_INVALID, "", error.diagnostic().message);
}

}  // namespace meshkiln
