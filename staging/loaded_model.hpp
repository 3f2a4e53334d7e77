// A model file, ready to draw.
#pragma once

#include "meshkiln/renderer/prepared_model.hpp"
#include "pipeline/bake/baked_model.hpp"
#include "pipeline/import/import.hpp"
#include "staging/point.hpp"

namespace meshkiln {

struct LoadedModel {
  std::string name;  ///< For messages.
  std::vector<std::filesystem::path> sources;
  Point origin;  ///< Of the baked model, in the file's own space. It is 0 unless the model lay too far out for floats.
  BakedModel baked;
  int32_t variant = g3::kAbsent;
  render::PreparedModel prepared;

  const g3::Model& model() const { return baked.model(); }

  /// Toon for a model with toon ramps, as MMD's have; otherwise PBR.
  int usualShading() const;

  /// For each node, whether it or an ancestor has a name that matches one of the shell patterns.
  /// Throws a Fault::Call for a pattern that matches nothing.
  std::vector<uint8_t> nodesUnder(std::span<const std::string> patterns) const;
};

struct PrepareSettings {
  std::optional<std::string> variant;  ///< Whose materials are made ready. The first that a pattern names, if any.
  std::optional<g3::colorf> color;     ///< Linear; for the parts that have none.
  bool keepsOrigin = false;            ///< Leaves a model at survey coordinates where it is.
};

std::shared_ptr<const LoadedModel> prepareModel(Document document, std::string name,
                                                const PrepareSettings& settings = {});

/// Imports and prepares. Unless the settings name a variant, the maps that only variants use are left out.
std::shared_ptr<const LoadedModel> loadModel(const std::filesystem::path& path, ImportSettings import,
                                             const DiagnosticSink& warn, const PrepareSettings& settings = {});

/// `model` itself, or one that shares its baked data and has the materials of another variant.
std::shared_ptr<const LoadedModel> withVariant(std::shared_ptr<const LoadedModel> model, int32_t variant);

}  // namespace meshkiln
