// The way in for every model format.
#pragma once

#include <filesystem>
#include <vector>

#include "pipeline/core/diagnostic.hpp"
#include "pipeline/core/document.hpp"
#include "pipeline/import/limits.hpp"

namespace meshkiln {

struct ImportSettings {
  std::vector<std::filesystem::path> searchPaths;  ///< Side files may lie here too.
  bool allowMissingTextures = false;
  InputLimits limits;
};

/// Reads a model whose every index and extent later stages can trust. Repairs go to `warn`.
/// Throws a Fault::Asset for what is unsafe or ambiguous, and a Fault::Call if there is no such file.
/// Every image that a material uses has pixels; the others are only measured.
Document importModel(const std::filesystem::path& path, const ImportSettings& settings, const DiagnosticSink& warn);

/// Whether a search of a folder should take this file, judged by its extension in any letter case.
bool isModelFile(const std::filesystem::path& path);

}  // namespace meshkiln
