// Verdicts as text for people and for CI systems.
#pragma once

#include "base/json/text.hpp"
#include "base/text/printable.hpp"
#include "pipeline/validate/validate.hpp"

namespace meshkiln {

enum class ReportFormat : uint8_t { Text, OwnJson, Sarif, Junit, Github };

struct ReportStyle {
  ReportFormat format = ReportFormat::Text;
  std::optional<Severity> show;  ///< The mildest to list. By default JSON has all, and the others stop at warnings.
  bool color = false;
  std::string toolVersion;
};

std::string formatReport(std::span<const ModelReport> reports, const ReportStyle& style);

/// What `validate --explain` prints.
std::string explainCode(Code code);

/// The manual's page of codes, in Markdown.
std::string codesPage();

// For the writers of each format.

struct ReportTotals {
  size_t files = 0;
  size_t failed = 0;
  size_t known = 0;
  size_t bySeverity[4] = {};
};

std::string jsonReport(std::span<const ModelReport> reports, const ReportTotals& totals);
std::string sarifReport(std::span<const ModelReport> reports, const std::string& toolVersion);
std::string junitReport(std::span<const ModelReport> reports, const ReportTotals& totals);
std::string githubReport(std::span<const ModelReport> reports);

/// The place, the cause with its count, and the remedy, as sentences.
std::string sentencesOf(const Finding& finding);

/// A whole number is written without a fraction.
Json jsonNumber(double value);

}  // namespace meshkiln
