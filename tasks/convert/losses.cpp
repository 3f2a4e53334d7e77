#include "tasks/convert/losses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "pipeline/document/image_use.hpp"

namespace meshkiln {

void reportLosses(const Document& document, const Recipe& recipe, const LimitReporter& limits) {
  std::set<std::string> lost(document.unheld.begin(), document.unheld.end());
  const bool isGltf = recipe.kind == OutputKind::Gltf,
             hasRuntime = recipe.kind == OutputKind::Blob || recipe.kind == OutputKind::Header;
  const auto noteExtras = [&](const auto& objects, const char* kind) {
    if (!isGltf && std::ranges::any_of(objects, [](const auto& object) { return !object.extras.empty(); }))
      lost.insert(fmt::format("the extras of {}", kind));
  };
  if (!hasRuntime) noteExtras(document.nodes, "nodes");
  noteExtras(document.meshes, "meshes");
  noteExtras(document.materials, "materials");
  noteExtras(document.scenes, "scenes");
  noteExtras(document.clips, "clips");
  if (!isGltf && !(document.extras.empty() && document.assetExtras.empty())) lost.insert("the file's own extras");

  const auto isInLayout = [&](g3::Semantic semantic) {
    return !recipe.bake.vertexLayout ||
           std::ranges::count(recipe.bake.vertexLayout->fields, semantic, &VertexField::semantic) > 0;
  };
  for (const Mesh& mesh : document.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      for (const OtherAttribute& attribute : primitive.otherAttributes)
        if (!isGltf && !recipe.shape.pruneAttributes) lost.insert("the attribute " + attribute.name);
      if (primitive.influences > 0 && !isInLayout(g3::Semantic::Joints))
        lost.insert("skinning, as the vertex layout has no joints");
      if (recipe.bake.vertexLayout && !primitive.skinBlends.empty())
        lost.insert("spherical and dual quaternion skinning");
    }
  }
  const std::vector<ImageUse> uses = imageUsesOf(document);
  const bool isMeantToBeWhole = !recipe.shape.dropTextures && recipe.bake.textureFormat == TextureFormat::Lossless;
  for (size_t i = 0; i < uses.size(); ++i)
    if (uses[i].isUsed && document.images[i].isDeep && isMeantToBeWhole) lost.insert("the low bits of 16-bit maps");

  if (!lost.empty())
    limits.lost("", fmt::format("the output cannot hold {}", fmt::join(lost, ", ")),
                isGltf ? "Keep the source for those" : "A .glb output holds more; keep the source for the rest");
}

}  // namespace meshkiln
