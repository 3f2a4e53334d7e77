// Describes a model: its tree, clips, materials and sizes.
#pragma once

#include <filesystem>
#include <string>

#include "pipeline/import/import.hpp"
#include "tasks/options/pose_options.hpp"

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
