#include "pipeline/validate/validate.hpp"

#include <algorithm>
#include <exception>

#include "base/json/text.hpp"
#include "pipeline/import/common/context.hpp"
#include "pipeline/validate/content.hpp"

namespace meshkiln {
namespace {

void addLines(const std::filesystem::path& path, std::vector<Finding>& findings) {
  std::vector<std::string> pointers;
  for (const Finding& finding : findings) pointers.push_back(finding.pointer);
  if (std::ranges::all_of(pointers, &std::string::empty)) return;
  const SharedBytes file = mapFile(path);
  if (asText(file.bytes).starts_with("glTF")) return;
  const std::vector<int> lines = linesOf(asText(file.bytes), pointers);
  for (size_t i = 0; i < lines.size(); ++i)
    if (!pointers[i].empty()) findings[i].line = lines[i];
}

/// A profile must not pass a model merely because it could not be measured.
void reportUnmeasured(const Rules& rules, std::vector<Finding>& findings) {
  const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
  if (rules.budgets.limits.empty() || std::ranges::any_of(findings, isError)) return;
  findings.push_back(
      makeFinding(Code::BUDGET_UNMEASURED, "", "the model cannot be read, so its budgets are not checked"));
  rules.apply(findings);
}

}  // namespace

size_t ModelReport::countOf(Severity severity) const {
  return static_cast<size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

ModelReport validateModel(const std::filesystem::path& path, const ImportSettings& settings, const Rules& rules,
                          bool decodeTextures) {
  ImportContext context(path, settings, {.allFindings = true, .pixels = decodeTextures || rules.budgets.needBake()});
  ModelReport report{path};
  bool wasRead = false;
  try {
    if (std::optional<Document> document = runImport(context)) {
      checkContent(*document, context.findings);
      checkBudgets(std::move(*document), rules.budgets, context.findings);
      wasRead = true;
    }
    report.findings = context.findings.list();
    if (extensionOf(path) == ".gltf") addLines(path, report.findings);
  } catch (const std::exception& error) {  // Such as a lack of memory; the other models go on.
    if (const auto* ours = dynamic_cast<const Error*>(&error); ours != nullptr && ours->fault() == Fault::System) throw;
    context.findings.add(Code::IO_ERROR, "", std::string("cannot check the model: ") + error.what());
    report.findings = context.findings.list();
  }
  report.sources = context.sources;
  rules.apply(report.findings);
  if (!wasRead) reportUnmeasured(rules, report.findings);
  std::ranges::stable_sort(report.findings, {}, &Finding::severity);
  return report;
}

}  // namespace meshkiln
