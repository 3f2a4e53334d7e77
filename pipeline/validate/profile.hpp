// A project's budgets, and which findings it cares about. docs/validate.md describes the file.
#pragma once

#include <filesystem>
#include <optional>

#include "pipeline/validate/budgets.hpp"

namespace meshkiln {

struct IgnoreRule {
  Code code;
  std::string pointer;  ///< A pattern; empty for every place.
};

/// What applies to one model.
struct Rules {
  Budgets budgets;
  std::map<Code, Severity> severities;
  std::vector<IgnoreRule> ignores;
  bool warningsAsErrors = false;

  /// Drops ignored findings, and gives the rest their severities.
  void apply(std::vector<Finding>& findings) const;
};

/// Changes to the rules: a profile's own, or one of its overrides.
struct ProfileLayer {
  std::filesystem::path folder;                    ///< Absolute. `paths` are relative to it.
  std::vector<std::string> paths;                  ///< Patterns; none for every model.
  std::map<Code, std::optional<uint64_t>> limits;  ///< No value lifts the limit.
  std::map<Code, Severity> severities;
  std::vector<IgnoreRule> ignores;
  std::optional<bool> compact;
  std::optional<bool> warningsAsErrors;
  std::filesystem::path file;  ///< That it was read from.
};

struct Profile {
  std::vector<ProfileLayer> layers;  ///< Later ones win.

  Rules rulesFor(const std::filesystem::path& model) const;
};

/// Reads a built-in profile or a file. Throws a Fault::Call for any fault in it.
Profile loadProfile(const std::string& nameOrPath);

/// As loadProfile, for the text of the file at `path`.
Profile parseProfile(std::string_view text, const std::filesystem::path& path);

/// Throws a Fault::Call that suggests the nearest code.
Code parseCode(std::string_view name);

/// Whether `pattern` names `path` or a folder above it. `*` and `?` stay within one step, and `**` spans any number.
/// A pattern without a slash may match at any depth.
bool matchesPath(std::string_view pattern, std::string_view path);

}  // namespace meshkiln
