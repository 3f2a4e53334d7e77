// Models to headers, blobs, glTF or posed meshes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tasks/convert/recipe.hpp"
#include "tasks/run/task_context.hpp"

namespace meshkiln {

/// What --fit chose.
struct FitOutcome {
  size_t budget = 0;
  double psnr = 0;                  ///< Decibels against the source, over all views; infinite if they are equal.
  std::vector<std::string> gaveUp;  ///< In words, with the options that would do the same.
};

struct ConvertResult {
  std::filesystem::path output;
  size_t fileBytes = 0;
  bool rewritten = false;  ///< False if the output already held the same bytes.
  ModelSizes sizes;
  Counts counts;
  bool isForRuntime = false;  ///< Otherwise nothing poses it, and its bytes are a file's.
  std::optional<FitOutcome> fit;
};

struct Conversions {
  std::vector<ConvertResult> results;
  bool isBatch = false;  ///< There were several models, or a folder.
  size_t failures = 0;
};

/// A model that fails leaves its earlier output as it was. Among several it is reported; alone, its Error is thrown.
Conversions convert(const ConvertSettings& settings, TaskContext& context);

std::string reportAsText(const Conversions& conversions);
/// As schemas/convert-report.schema.json describes it.
std::string reportAsJson(const Conversions& conversions);

}  // namespace meshkiln
