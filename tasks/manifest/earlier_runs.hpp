// What earlier runs into the same place have written, and which of it is still current.
#pragma once

#include "tasks/manifest/manifest_file.hpp"

namespace meshkiln {

/// A checksum of `settings` and of the contents of the record's input and side files.
std::string fingerprintOf(const std::string& settings, const ModelRecord& model);

/// The manifest at `path` and then its abandoned journals, as far as they exist. One that cannot be read is passed
/// over with a warning.
std::vector<ManifestFile> openManifests(const std::filesystem::path& path, const DiagnosticSink& warn);

class EarlierRuns {
 public:
  EarlierRuns() = default;
  /// Opens the manifest at `whole`, those of its shards, and what killed runs of `shard` have left.
  EarlierRuns(const std::filesystem::path& whole, Shard shard, const DiagnosticSink& warn);

  /// All that is known of a model, however stale. Their inputs are taken to be `input`, which may have moved.
  std::vector<ModelRecord> recordsOf(const std::string& name, const std::filesystem::path& input) const;

 private:
  std::vector<ManifestFile> files_;
};

}  // namespace meshkiln
