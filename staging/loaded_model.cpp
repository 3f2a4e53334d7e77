#include "staging/loaded_model.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "tasks/options/pose_options.hpp"
#include "pipeline/bake/bake.hpp"

namespace meshkiln {

int LoadedModel::usualShading() const {
  const auto isRamp = [](const g3::MapRecord& map) { return map.role == g3::MapRole::Toon; };
  return render::findShadingMode(std::ranges::any_of(model().maps, isRamp) ? "toon" : "pbr").value_or(0);
}

std::vector<uint8_t> LoadedModel::nodesUnder(std::span<const std::string> patterns) const {
  const auto& nodes = model().nodes;
  std::vector<uint8_t> under(nodes.size());
  for (const std::string& pattern : patterns) {
    bool found = false;
    for (size_t i = 0; i < nodes.size(); ++i) {
      const char* nodeName = model().nameOf(nodes[i]);
      if (pattern == nodeName || fnmatch(pattern.c_str(), nodeName, 0) == 0) under[i] = 1, found = true;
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

std::shared_ptr<const LoadedModel> prepareModel(Document document, std::string name,
                                                const std::optional<std::string>& variant) {
  const int32_t chosen = variant ? resolveChoice(document.variants, *variant, "variant", name) : g3::kAbsent;
  std::vector<std::filesystem::path> sources = std::move(document.sources);
  const BakedModel baked = bake(std::move(document));
  return std::make_shared<LoadedModel>(
      LoadedModel{std::move(name), std::move(sources), baked, render::PreparedModel(baked.model(), chosen)});
}

std::shared_ptr<const LoadedModel> loadModel(const std::filesystem::path& path, ImportSettings settings,
                                             const DiagnosticSink& warn, const std::optional<std::string>& variant) {
  settings.usualMaterialsOnly = !variant;
  return prepareModel(importModel(path, settings, warn), path.string(), variant);
}

}  // namespace meshkiln
