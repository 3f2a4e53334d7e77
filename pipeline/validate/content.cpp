#include "pipeline/validate/content.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/document/extent.hpp"
#include "pipeline/document/hierarchy.hpp"

namespace meshkiln {
namespace {

// In metres.
constexpr float kSmallestPlausible = 0.001f;
constexpr float kLargestPlausible = 1000;

/// The glTF checks report repeated indices under their own code, and glTF primitives share vertices by design.
void checkGeometry(const Primitive& primitive, bool isGltf, const std::string& pointer, Findings& findings) {
  size_t flat = 0;
  const std::vector<vec3f>& positions = primitive.positions;
  const bool keepsShape = primitive.topology == Topology::Triangles && primitive.targets.empty();
  for (size_t i = 0; keepsShape && i < primitive.indices.size(); i += 3) {
    const uint32_t a = primitive.indices[i], b = primitive.indices[i + 1], c = primitive.indices[i + 2];
    if (isGltf && (a == b || b == c || a == c)) continue;
    flat += cross(positions[b] - positions[a], positions[c] - positions[a]) == vec3f{} ? 1 : 0;
  }
  if (flat > 0)
    findings.add(Code::TRIANGLE_WITHOUT_AREA, pointer,
                 fmt::format("{} of {} triangles have no area", flat, primitive.indices.size() / 3), flat);
  std::vector<uint8_t> isUsed(positions.size());
  for (const uint32_t index : primitive.indices) isUsed[index] = 1;
  if (const auto loose = static_cast<size_t>(std::ranges::count(isUsed, 0)); loose > 0)
    findings.add(Code::VERTEX_UNUSED, pointer, fmt::format("{} of {} vertices are not drawn", loose, isUsed.size()),
                 loose);
}

void markUsed(std::vector<bool>& used, int index) {
  if (index != kNone) used[index] = true;
}

std::vector<bool> materialsInUse(const Document& document) {
  std::vector<bool> used(document.materials.size());
  for (const Mesh& mesh : document.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      markUsed(used, primitive.material);
      for (const int material : primitive.variantMaterials) markUsed(used, material);
    }
  }
  return used;
}

void checkUnused(const Document& document, Findings& findings) {
  std::vector<bool> meshes(document.meshes.size()), skins(document.skins.size());
  for (const Node& node : document.nodes) {
    markUsed(meshes, node.mesh);
    markUsed(skins, node.skin);
  }
  const auto report = [&](const char* array, const std::vector<bool>& used) {
    for (size_t i = 0; i < used.size(); ++i)
      if (!used[i]) findings.add(Code::UNUSED_OBJECT, fmt::format("/{}/{}", array, i), "nothing refers to it");
  };
  report("meshes", meshes);
  report("skins", skins);
  report("materials", materialsInUse(document));
  report("images", texturedImages(document));
}

void checkVisibility(const Document& document, Findings& findings) {
  const std::vector<bool> used = materialsInUse(document);
  for (size_t i = 0; i < used.size(); ++i) {
    const g3::Appearance& surface = document.materials[i].surface;
    const float alpha = surface.baseColor.a;
    if (used[i] && ((surface.alphaMode == g3::AlphaMode::Blend && alpha <= 0) ||
                    (surface.alphaMode == g3::AlphaMode::Mask && alpha < surface.alphaCutoff)))
      findings.add(Code::MATERIAL_INVISIBLE, fmt::format("/materials/{}", i),
                   fmt::format("\"{}\" shows nothing at an alpha of {:g}", document.materials[i].name, alpha));
  }
}

void checkTracks(const Document& document, const Hierarchy& hierarchy, Findings& findings) {
  if (document.meshes.empty()) return;  // A file of clips alone drives another file's meshes.
  std::vector<bool> matters(document.nodes.size());
  for (const Skin& skin : document.skins)
    for (const int joint : skin.joints) matters[joint] = true;
  for (auto index = hierarchy.order.rbegin(); index != hierarchy.order.rend(); ++index) {
    const Node& node = document.nodes[*index];
    if (node.mesh != kNone || node.camera != kNone || node.light != kNone) matters[*index] = true;
    if (matters[*index]) markUsed(matters, hierarchy.parents[*index]);
  }
  for (size_t i = 0; i < document.clips.size(); ++i)
    for (const Track& track : document.clips[i].tracks)
      if (!matters[track.node])
        findings.add(Code::TRACK_WITHOUT_EFFECT, fmt::format("/animations/{}", i),
                     fmt::format("node {} (\"{}\") moves no mesh, joint, camera or light", track.node,
                                 document.nodes[track.node].name));
}

void checkSize(const Document& document, Findings& findings) {
  const Extent extent = extentAtRest(document);
  const std::string pointer = fmt::format("/scenes/{}", document.defaultScene);
  if (extent.isEmpty()) {
    if (document.clips.empty()) findings.add(Code::SCENE_EMPTY, pointer, "the scene has no vertices");
    return;
  }
  const vec3f sides = extent.high - extent.low;
  const float size = std::max({sides.x, sides.y, sides.z});
  if (size < kSmallestPlausible || size > kLargestPlausible)
    findings.add(Code::SIZE_IMPLAUSIBLE, pointer, fmt::format("the scene is {:g} m across", size))
        .compare(size, size < kSmallestPlausible ? kSmallestPlausible : kLargestPlausible);
}

}  // namespace

std::vector<bool> texturedImages(const Document& document) {
  std::vector<bool> used(document.images.size());
  for (const Material& material : document.materials)
    for (const TextureMap& map : material.maps) markUsed(used, map.image);
  return used;
}

void checkContent(const Document& document, Findings& findings) {
  const bool isGltf = document.format == "gltf";
  for (size_t mesh = 0; mesh < document.meshes.size(); ++mesh)
    for (size_t i = 0; i < document.meshes[mesh].primitives.size(); ++i)
      checkGeometry(document.meshes[mesh].primitives[i], isGltf, fmt::format("/meshes/{}/primitives/{}", mesh, i),
                    findings);
  if (!isGltf) checkUnused(document, findings);
  checkVisibility(document, findings);
  const Hierarchy hierarchy = hierarchyOf(document);
  checkTracks(document, hierarchy, findings);
  checkSize(document, findings);
}

}  // namespace meshkiln
