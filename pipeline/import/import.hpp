// The way in for every model format.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "meshkiln/diagnostic.hpp"
#include "pipeline/document/document.hpp"
#include "pipeline/import/common/limits.hpp"

namespace meshkiln {

enum class UpAxis : uint8_t { X, Y, Z };

struct ImportSettings {
  std::vector<std::filesystem::path> searchPaths;   ///< Side files may lie here too.
  std::vector<std::filesystem::path> inputFolders;  ///< And here: the folders among the inputs of the call.
  bool allowMissingTextures = false;
  bool usualMaterialsOnly = false;  ///< Materials that only variants use lose their maps, which are then not decoded.
  uint32_t texturesWanted = UINT32_MAX;  ///< A bit for each g3::MapRole. Others are neither looked for nor decoded.
  bool alphaMapsOnly = false;            ///< Nor are the base colour maps of opaque materials.
  InputLimits limits;
  std::vector<std::filesystem::path> motions;  ///< Files whose clips go before the model's own.
  // Each of these replaces what the file says, or what its format implies.
  std::optional<UpAxis> up;
  std::optional<float> unitScale;  ///< Metres in one of the file's units.
  std::optional<float> tickRate;   ///< Ticks in a second, for formats that count time in ticks.
  int ikIterations = 0;            ///< The least that an MMD model's IK chains get.
};

/// Reads a model whose every index and extent later stages can trust. Repairs go to `warn`.
/// Throws a Fault::Asset for what is unsafe or ambiguous, and a Fault::Call if there is no such file.
/// Every image that a material uses has pixels; the others are only measured.
Document importModel(const std::filesystem::path& path, const ImportSettings& settings, const DiagnosticSink& warn);

/// As above, for a model in memory. `name` gives its format and the folder of its side files, and need not exist.
Document importModel(std::span<const uint8_t> file, const std::filesystem::path& name, const ImportSettings& settings, const DiagnosticSink& warn);

/// Whether a search of a folder should take this file, judged by its extension in any letter case.
bool isModelFile(const std::filesystem::path& path);

}  // namespace meshkiln
