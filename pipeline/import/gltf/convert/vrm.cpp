// VRM's extensions. No schema has checked them, so what names nothing is passed over here.
#include <iterator>

#include "base/image/srgb.hpp"
#include "pipeline/document/hierarchy.hpp"
#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

/// kNone unless the item is below `count`.
int indexBelow(const Item& item, size_t count) {
  return static_cast<size_t>(item.index()) < count ? item.index() : kNone;
}

/// As a multiple of the toon outline's usual width.
float outlineWidthOf(float metres) {
  constexpr float kUsualMetres = 0.002f, kWidest = 8;
  return std::clamp(metres / kUsualMetres, 0.0f, kWidest);
}

void applyMtoon1(const Asset& asset, const Item& mtoon, Material& material) {
  g3::Appearance& surface = material.surface;
  const vec3f outline = vec3Of(mtoon["outlineColorFactor"]);
  surface.outlineColor = {outline.x, outline.y, outline.z, 1};
  surface.outlineWidth =
      mtoon["outlineWidthMode"].text("none") == "none" ? 0 : outlineWidthOf(floatOf(mtoon["outlineWidthFactor"]));
  material.map(g3::MapRole::Sphere) = mapOfTexture(asset, mtoon["matcapTexture"]["index"]);
}

/// Its colours are sRGB, and its outline is in centimetres.
void applyMtoon0(const Asset& asset, const Item& mtoon, Material& material) {
  const Item numbers = mtoon["floatProperties"], vectors = mtoon["vectorProperties"],
             textures = mtoon["textureProperties"];
  const auto color = [&](const char* name) {
    const vec3f levels = componentMin(vec3Of(vectors[name]), {1, 1, 1});
    return vec3f{linearFromSrgb(levels.x), linearFromSrgb(levels.y), linearFromSrgb(levels.z)};
  };
  g3::Appearance& surface = material.surface;
  // Version 0 shades from `least` to `most`; version 1 gives the middle and the width.
  const float least = std::clamp(floatOf(numbers["_ShadeShift"]), -1.0f, 1.0f),
              most = std::lerp(1.0f, least, std::clamp(floatOf(numbers["_ShadeToony"], 0.9f), 0.0f, 1.0f));
  surface.shadingShift = -(least + most) / 2;
  surface.shadingToony = 1 - (most - least) / 2;
  surface.shadeColor = color("_ShadeColor");
  surface.rimColor = color("_RimColor");
  surface.rimPower = floatOf(numbers["_RimFresnelPower"], 1);
  surface.rimLift = floatOf(numbers["_RimLift"]);
  const vec3f outline = color("_OutlineColor");
  surface.outlineColor = {outline.x, outline.y, outline.z, 1};
  surface.outlineWidth =
      numbers["_OutlineWidthMode"].number() == 0 ? 0 : outlineWidthOf(floatOf(numbers["_OutlineWidth"]) / 100);
  material.map(g3::MapRole::ShadeColor) = mapOfTexture(asset, textures["_ShadeTexture"]);
  material.map(g3::MapRole::Sphere) = mapOfTexture(asset, textures["_SphereAdd"]);
}

/// Version 1's name for what version 0 calls `name`.
std::string renamed(std::string name) {
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {{"a", "aa"},
                                                                      {"i", "ih"},
                                                                      {"u", "ou"},
                                                                      {"e", "ee"},
                                                                      {"o", "oh"},
                                                                      {"joy", "happy"},
                                                                      {"sorrow", "sad"},
                                                                      {"fun", "relaxed"},
                                                                      {"blink_l", "blinkLeft"},
                                                                      {"blink_r", "blinkRight"},
                                                                      {"lookup", "lookUp"},
                                                                      {"lookdown", "lookDown"},
                                                                      {"lookleft", "lookLeft"},
                                                                      {"lookright", "lookRight"},
                                                                      {"leftThumbProximal", "leftThumbMetacarpal"},
                                                                      {"leftThumbIntermediate", "leftThumbProximal"},
                                                                      {"rightThumbProximal", "rightThumbMetacarpal"},
                                                                      {"rightThumbIntermediate", "rightThumbProximal"}};
  for (const auto& [older, newer] : kNames)
    if (name == older) return std::string(newer);
  return name;
}

class RigReader {
 public:
  explicit RigReader(Document& document) : document_(document), rigging_(document.rigging) {}

  void readVersion0(const Item& vrm) {
    for (const Item& bone : vrm["humanoid"]["humanBones"].items())
      nameBone(bone["node"], renamed(std::string(bone["bone"].text())));
    for (const Item& group : vrm["blendShapeMaster"]["blendShapeGroups"].items()) {
      const std::string_view preset = group["presetName"].text("unknown");
      Expression& expression = rigging_.expressions.emplace_back(
          Expression{preset == "unknown" ? objectName(group) : renamed(std::string(preset))});
      for (const Item& bind : group["binds"].items())
        for (int node = 0; node < std::ssize(document_.nodes); ++node)
          if (document_.nodes[node].mesh == bind["mesh"].index())
            bindMorph(node, bind["index"], floatOf(bind["weight"]) / 100, expression);
    }
    readSprings0(vrm["secondaryAnimation"]);
  }

  /// Also of a VRMA file.
  void readVersion1(const Item& vrm) {
    const Item bones = vrm["humanoid"]["humanBones"];
    for (const std::string& name : bones.keys()) nameBone(bones[name]["node"], name);
    for (const Item& kind : {vrm["expressions"]["preset"], vrm["expressions"]["custom"]}) {
      for (const std::string& name : kind.keys()) {
        Expression& expression =
            rigging_.expressions.emplace_back(Expression{.name = name, .driver = nodeOf(kind[name]["node"])});
        for (const Item& bind : kind[name]["morphTargetBinds"].items())
          bindMorph(nodeOf(bind["node"]), bind["index"], floatOf(bind["weight"]), expression);
        for (const Item& bind : kind[name]["materialColorBinds"].items()) bindColor(bind, expression);
      }
    }
  }

  void readSprings1(const Item& springs) {
    std::vector<int> colliders;
    for (const Item& collider : springs["colliders"].items()) {
      const Item capsule = collider["shape"]["capsule"], shape = capsule ? capsule : collider["shape"]["sphere"];
      colliders.push_back(addCollider({nodeOf(collider["node"]), vec3Of(shape["offset"]),
                                       vec3Of(shape[capsule ? "tail" : "offset"]), floatOf(shape["radius"])}));
    }
    const std::vector<int> parents = hierarchyOf(document_).parents;
    for (const Item& spring : springs["springs"].items()) {
      std::vector<int> own;
      for (const Item& group : spring["colliderGroups"].items())
        for (const Item& collider : springs["colliderGroups"].at(group.index())["colliders"].items())
          if (const int index = indexBelow(collider, colliders.size()); index != kNone && colliders[index] != kNone)
            own.push_back(colliders[index]);
      const std::vector<Item> joints = spring["joints"].items();
      for (size_t i = 0; i + 1 < joints.size(); ++i) {
        const Item& joint = joints[i];
        const int node = nodeOf(joint["node"]);
        int below = nodeOf(joints[i + 1]["node"]);
        vec3f tail{};
        for (; below != kNone && below != node; below = parents[below])
          tail = document_.nodes[below].parentFromNode().transformPoint(tail);
        if (below == kNone) continue;
        rigging_.springs.push_back(
            {node, tail, floatOf(joint["stiffness"], 1), floatOf(joint["dragForce"], 0.5f), floatOf(joint["hitRadius"]),
             vec3Of(joint["gravityDir"], {0, -1, 0}) * floatOf(joint["gravityPower"]), nodeOf(spring["center"]), own});
      }
    }
  }

 private:
  int nodeOf(const Item& item) const { return indexBelow(item, document_.nodes.size()); }

  void nameBone(const Item& node, std::string name) {
    if (nodeOf(node) != kNone) document_.nodes[node.index()].humanBone = std::move(name);
  }

  void bindMorph(int node, const Item& morph, float weight, Expression& expression) const {
    const int mesh = node == kNone ? kNone : document_.nodes[node].mesh;
    if (mesh != kNone && indexBelow(morph, document_.meshes[mesh].morphs.size()) != kNone)
      expression.morphs.push_back({node, morph.index(), weight});
  }

  void bindColor(const Item& bind, Expression& expression) const {
    using enum g3::Parameter;
    constexpr std::pair<std::string_view, g3::Parameter> kColors[] = {{"color", baseColor},
                                                                      {"emissionColor", emissive},
                                                                      {"shadeColor", shadeColor},
                                                                      {"rimColor", rimColor},
                                                                      {"outlineColor", outlineColor}};
    const vec3f color = vec3Of(bind["targetValue"]);
    for (const auto& [name, parameter] : kColors)
      if (bind["type"].text() == name && indexBelow(bind["material"], document_.materials.size()) != kNone)
        expression.colors.push_back(
            {bind["material"].index(), parameter, {color.x, color.y, color.z, floatOf(bind["targetValue"].at(3), 1)}});
  }

  int addCollider(const SpringCollider& collider) {
    if (collider.node == kNone) return kNone;
    rigging_.colliders.push_back(collider);
    return static_cast<int>(rigging_.colliders.size() - 1);
  }

  /// Vectors are Unity's, with Z reversed. A group names only the roots of its chains.
  void readSprings0(const Item& springs) {
    constexpr float kLastTailMetres = 0.07f;
    const auto vectorOf = [](const Item& item) {
      return vec3f{floatOf(item["x"]), floatOf(item["y"]), -floatOf(item["z"])};
    };
    std::vector<std::vector<int>> groups;
    for (const Item& group : springs["colliderGroups"].items()) {
      std::vector<int>& own = groups.emplace_back();
      for (const Item& sphere : group["colliders"].items())
        own.push_back(addCollider({nodeOf(group["node"]), vectorOf(sphere["offset"]), vectorOf(sphere["offset"]),
                                   floatOf(sphere["radius"])}));
      std::erase(own, kNone);
    }
    std::vector<bool> isTaken(document_.nodes.size());
    for (const Item& group : springs["boneGroups"].items()) {
      const vec3f pull = vectorOf(group["gravityDir"]) * floatOf(group["gravityPower"]);
      // The model is about to be turned to face +Z, and its wind with it.
      SpringBone bone{kNone,
                      {},
                      floatOf(group["stiffiness"], 1),
                      floatOf(group["dragForce"], 0.4f),
                      floatOf(group["hitRadius"]),
                      {-pull.x, pull.y, -pull.z},
                      nodeOf(group["center"])};
      for (const Item& index : group["colliderGroups"].items())
        if (indexBelow(index, groups.size()) != kNone)
          std::ranges::copy(groups[index.index()], std::back_inserter(bone.colliders));
      for (const Item& root : group["bones"].items()) {
        if (nodeOf(root) == kNone || isTaken[root.index()]) continue;
        for (const int index : depthFirst(document_, {root.index()})) {
          const Node& node = document_.nodes[index];
          bone.node = index;
          bone.tail = node.children.empty() ? normalize(node.parentFromNode().column(3)) * kLastTailMetres
                                            : document_.nodes[node.children[0]].parentFromNode().column(3);
          if (!isTaken[index]) rigging_.springs.push_back(bone);
          isTaken[index] = true;
        }
      }
    }
  }

  Document& document_;
  Rigging& rigging_;
};

}  // namespace

void convertVrmMaterials(const Asset& asset, Document& document) {
  for (int i = 0; i < std::ssize(document.materials); ++i) {
    Material& material = document.materials[i];
    const Item newer = asset.root()["materials"].at(i).extension("VRMC_materials_mtoon"),
               older = asset.root().extension("VRM")["materialProperties"].at(i);
    if (newer)
      applyMtoon1(asset, newer, material);
    else if (older["shader"].text() == "VRM/MToon")
      applyMtoon0(asset, older, material);
    else
      continue;
    material.surface.mtoon = 1;
    material.surface.sphereMode = g3::SphereMode::Add;
  }
}

void convertVrmRig(const Asset& asset, Document& document) {
  const Item root = asset.root();
  RigReader reader(document);
  if (!root.extension("VRMC_vrm")) reader.readVersion0(root.extension("VRM"));
  for (const char* name : {"VRMC_vrm", "VRMC_vrm_animation"}) reader.readVersion1(root.extension(name));
  if (const Item springs = root.extension("VRMC_springBone")) reader.readSprings1(springs);
}

}  // namespace meshkiln::gltf
