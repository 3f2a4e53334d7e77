// Describes a model: its tree, clips, materials and sizes.
#pragma once

#include <filesystem>
#include <string>

#include "tasks/options/pose_options.hpp"
#include "pipeline/import/import.hpp"

namespace meshkiln {

struct InspectSettings {
  std::filesystem::path model;
  ImportSettings import;
  PoseSettings pose;
  bool json = false;  ///< As schemas/inspect.schema.json describes it.
};

Options inspectOptions(InspectSettings& settings);

std::string inspect(const InspectSettings& settings, const DiagnosticSink& warn);

}  // namespace meshkiln
