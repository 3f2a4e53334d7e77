// Validates files and folders.
#pragma once

#include "pipeline/validate/validate.hpp"
#include "tasks/options/option.hpp"
#include "tasks/run/task_context.hpp"
#include "tasks/validate/report.hpp"

namespace meshkiln {

struct ReportRequest {
  std::optional<ReportFormat> format;  ///< By default, that of the file's extension, or text.
  std::filesystem::path file = "-";
};

struct ValidationSettings {
  std::vector<std::filesystem::path> inputs;
  bool findsUsers = false;  ///< An input that is no model stands for the models that use it.
  ImportSettings import;
  std::string profile;  ///< A built-in name or a file; empty for no budgets.
  std::vector<IgnoreRule> ignores;
  bool warningsAsErrors = false;
  bool decodeTextures = false;
  std::filesystem::path baseline;
  std::filesystem::path newBaseline;
  ReportRequest report;
  std::vector<ReportRequest> moreReports;
  std::optional<Severity> show;  ///< As ReportStyle has it.
};

/// Those that decide the findings.
Options validationOptions(ValidationSettings& settings);
/// Those that say where the findings go.
Options reportOptions(ValidationSettings& settings);

/// Checks the models in parallel, and writes the new baseline if one is asked for. The order is findModels'.
std::vector<ModelReport> validateModels(const ValidationSettings& settings, TaskContext& context);

/// Also writes the reports. If none that people read is printed, says why the run failed. Returns whether it passed.
bool runValidation(const ValidationSettings& settings, TaskContext& context);

/// Tells the guard of the profile's files. An empty name gives no budgets.
Profile loadGuardedProfile(const std::string& name, OutputGuard& guard);

/// The profile's rules for a model, able to measure what `convert` would make of it.
Rules rulesOf(const Profile& profile, const std::filesystem::path& model);

}  // namespace meshkiln
