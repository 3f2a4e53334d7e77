// One model to one header, blob or posed mesh.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tasks/convert/settings.hpp"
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
  bool rewritten = false;  ///< False if the output already held the same bytes, and keeps its time stamp.
  ModelSizes sizes;
  size_t vertices = 0;
  size_t triangles = 0;
  size_t textures = 0;
  size_t clips = 0;
  std::optional<FitOutcome> fit;
};

/// Throws an Error, and then leaves an earlier output as it was.
ConvertResult convert(const ConvertSettings& settings, TaskContext& context);

std::string reportAsText(const ConvertResult& result);

/// As schemas/convert-report.schema.json describes it.
std::string reportAsJson(const ConvertResult& result);

}  // namespace meshkiln
