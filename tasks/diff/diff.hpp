// Compares two images, two folders of frames or two models, by their pixels.
#pragma once

#include "meshkiln/renderer/compare.hpp"
#include "pipeline/import/import.hpp"
#include "staging/view_settings.hpp"

namespace meshkiln {

struct DiffSettings {
  std::filesystem::path first, second;
  std::filesystem::path heatMap;
  float threshold = 40;  ///< The lowest PSNR of any one picture that passes, in decibels.
  float minSsim = 0;
  bool exact = false;
  int angles = 6;
  int times = 4;  ///< In each clip.
  ViewSettings view{.appearance = {.look = {.frame = {.width = 512, .height = 512}}}};
  ImportSettings import;
};

Options diffOptions(DiffSettings& settings);

struct DiffResult {
  size_t pictures = 0;
  render::Difference total;
  render::Difference worst;
  std::string worstName;
  double lowestSsim = 1;
  std::vector<std::string> mismatches;  ///< Of sizes, frames or clips, which no threshold excuses.
  bool same = false;                    ///< Within the thresholds.
};

/// Also writes the heat map of the worst picture, if one is asked for.
DiffResult runDiff(const DiffSettings& settings, const DiagnosticSink& warn);

std::string diffAsText(const DiffResult& result);

/// As schemas/diff-report.schema.json describes it.
std::string diffAsJson(const DiffResult& result);

}  // namespace meshkiln
