// Records as JSON. A manifest has one line for the run and one for each model, so that no step needs all of it at once.
#pragma once

#include "base/json/settings_file.hpp"
#include "tasks/manifest/record.hpp"

namespace meshkiln {

inline constexpr int kManifestVersion = 2;
inline constexpr std::string_view kRunLineStart = R"({"version":2,)", kRunLineEnd = R"("models":[)";
inline constexpr std::string_view kModelLineStart = R"({"name":)";  ///< The status or "adds" follows the name.

class RecordWriter {
 public:
  explicit RecordWriter(const std::filesystem::path& manifest);

  /// Each is one line, without its end.
  std::string line(const RunRecord& run) const;
  std::string line(const ModelRecord& model) const;
  /// For a journal: one more output of the model.
  std::string addition(const std::string& name, const OutputRecord& output) const;

 private:
  std::string relative(const std::filesystem::path& path) const;
  Json json(const OutputRecord& output) const;

  std::filesystem::path workingFolder_, folder_;
};

/// Reads any version. Every fault is a Fault::Call. `file` has the manifest's name, and `item` lies in it.
RunRecord readRunRecord(const SettingsFile& file);
ModelRecord readModelRecord(const SettingsFile& file, const Item& item);
OutputRecord readOutputRecord(const SettingsFile& file, const Item& item);

/// A model's name as it is, from how a manifest stores it.
std::string actualName(std::string stored);

}  // namespace meshkiln
