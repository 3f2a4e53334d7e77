#include "pipeline/emit/scene_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "meshkiln/geometry.hpp"
#include "pipeline/emit/cpp_text.hpp"
#include "pipeline/emit/static_tree.hpp"

namespace meshkiln {
namespace {

// Sizes with 32-bit pointers.
constexpr size_t kPointerBytes = 4, kListBytes = 8, kTextureBytes = 20, kMaterialBytes = 52, kVertexBufferBytes = 48,
                 kPrimitiveBytes = 20, kNodeBytes = 88;

const char* primitiveType(Topology topology) {
  return topology == Topology::Triangles ? "TRIANGLES" : topology == Topology::Lines ? "LINES" : "POINTS";
}

}  // namespace

SceneWriter::SceneWriter(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits,
                         bool forShapoGfx)
    : baked_(baked),
      model_(baked.model()),
      settings_(settings),
      limits_(limits),
      linkage_(forShapoGfx ? "static" : "inline"),
      forShapoGfx_(forShapoGfx) {}

std::string& SceneWriter::declare(std::string_view type, std::string_view name) {
  return result_.bytes += fmt::format("{} constexpr {} {}", linkage_, type, name);
}

/// ShapoGFX has reordered members between releases, so they are set by name, which C++17 allows only in a function.
std::string SceneWriter::aggregate(std::string_view type, const std::vector<Member>& members) const {
  std::vector<std::string> parts;
  for (const Member& member : members)
    parts.push_back(forShapoGfx_ ? fmt::format("v.{} = {};", member.name, member.value) : member.value);
  if (!forShapoGfx_) return fmt::format("{{{}}}", fmt::join(parts, ", "));
  return fmt::format("[] {{ {} v{{}}; {} return v; }}()", type, fmt::join(parts, " "));
}

void SceneWriter::define(std::string_view type, const std::string& name, const std::vector<Member>& members,
                         size_t bytes) {
  declare(type, name) += " = " + aggregate(type, members) + ";\n";
  result_.sizes.addFlash(Part::Structure, bytes);
}

void SceneWriter::writeTextures() {
  std::vector<bool> used(model_.textures.size());
  for (const g3::MapRecord& map : model_.maps) used[map.texture] = true;
  for (size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const g3::Texture texture = model_.texture(i);
    define("g3::Texture", fmt::format("tex{}", i),
           {{"format", cppValue(texture.format)},
            {"width", cppValue(texture.width)},
            {"height", cppValue(texture.height)},
            {"stride", cppValue(texture.stride)},
            {"pixels", pixelsOf(i)}},
           kTextureBytes);
  }
}

std::string SceneWriter::material(int index, bool vertexColors) {
  std::string name =
      fmt::format("mat{}{}", index == kNone ? "Default" : std::to_string(index), vertexColors ? "Vc" : "");
  if (!defined_.insert(name).second) return name;
  const g3::Surface surface = index == kNone ? g3::Surface() : model_.materials[index].surface;
  const g3::MapRecord* map = index == kNone ? nullptr : model_.map(model_.materials[index], g3::MapRole::BaseColor);
  std::vector<std::string> flags;
  if (map != nullptr) flags.emplace_back("g3::MaterialFlags::TEXTURE");
  if (surface.doubleSided) flags.emplace_back("g3::MaterialFlags::DOUBLE_SIDED");
  if (vertexColors) flags.emplace_back("g3::MaterialFlags::VERTEX_COLOR");
  std::vector<Member> members{
      {"diffuse", cppValue(surface.baseColor)},
      {"ambient", cppValue(surface.baseColor)},
      {"texture", map != nullptr ? fmt::format("&tex{}", map->texture) : "nullptr"},
      {"blendMode", surface.alphaMode == g3::AlphaMode::Blend ? "g3::BlendMode::ALPHA" : "g3::BlendMode::NONE"},
      {"flags", flags.empty() ? "0" : fmt::format("{}", fmt::join(flags, " | "))}};
  if (!forShapoGfx_) members.insert(members.end(), {{"model", "&model"}, {"index", cppValue(index)}});
  define("g3::Material", name, members, kMaterialBytes);
  return name;
}

void SceneWriter::writeMesh(size_t index) {
  const std::string mesh = fmt::format("mesh{}", index);
  std::vector<std::string> primitives;
  result_.bytes += '\n';
  for (const g3::PrimitiveRecord& primitive : model_.primitives[model_.meshes[index].primitives]) {
    if (primitive.indexCount == 0) continue;
    const std::string name = fmt::format("{}Prim{}", mesh, primitives.size());
    define("g3::VertexBuffer", name + "Vb", vertexBufferOf(primitive, name), kVertexBufferBytes + kPrimitiveBytes);
    const bool vertexColors = static_cast<bool>(attributeOf(model_, primitive, g3::Semantic::Color));
    primitives.push_back(
        aggregate("g3::Primitive", {{"type", fmt::format("g3::PrimitiveType::{}", primitiveType(primitive.topology))},
                                    {"vertexBuffer", '&' + name + "Vb"},
                                    {"indexCount", cppValue(primitive.indexCount)},
                                    {"indices", indicesOf(primitive, name)},
                                    {"material", '&' + material(primitive.material, vertexColors)}}));
  }
  if (primitives.size() > kMaxStaticCount)
    throw Error(Fault::Asset, {.file = limits_.file,
                               .pointer = fmt::format("/meshes/{}", index),
                               .message = fmt::format("the mesh has {} primitives, and a header holds {}",
                                                      primitives.size(), kMaxStaticCount),
                               .remedy = "Use --merge primitives, or write a blob"});
  if (!primitives.empty())
    appendList(declare("g3::Primitive", mesh + "Prims[]"), primitives.size(), 1,
               [&](size_t i) { return primitives[i]; });
  define("g3::Mesh", mesh,
         {{"primitives", primitives.empty() ? "nullptr" : mesh + "Prims"},
          {"primitiveCount", cppValue(primitives.size())}},
         kListBytes);
}

std::string SceneWriter::listOfNodes(const std::string& name, const std::vector<int>& nodes) {
  if (nodes.empty()) return "nullptr";
  appendList(declare("const g3::Node*", name + "[]"), nodes.size(), 6,
             [&](size_t i) { return '&' + nodeNames_[nodes[i]]; });
  result_.sizes.addFlash(Part::Structure, nodes.size() * kPointerBytes);
  return name;
}

std::string SceneWriter::nameNode(int index) {
  const std::string_view name = index < std::ssize(model_.nodes) ? model_.nameOf(model_.nodes[index]) : "";
  const std::string byName = "node_" + toIdentifier(name);
  return nodeNames_[index] = !name.empty() && defined_.insert(byName).second ? byName : fmt::format("node{}", index);
}

/// The address of a NodeTRS whose product is `transform`, if the node has one.
std::string SceneWriter::partsOfNode(int index, const g3::mat4f& transform) {
  if (index >= std::ssize(model_.nodes) || model_.nodes[index].matrix != kNone ||
      !(model_.nodes[index].rest.matrix() == transform))
    return "nullptr";
  declare("g3::NodeTRS", fmt::format("node{}Trs", index)) +=
      fmt::format(" = {};\n", cppValue(model_.nodes[index].rest));
  result_.sizes.addFlash(Part::Structure, sizeof(g3::Transform));
  return fmt::format("&node{}Trs", index);
}

void SceneWriter::writeNodesAndScenes() {
  const StaticTree tree = buildStaticTree(model_, settings_.maxDepth);
  if (tree.firstMoved != kNone)
    limits_.exceeded(
        fmt::format("/nodes/{}", tree.firstMoved),
        fmt::format("the tree is deeper here than the {} levels that putScene() draws", settings_.maxDepth),
        "flattened, with the same poses");
  nodeNames_.resize(tree.nodes.size());
  holders_.assign(tree.nodes.size(), kNone);
  for (int index = 0; index < std::ssize(tree.nodes); ++index)
    for (const int child : tree.nodes[index].children) holders_[child] = index;
  result_.bytes += '\n';
  for (const int index : tree.childrenFirst) {
    const StaticNode& node = tree.nodes[index];
    const bool isGroup = index >= std::ssize(model_.nodes);
    const std::string_view name = isGroup ? "" : model_.nameOf(model_.nodes[index]);
    const int mesh = isGroup ? kNone : model_.nodes[index].mesh;
    const bool rowMajor = (model_.conventions & g3::kRowMajor) != 0;
    std::vector<Member> members{{"name", name.empty() ? "nullptr" : stringLiteral(name)},
                                {"transform", cppValue(rowMajor ? transpose(node.transform) : node.transform)},
                                {"mesh", mesh == kNone ? "nullptr" : fmt::format("&mesh{}", mesh)},
                                {"children", listOfNodes(fmt::format("node{}Children", index), node.children)},
                                {"childCount", cppValue(node.children.size())}};
    if (forShapoGfx_)
      members.push_back({"trs", partsOfNode(index, node.transform)});
    else
      members.insert(members.end(), {{"model", "&model"}, {"index", cppValue(isGroup ? kNone : index)}});
    define("g3::Node", nameNode(index), members, kNodeBytes + (name.size() + 4) / 4 * 4);
  }
  result_.bytes += '\n';
  std::vector<int> listed(forShapoGfx_ ? std::min<size_t>(model_.nodes.size(), kMaxStaticCount) : 0);
  std::iota(listed.begin(), listed.end(), 0);
  const std::string nodeTable = listOfNodes("nodeTable", listed);
  for (size_t i = 0; i < tree.roots.size(); ++i) {
    const std::string scene = fmt::format("scene{}", i);
    std::vector<Member> members = {{"roots", listOfNodes(scene + "Roots", tree.roots[i])},
                                   {"rootCount", cppValue(tree.roots[i].size())}};
    if (forShapoGfx_) members.insert(members.end(), {{"nodeCount", cppValue(listed.size())}, {"nodes", nodeTable}});
    define("g3::Scene", scene, members, kListBytes + (forShapoGfx_ ? kPointerBytes : 0));
  }
  result_.bytes += "[[maybe_unused]] ";
  declare("const g3::Scene&", "scene") += fmt::format(" = scene{};\n", model_.defaultScene);
}

void SceneWriter::writeStaticScenes() {
  result_.bytes += '\n';
  writeTextures();
  for (int i = 0; i < std::ssize(model_.materials); ++i) material(i, false);
  for (size_t i = 0; i < model_.meshes.size(); ++i) writeMesh(i);
  writeNodesAndScenes();
}

}  // namespace meshkiln
