// Which outputs of earlier runs are still current.
#pragma once

#include "tasks/run/manifest.hpp"

namespace meshkiln {

/// A checksum of `settings` and of the contents of the record's input and side files.
std::string fingerprintOf(const std::string& settings, const ModelRecord& model);

class EarlierRuns {
 public:
  EarlierRuns() = default;

  /// Reads the manifest at `whole` and those of its shards. One that cannot be read is passed over with a warning.
  EarlierRuns(const std::filesystem::path& whole, const DiagnosticSink& warn);

  /// The last word on a model, however stale.
  const ModelRecord* latest(const std::string& name) const;

  /// Fills in what earlier runs with the same fingerprint knew of the model, and their outputs, which may since have
  /// been changed.
  void recall(const std::string& settings, ModelRecord& model) const;

 private:
  std::multimap<std::string, ModelRecord> records_;
};

}  // namespace meshkiln
