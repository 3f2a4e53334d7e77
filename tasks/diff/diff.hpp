// Compares two pictures, two models, or two folders of either, by their pixels.
#pragma once

#include "meshkiln/renderer/compare.hpp"
#include "pipeline/import/import.hpp"
#include "staging/view_settings.hpp"
#include "tasks/options/option.hpp"
#include "tasks/run/task_context.hpp"

namespace meshkiln {

enum class DiffFormat : uint8_t { Text, OwnJson, Markdown, Html };

struct DiffSettings {
  std::filesystem::path first, second;
  std::filesystem::path output;      ///< A PNG for the worst pair, a folder for each model's pictures, or the report.
  std::optional<DiffFormat> format;  ///< By default, that of the output's extension, or text.
  std::string pictureUrl;            ///< Where a Markdown report's pictures will be served from.
  std::string profile;               ///< For the findings of changed models.
  float threshold = 40;              ///< The lowest PSNR of any one picture that passes, in decibels.
  float minSsim = 0;
  bool exact = false;
  int angles = 6;
  int times = 4;  ///< In each clip.
  ViewSettings view{.appearance = {.look = {.frame = {.width = 512, .height = 512}}}};
  ImportSettings import;
};

Options diffOptions(DiffSettings& settings);

/// Pairs of pictures, added up.
struct DiffTally {
  size_t pictures = 0;
  render::Difference total, worst;
  std::string worstName;
  double lowestSsim = 1;
  bool differsFinely = false;           ///< In what 8 bits do not show.
  std::vector<std::string> mismatches;  ///< Of sizes, counts, timing or data, which no threshold excuses.
  Plane<Rgba8> before, after;           ///< The worst pair.

  void add(const std::string& name, const Plane<Rgba8>& a, const Plane<Rgba8>& b);
  /// Names in `other` get `prefix` before them.
  void add(const std::string& prefix, const DiffTally& other);

  bool isIdentical() const { return mismatches.empty() && total.squaredError == 0 && !differsFinely; }
  bool passes(const DiffSettings& settings) const;
};

/// What a reviewer wants to know of one version of a model.
struct ModelFacts {
  size_t triangles = 0, textures = 0, clips = 0;
  size_t bytes = 0;  ///< With its side files.
};

enum class ReviewStatus : uint8_t { Same, Changed, Added, Removed, Failed };
inline constexpr std::string_view kReviewStatusNames[] = {"same", "changed", "added", "removed", "failed"};

struct ModelReview {
  std::string path;  ///< Below either folder.
  ReviewStatus status = ReviewStatus::Same;
  bool equalBytes = false;         ///< With its side files, so it was not drawn.
  std::vector<std::string> notes;  ///< Mismatches, or why it failed.
  std::optional<double> psnr;      ///< Of its worst picture.
  std::string worstName;
  std::optional<ModelFacts> before, after;
  std::vector<Diagnostic> newFindings;
  std::array<std::string, 3> pictures;  ///< PNG files, or empty: before, after and heat map.
};

inline constexpr std::string_view kReviewPictureNames[] = {"before", "after", "heat"};

struct DiffResult {
  DiffTally tally;
  bool ofFolders = false;           ///< Of models.
  std::vector<ModelReview> models;  ///< Also of a lone pair, for Markdown and HTML.
  bool same = false;                ///< Within the thresholds.
};

/// Compares, writes the outputs and prints the report. Returns whether the two are the same within the thresholds.
bool runDiff(const DiffSettings& settings, TaskContext& context);

}  // namespace meshkiln
