#include "tasks/validate/baseline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json/settings_file.hpp"
#include "tasks/validate/report.hpp"

namespace meshkiln {
namespace {

constexpr int kBaselineVersion = 1;
constexpr std::string_view kBaselineKeys[] = {"$schema", "version", "files"};
constexpr std::string_view kTotalKeys[] = {"count", "measured"};

}  // namespace

Baseline Baseline::load(const std::filesystem::path& path) {
  const SettingsFile file = SettingsFile::load(path, kBaselineVersion);
  file.expectKeys(file.root(), kBaselineKeys);
  Baseline baseline;
  baseline.file_ = path;
  for (const std::string& model : file.keys(file.root()["files"])) {
    const Item codes = file.root()["files"][model];
    for (const std::string& code : file.keys(codes)) {
      file.expectKeys(codes[code], kTotalKeys);
      Total& total = baseline.models_[model][code];
      total.count = codes[code]["count"].whole();
      if (total.count == 0) file.fail(codes[code]["count"], "this must be a whole number from 1 up");
      for (const Item& value : file.array(codes[code]["measured"])) total.measured.push_back(value.number());
      std::ranges::sort(total.measured, std::greater());
    }
  }
  return baseline;
}

Baseline Baseline::record(std::span<const ModelReport> reports, const std::filesystem::path& path) {
  Baseline baseline;
  baseline.file_ = path;
  for (const ModelReport& report : reports)
    if (Totals totals = totalsOf(report); !totals.empty()) baseline.models_[baseline.keyOf(report.path)] = totals;
  return baseline;
}

std::string Baseline::toJson() const {
  Json files = Json::object();
  for (const auto& [model, totals] : models_) {
    for (const auto& [code, total] : totals) {
      Json& entry = files[model][code] = {{"count", total.count}};
      for (const double value : total.measured) entry["measured"].push_back(jsonNumber(value));
    }
  }
  return jsonText({{"version", kBaselineVersion}, {"files", std::move(files)}});
}

void Baseline::removeKnown(ModelReport& report) const {
  const auto model = models_.empty() ? models_.end() : models_.find(keyOf(report.path));
  if (model == models_.end()) return;
  const Totals totals = totalsOf(report);
  report.known = std::erase_if(report.findings, [&](const Finding& finding) {
    const auto accepted = model->second.find(infoOf(finding.code).name), now = totals.find(infoOf(finding.code).name);
    if (accepted == model->second.end() || now == totals.end()) return false;
    const std::vector<double>&before = accepted->second.measured, &after = now->second.measured;
    return now->second.count <= accepted->second.count && after.size() <= before.size() &&
           std::equal(after.begin(), after.end(), before.begin(), std::less_equal());
  });
}

Baseline::Totals Baseline::totalsOf(const ModelReport& report) {
  Totals totals;
  for (const Finding& finding : report.findings) {
    if (finding.severity > Severity::Warning) continue;
    Total& total = totals[std::string(infoOf(finding.code).name)];
    total.count += finding.count;
    if (finding.measured && std::isfinite(*finding.measured)) total.measured.push_back(*finding.measured);
  }
  for (auto& [code, total] : totals) std::ranges::sort(total.measured, std::greater());
  return totals;
}

std::string Baseline::keyOf(const std::filesystem::path& model) const {
  const std::filesystem::path folder = absolute(file_).lexically_normal().parent_path();
  return printable(absolute(model).lexically_normal().lexically_relative(folder).string());
}

}  // namespace meshkiln
