#include "pipeline/findings/findings.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

std::string findingKey(Code code, const std::string& pointer) {
  return std::to_string(static_cast<int>(code)) + ' ' + pointer;
}

}  // namespace

Finding makeFinding(Code code, std::string pointer, std::string message) {
  const CodeInfo& info = infoOf(code);
  return {code, info.severity, info.handling, std::move(pointer), std::move(message)};
}

Diagnostic toDiagnostic(const Finding& finding, std::string file) {
  const CodeInfo& info = infoOf(finding.code);
  std::string place = finding.pointer;
  if (finding.offset) place = "byte " + std::to_string(*finding.offset);
  if (place.empty() && finding.line > 0) place = "line " + std::to_string(finding.line);
  return {std::string(info.name), finding.severity,         std::move(file), std::move(place),
          finding.message,        std::string(info.remedy), finding.count};
}

Finding& Findings::add(Code code, std::string pointer, std::string message, size_t count) {
  Finding finding = makeFinding(code, std::move(pointer), std::move(message));
  finding.count = count;
  return add(std::move(finding));
}

Finding& Findings::add(Finding finding) {
  const auto [position, isNew] = positions_.try_emplace(findingKey(finding.code, finding.pointer), list_.size());
  if (isNew) return list_.emplace_back(std::move(finding));
  Finding& first = list_[position->second];
  first.count += finding.count;
  first.handling = std::max(first.handling, finding.handling);
  return first;
}

Finding* Findings::find(Code code, const std::string& pointer) {
  const auto found = positions_.find(findingKey(code, pointer));
  return found == positions_.end() ? nullptr : &list_[found->second];
}

const Finding* Findings::firstRefusal() const {
  const auto found = std::ranges::find(list_, Handling::Refuse, &Finding::handling);
  return found == list_.end() ? nullptr : &*found;
}

}  // namespace meshkiln
