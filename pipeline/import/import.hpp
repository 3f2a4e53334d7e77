// The way in for every model format.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "meshkiln/diagnostic.hpp"
#include "pipeline/document/document.hpp"
#include "pipeline/import/common/settings.hpp"

namespace meshkiln {

/// Reads a model whose every index and extent later stages can trust. Repairs go to `warn`.
/// Throws a Fault::Asset for what is unsafe or ambiguous, and a Fault::Call if there is no such file.
/// Every image that a material uses has pixels; the others are only measured.
Document importModel(const std::filesystem::path& path, const ImportSettings& settings, const DiagnosticSink& warn);

/// As above, for a model in memory. `name` gives its format and the folder of its side files, and need not exist.
Document importModel(Bytes file, const std::filesystem::path& name, const ImportSettings& settings,
                     const DiagnosticSink& warn);

class ImportContext;

/// Runs the importer for the context's path, then the checks that follow every importer.
/// Returns nothing if the model is refused; the context's findings then say why.
std::optional<Document> runImport(ImportContext& context);
/// As above, with the model's bytes given.
std::optional<Document> runImport(Bytes file, ImportContext& context);

/// Whether a search of a folder should take this file, judged by its extension in any letter case.
bool isModelFile(const std::filesystem::path& path);

}  // namespace meshkiln
