#include "tasks/validate/report.hpp"

#include <fmt/core.h>

namespace meshkiln {
namespace {

std::string painted(std::string_view text, const char* escape, bool color) {
  return color ? fmt::format("\033[{}m{}\033[0m", escape, text) : std::string(text);
}

std::string counted(size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string summaryOf(const ReportTotals& totals, Severity shown) {
  std::string line = fmt::format("{} checked, {} failed: {}, {}", counted(totals.files, "model"), totals.failed,
                                 counted(totals.bySeverity[0], "error"), counted(totals.bySeverity[1], "warning"));
  if (const size_t notes = totals.bySeverity[2] + totals.bySeverity[3]; notes > 0)
    line += fmt::format(", {}{}", counted(notes, "note"), shown < Severity::Hint ? " (--show hint lists them)" : "");
  if (totals.known > 0) line += fmt::format("; {} in the baseline", totals.known);
  return line + '\n';
}

std::string textReport(std::span<const ModelReport> reports, bool color) {
  constexpr const char* kColors[] = {"1;31", "1;33", "1;36", "1;36"};
  std::string text;
  for (const ModelReport& report : reports) {
    for (const Finding& finding : report.findings) {
      const std::string line = finding.line > 0 ? fmt::format(":{}", finding.line) : "";
      text += fmt::format("{}: {}: {} {}\n", painted(printableLine(report.path.string()) + line, "1", color),
                          painted(nameOf(finding.severity), kColors[static_cast<size_t>(finding.severity)], color),
                          sentencesOf(finding), painted(fmt::format("[{}]", infoOf(finding.code).name), "2", color));
    }
  }
  return text;
}

}  // namespace

std::string sentencesOf(const Finding& finding) {
  std::string place = finding.offset ? fmt::format("byte {}", *finding.offset) : finding.pointer;
  if (!place.empty()) place += ": ";
  const std::string times = finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "";
  std::string_view cause = finding.message;
  if (cause.ends_with('.')) cause.remove_suffix(1);
  return printableLine(fmt::format("{}{}{}. {}.", place, cause, times, infoOf(finding.code).remedy));
}

std::string formatReport(std::span<const ModelReport> reports, const ReportStyle& style) {
  const Severity mildest =
      style.show.value_or(style.format == ReportFormat::OwnJson ? Severity::Hint : Severity::Warning);
  ReportTotals totals{reports.size()};
  std::vector<ModelReport> shown(reports.begin(), reports.end());
  for (ModelReport& report : shown) {
    totals.failed += report.countOf(Severity::Error) > 0 ? 1 : 0;
    totals.known += report.known;
    for (const Finding& finding : report.findings) ++totals.bySeverity[static_cast<size_t>(finding.severity)];
    std::erase_if(report.findings, [&](const Finding& finding) { return finding.severity > mildest; });
  }
  switch (style.format) {
    case ReportFormat::OwnJson:
      return jsonReport(shown, totals);
    case ReportFormat::Sarif:
      return sarifReport(shown, style.toolVersion);
    case ReportFormat::Junit:
      return junitReport(shown, totals);
    case ReportFormat::Github:
      return githubReport(shown) + summaryOf(totals, mildest);
    default:
      return textReport(shown, style.color) + summaryOf(totals, mildest);
  }
}

std::string explainCode(Code code) {
  constexpr const char* kUses[] = {"go on", "work around it, with a warning", "refuse the model"};
  const CodeInfo& info = infoOf(code);
  return fmt::format("{} ({})\n{}.\nRemedy: {}.\nAs a rule, render and convert {}.\n", info.name, nameOf(info.severity),
                     info.meaning, info.remedy, kUses[static_cast<size_t>(info.handling)]);
}

std::string codesPage() {
  constexpr const char* kUses[] = {"go on", "warn", "refuse"};
  std::string page =
      "# Codes\n\n"
      "What [`meshkiln validate`](validate.md) can report; `meshkiln validate --list-codes` prints this page.\n"
      "A code that the Khronos glTF validator also has keeps its name and severity.\n"
      "The third column is what `render` and `convert` do as a rule.\n\n"
      "| code | severity | others | meaning | remedy |\n|---|---|---|---|---|\n";
  for (const CodeInfo& info : allCodes())
    page += fmt::format("| `{}` | {} | {} | {}. | {}. |\n", info.name, nameOf(info.severity),
                        kUses[static_cast<size_t>(info.handling)], info.meaning, info.remedy);
  return page;
}

}  // namespace meshkiln
