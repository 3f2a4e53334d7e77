// A model file, ready to draw.
#pragma once

#include "meshkiln/renderer/prepared_model.hpp"
#include "pipeline/bake/baked_model.hpp"
#include "pipeline/import/import.hpp"

namespace meshkiln {

struct LoadedModel {
  std::string name;  ///< For messages.
  std::vector<std::filesystem::path> sources;
  BakedModel baked;
  render::PreparedModel prepared;

  const g3::Model& model() const { return baked.model(); }

  /// Toon for a model with toon ramps, as MMD's have; otherwise PBR.
  int usualShading() const;

  /// For each node, whether it or an ancestor has a name that matches one of the shell patterns.
  /// Throws a Fault::Call for a pattern that matches nothing.
  std::vector<uint8_t> nodesUnder(std::span<const std::string> patterns) const;
};

std::shared_ptr<const LoadedModel> prepareModel(Document document, std::string name,
                                                const std::optional<std::string>& variant = {});

std::shared_ptr<const LoadedModel> loadModel(const std::filesystem::path& path, ImportSettings settings,
                                             const DiagnosticSink& warn,
                                             const std::optional<std::string>& variant = {});

}  // namespace meshkiln
