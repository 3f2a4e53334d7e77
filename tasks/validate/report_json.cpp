// meshkiln's own JSON, and SARIF 2.1.0.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/file/checksum.hpp"
#include "base/text/markup.hpp"
#include "tasks/validate/report.hpp"

namespace meshkiln {
namespace {

constexpr int kReportVersion = 1;

void addAmounts(const Finding& finding, Json& object) {
  object["count"] = finding.count;
  if (finding.measured) object["measured"] = jsonNumber(*finding.measured);
  if (finding.allowed) object["allowed"] = jsonNumber(*finding.allowed);
}

Json findingJson(const Finding& finding) {
  const CodeInfo& info = infoOf(finding.code);
  Json object = Json::object();
  object["code"] = info.name;
  object["severity"] = nameOf(finding.severity);
  object["pointer"] = finding.pointer;
  object["message"] = finding.message;
  object["remedy"] = info.remedy;
  addAmounts(finding, object);
  if (finding.line > 0) object["line"] = finding.line;
  if (finding.offset) object["offset"] = *finding.offset;
  return object;
}

const char* sarifLevel(Severity severity) { return severity > Severity::Warning ? "note" : nameOf(severity); }

/// Code scanning wants a path from the repository's root, which is where a workflow runs.
std::string uriOf(const std::filesystem::path& path) {
  const std::filesystem::path below =
      absolute(path).lexically_normal().lexically_relative(std::filesystem::current_path());
  if (path.is_absolute() && *below.begin() == "..") return "file://" + escapeUrlPath(path.lexically_normal().string());
  return escapeUrlPath(below.string());
}

Json sarifRule(const CodeInfo& info) {
  Json rule = Json::object();
  rule["id"] = info.name;
  rule["shortDescription"]["text"] = std::string(info.meaning) + '.';
  rule["name"] = info.name;
  rule["fullDescription"]["text"] = fmt::format("{}. {}.", info.meaning, info.remedy);
  rule["help"]["text"] = std::string(info.remedy) + '.';
  rule["properties"]["problem.severity"] = info.severity > Severity::Warning ? "recommendation" : nameOf(info.severity);
  rule["defaultConfiguration"]["level"] = sarifLevel(info.severity);
  return rule;
}

Json sarifResult(const ModelReport& report, const Finding& finding, size_t ruleIndex) {
  Json location = Json::object(), result = Json::object();
  location["physicalLocation"]["artifactLocation"]["uri"] = uriOf(report.path);
  const int line = std::max(finding.line, 1);  // GitHub needs a whole region, even in a binary file.
  location["physicalLocation"]["region"] = {
      {"startLine", line}, {"startColumn", 1}, {"endLine", line}, {"endColumn", 1}};
  // Neither lines nor amounts are part of it, so an alert outlives edits to the model.
  const std::string identity = fmt::format("{} {} {}", uriOf(report.path), infoOf(finding.code).name, finding.pointer);
  result["partialFingerprints"]["primaryLocationLineHash"] = checksumOf(asBytes(identity)) + ":1";
  if (!finding.pointer.empty()) location["logicalLocations"][0]["fullyQualifiedName"] = finding.pointer;
  std::string text;
  for (const char c : sentencesOf(finding))
    text.append(c == '{' || c == '}' ? 2 : 1, c);  // One brace is a placeholder.
  result["ruleId"] = infoOf(finding.code).name;
  result["ruleIndex"] = ruleIndex;
  result["level"] = sarifLevel(finding.severity);
  result["message"]["text"] = text;
  result["locations"].push_back(std::move(location));
  addAmounts(finding, result["properties"]);
  return result;
}

}  // namespace

Json jsonNumber(double value) {
  return std::fabs(value) < 0x1p53 && value == std::floor(value) ? Json(static_cast<int64_t>(value)) : Json(value);
}

std::string jsonReport(std::span<const ModelReport> reports, const ReportTotals& totals) {
  Json root = {{"version", kReportVersion}, {"files", Json::array()}};
  for (const ModelReport& report : reports) {
    Json& file = root["files"].emplace_back(Json{{"path", report.path.string()}, {"findings", Json::array()}});
    for (const Finding& finding : report.findings) file["findings"].push_back(findingJson(finding));
  }
  root["summary"] = {{"files", totals.files},          {"failed", totals.failed},
                     {"errors", totals.bySeverity[0]}, {"warnings", totals.bySeverity[1]},
                     {"infos", totals.bySeverity[2]},  {"hints", totals.bySeverity[3]},
                     {"baselined", totals.known}};
  return jsonText(root);
}

std::string sarifReport(std::span<const ModelReport> reports, const std::string& toolVersion) {
  Json rules = Json::array(), run = {{"results", Json::array()}};
  std::map<Code, size_t> ruleIndices;
  for (const ModelReport& report : reports) {
    for (const Finding& finding : report.findings) {
      const auto [rule, isNew] = ruleIndices.try_emplace(finding.code, rules.size());
      if (isNew) rules.push_back(sarifRule(infoOf(finding.code)));
      run["results"].push_back(sarifResult(report, finding, rule->second));
    }
  }
  run["tool"]["driver"] = {{"name", "meshkiln"}, {"version", toolVersion}, {"rules", std::move(rules)}};
  return jsonText({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({std::move(run)})}});
}

}  // namespace meshkiln
