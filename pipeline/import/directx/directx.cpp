#include "pipeline/import/directx/directx.hpp"

#include <set>

#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/directx/convert.hpp"

namespace meshkiln {
namespace directx {
namespace {

class SceneReader {
 public:
  explicit SceneReader(Conversion& conversion) : conversion_(conversion), document_(conversion.document) {}

  void read(const Object& root) {
    noteShared(root);
    readChildren(root, kNone, false);
    // A mesh outside every frame is drawn by the frames that name it, if any do.
    std::set<const Object*> framed;
    for (const MeshUse& use : uses_)
      if (use.node != kNone) framed.insert(use.source);
    for (const MeshUse& use : uses_)
      if (use.node != kNone || !framed.contains(use.source)) attach(use);
  }

 private:
  struct MeshUse {
    const Object* source;
    int node;
    bool isMirrored;
  };

  void noteShared(const Object& object) {
    if ((object.type == "mesh" || object.type == "material") && !object.name.empty())
      conversion_.shared.try_emplace(object.name, &object);
    for (const Object& child : object.children) noteShared(child);
  }

  int addNode(const std::string& name, int parent) {
    const auto node = static_cast<int>(document_.nodes.size());
    conversion_.context.checkLimit(&InputLimits::nodes, node + 1, "/nodes");
    document_.nodes.push_back({nameOf(name)});
    (parent == kNone ? document_.scenes[0].roots : document_.nodes[parent].children).push_back(node);
    return node;
  }

  void readChildren(const Object& holder, int node, bool isMirrored) {
    for (const Object& child : holder.children) {
      if (const Object& named = conversion_.resolve(child); named.type == "mesh")
        uses_.push_back({&named, node, isMirrored});
      if (child.type != "frame") continue;
      const int frame = addNode(child.name, node);
      conversion_.frames.try_emplace(child.name, frame);
      const auto stored = std::ranges::find(child.children, "frametransformmatrix", &Object::type);
      const mat4f matrix =
          stored == child.children.end() ? mat4f::identity() : Numbers(*stored, conversion_.context).matrix();
      if (!(matrix == mat4f::identity())) document_.nodes[frame].matrix = matrix;
      readChildren(child, frame, isMirrored != (determinant(matrix) < 0));
    }
  }

  void attach(const MeshUse& use) {
    const auto [entry, isNew] = meshes_.try_emplace({use.source, use.isMirrored}, kNone, Skin());
    auto& [mesh, skin] = entry->second;
    if (isNew) {
      SkinnedMesh made = convertMesh(*use.source, use.isMirrored, conversion_);
      if (made.mesh.primitives.empty()) return;
      entry->second = {static_cast<int>(document_.meshes.size()), std::move(made.skin)};
      document_.meshes.push_back(std::move(made.mesh));
    }
    if (mesh == kNone) return;
    const int node =
        use.node == kNone || document_.nodes[use.node].mesh != kNone ? addNode(use.source->name, use.node) : use.node;
    document_.nodes[node].mesh = mesh;
    if (skin.joints.empty()) return;
    conversion_.context.reserveDecoded(skin.joints.size() * sizeof(mat4f), "/skins");
    document_.nodes[node].skin = static_cast<int>(document_.skins.size());
    std::ranges::replace(document_.skins.emplace_back(skin).joints, kNone, node);
  }

  Conversion& conversion_;
  Document& document_;
  std::vector<MeshUse> uses_;
  std::map<std::pair<const Object*, bool>, std::pair<int, Skin>> meshes_;
};

}  // namespace

std::string nameOf(const std::string& stored) {
  if (isUtf8(stored)) return stored;
  // Accents in Western names stand alone, and Japanese has runs of high bytes.
  const bool hasRun =
      std::ranges::adjacent_find(stored, [](uint8_t a, uint8_t b) { return a >= 0x80 && b >= 0x80; }) != stored.end();
  return hasRun ? fromCp932(stored) : toUtf8(stored);
}

}  // namespace directx

Document importDirectX(Bytes file, ImportContext& context) {
  const directx::Object root = directx::readObjects(file, context);
  directx::Conversion conversion{context, ImageFiles(context), {.format = "x", .scenes = {{}}}};
  directx::SceneReader(conversion).read(root);
  Document& document = conversion.document;
  if (document.nodes.empty()) context.refuse(Code::MODEL_INVALID, "", "the file has no frame and no mesh");
  convertClips(root, conversion);
  convertClassicMaterials(conversion.materials, conversion.files.images, document, context);

  // The file's +Z is our -Z.
  ImportSettings settings = context.settings;
  const bool isZUp = settings.up == UpAxis::Z;
  if (isZUp) settings.up.reset();
  placeUpright(document, settings, {.rotation = isZUp ? conjugate(uprightRotation(UpAxis::Z)) : quatf::identity()});
  return std::move(document);
}

}  // namespace meshkiln
