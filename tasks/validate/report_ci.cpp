// JUnit XML, and GitHub's workflow commands.
#include <fmt/core.h>

#include <algorithm>

#include "tasks/validate/report.hpp"

namespace meshkiln {
namespace {

/// `escape` formats the byte of each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special, fmt::format_string<int> escape) {
  std::string result;
  for (const char c : printable(text))
    result += special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format(escape, int{c});
  return result;
}

std::string xmlText(std::string_view text) { return escaped(text, "<>&\"", "&#{};"); }

std::string junitCase(const ModelReport& report) {
  std::string errors, others;
  for (const Finding& finding : report.findings)
    (finding.severity == Severity::Error ? errors : others) += fmt::format(
        "{}: {} [{}]\n", nameOf(finding.severity), xmlText(sentencesOf(finding)), infoOf(finding.code).name);
  std::string xml = fmt::format("    <testcase classname=\"meshkiln.validate\" name=\"{}\" time=\"0\">\n",
                                xmlText(report.path.string()));
  if (!errors.empty())
    xml += fmt::format("      <failure type=\"{}\" message=\"{}\">{}</failure>\n", infoOf(report.findings[0].code).name,
                       xmlText(report.findings[0].message), errors);
  if (!others.empty()) xml += fmt::format("      <system-out>{}</system-out>\n", others);
  return xml + "    </testcase>\n";
}

}  // namespace

std::string junitReport(std::span<const ModelReport> reports, const ReportTotals& totals) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"{0}\" failures=\"{1}\">\n"
      "  <testsuite name=\"meshkiln validate\" tests=\"{0}\" failures=\"{1}\" errors=\"0\" time=\"0\">\n",
      totals.files, totals.failed);
  for (const ModelReport& report : reports) xml += junitCase(report);
  return xml + "  </testsuite>\n</testsuites>\n";
}

std::string githubReport(std::span<const ModelReport> reports) {
  std::string text;
  // The runner annotates only ten of each kind, and its log shows only the message. So every model's first finding
  // comes before any model's second, and each message says all.
  size_t most = 0;
  for (const ModelReport& report : reports) most = std::max(most, report.findings.size());
  for (size_t rank = 0; rank < most; ++rank) {
    for (const ModelReport& report : reports) {
      if (rank >= report.findings.size()) continue;
      const Finding& finding = report.findings[rank];
      const std::string path = report.path.lexically_normal().string();
      const std::string_view code = infoOf(finding.code).name;
      text += fmt::format(
          "::{} file={},{}title={}::{}\n", finding.severity > Severity::Warning ? "notice" : nameOf(finding.severity),
          escaped(path, "%:,", "%{:02X}"), finding.line > 0 ? fmt::format("line={},", finding.line) : "", code,
          escaped(fmt::format("{}: {} [{}]", printableLine(path), sentencesOf(finding), code), "%", "%{:02X}"));
    }
  }
  return text;
}

}  // namespace meshkiln
