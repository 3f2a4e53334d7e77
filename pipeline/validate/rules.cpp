#include <fnmatch.h>

#include <algorithm>

#include "pipeline/validate/profile.hpp"

namespace meshkiln {
namespace {

std::vector<std::string> stepsOf(std::string_view path) {
  std::vector<std::string> steps;
  for (const std::filesystem::path& step : std::filesystem::path(path).relative_path())
    if (!step.empty() && step != ".") steps.push_back(step);
  return steps;
}

bool appliesTo(const ProfileLayer& layer, const std::filesystem::path& model) {
  if (layer.paths.empty()) return true;
  const std::string relative = absolute(model).lexically_normal().lexically_relative(layer.folder);
  return std::ranges::any_of(layer.paths, [&](const std::string& pattern) { return matchesPath(pattern, relative); });
}

}  // namespace

bool matchesPath(std::string_view pattern, std::string_view path) {
  const std::vector<std::string> steps = stepsOf(path);
  // Whether the pattern so far can end before each step.
  std::vector<bool> reached(steps.size() + 1, pattern.find('/') == std::string_view::npos);
  reached[0] = true;
  for (const std::string& part : stepsOf(pattern)) {
    std::vector<bool> next(reached.size());
    for (size_t i = 0; i < next.size(); ++i)
      next[i] = part == "**" ? reached[i] || (i > 0 && next[i - 1])
                             : i > 0 && reached[i - 1] && fnmatch(part.c_str(), steps[i - 1].c_str(), 0) == 0;
    reached = std::move(next);
  }
  return std::find(reached.begin(), reached.end(), true) != reached.end();
}

Rules Profile::rulesFor(const std::filesystem::path& model) const {
  Rules rules;
  for (const ProfileLayer& layer : layers) {
    if (!appliesTo(layer, model)) continue;
    for (const auto& [code, limit] : layer.limits) {
      if (limit)
        rules.budgets.limits[code] = *limit;
      else
        rules.budgets.limits.erase(code);
    }
    for (const auto& [code, severity] : layer.severities) rules.severities[code] = severity;
    rules.ignores.insert(rules.ignores.end(), layer.ignores.begin(), layer.ignores.end());
    rules.budgets.compact = layer.compact.value_or(rules.budgets.compact);
    rules.warningsAsErrors = layer.warningsAsErrors.value_or(rules.warningsAsErrors);
  }
  return rules;
}

void Rules::apply(std::vector<Finding>& findings) const {
  std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::any_of(ignores, [&](const IgnoreRule& rule) {
      return rule.code == finding.code && matchesPath(rule.pointer, finding.pointer);
    });
  });
  for (Finding& finding : findings) {
    if (const auto chosen = severities.find(finding.code); chosen != severities.end())
      finding.severity = chosen->second;
    if (warningsAsErrors && finding.severity == Severity::Warning) finding.severity = Severity::Error;
  }
}

}  // namespace meshkiln
