#include "staging/loaded_model.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "pipeline/bake/bake.hpp"
#include "pipeline/document/origin.hpp"
#include "staging/pose_choice.hpp"

namespace meshkiln {
namespace {

/// Whether an importer made the material up, as it does for a format or a file that has none.
bool isPlaceholder(const Material& material, const std::string& format) {
  const g3::colorf color = material.surface.baseColor;
  return format != "gltf" && (material.name.empty() || material.name == "DefaultMaterial") && color.r == color.g &&
         color.g == color.b && material.map(g3::MapRole::BaseColor).image == kNone;
}

void paintBareParts(Document& document, g3::colorf color) {
  const auto paint = static_cast<int>(document.materials.size());
  Material& material = document.materials.emplace_back();
  material.name = "color";
  material.surface.baseColor = color;
  material.surface.metallic = 0;
  material.surface.roughness = 0.5f;
  for (Mesh& mesh : document.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (!primitive.colors.empty()) continue;
      if (primitive.material == kNone)
        primitive.material = paint;
      else if (Material& own = document.materials[primitive.material]; isPlaceholder(own, document.format))
        own.surface.baseColor = {color.r, color.g, color.b, own.surface.baseColor.a};
    }
  }
}

/// A skeleton is drawn from the joints of skins, which a file of motion alone does not have.
void makeJointsOfBareNodes(Document& document) {
  if (!document.meshes.empty() || !document.skins.empty()) return;
  Skin skin;
  const std::vector<int>& roots = document.scenes[document.defaultScene].roots;
  for (int index = 0; index < std::ssize(document.nodes); ++index) {
    const Node& node = document.nodes[index];
    const bool holdsTheRest = node.name.empty() && std::ranges::count(roots, index) > 0;
    if (!holdsTheRest && node.camera == kNone && node.light == kNone) skin.joints.push_back(index);
  }
  skin.jointFromMesh.assign(skin.joints.size(), mat4f::identity());
  if (!skin.joints.empty()) document.skins.push_back(std::move(skin));
}

}  // namespace

int LoadedModel::usualShading() const {
  const auto isRamp = [](const g3::MapRecord& map) { return map.role == g3::MapRole::Toon; };
  const auto isMtoon = [](const g3::ParameterRecord& record) { return record.parameter == g3::Parameter::mtoon; };
  const bool isToon = std::ranges::any_of(model().maps, isRamp) || std::ranges::any_of(model().parameters, isMtoon);
  return render::findShadingMode(isToon ? "toon" : "pbr").value_or(0);
}

std::vector<uint8_t> LoadedModel::nodesUnder(std::span<const std::string> patterns) const {
  const auto& nodes = model().nodes;
  std::vector<uint8_t> under(nodes.size());
  for (const std::string& pattern : patterns) {
    bool found = false;
    for (size_t i = 0; i < nodes.size(); ++i) {
      const char* nodeName = model().nameOf(nodes[i]);
      if (pattern != nodeName && fnmatch(pattern.c_str(), nodeName, 0) != 0) continue;
      under[i] = 1;
      found = true;
    }
    if (!found)
      throw Error(Fault::Call, {.file = name,
                                .message = fmt::format("no node's name matches \"{}\"", pattern),
                                .remedy = "'meshkiln inspect' lists them"});
  }
  for (const int32_t node : model().nodeOrder)
    if (nodes[node].parent != g3::kAbsent) under[node] |= under[nodes[node].parent];
  return under;
}

std::shared_ptr<const LoadedModel> prepareModel(Document document, std::string name, const PrepareSettings& settings) {
  std::vector<int> variants;
  if (settings.variant) variants = resolveChoices(document.variants, {&*settings.variant, 1}, "variant", name);
  const int32_t variant = variants.empty() ? g3::kAbsent : variants.front();
  if (settings.color) paintBareParts(document, *settings.color);
  makeJointsOfBareNodes(document);
  Point origin;
  if (!settings.keepsOrigin) {
    const auto [x, y, z] = pullToOrigin(document);
    origin = {x, y, z};
  }
  std::vector<std::filesystem::path> sources = std::move(document.sources);
  const BakedModel baked = bake(std::move(document));
  return std::make_shared<LoadedModel>(LoadedModel{std::move(name), std::move(sources), origin, baked, variant,
                                                   render::PreparedModel(baked.model(), variant)});
}

std::shared_ptr<const LoadedModel> loadModel(const std::filesystem::path& path, ImportSettings import,
                                             const DiagnosticSink& warn, const PrepareSettings& settings) {
  import.usualMaterialsOnly = !settings.variant;
  return prepareModel(importModel(path, import, warn), path.string(), settings);
}

std::shared_ptr<const LoadedModel> withVariant(std::shared_ptr<const LoadedModel> model, int32_t variant) {
  if (variant == model->variant) return model;
  return std::make_shared<LoadedModel>(LoadedModel{model->name, model->sources, model->origin, model->baked, variant,
                                                   render::PreparedModel(model->model(), variant)});
}

}  // namespace meshkiln
