// Keeps the manifest of a run up to date, in time and memory that do not grow with each model.
#pragma once

#include <map>

#include "base/file/journal.hpp"
#include "tasks/manifest/manifest_file.hpp"
#include "tasks/manifest/record_json.hpp"

namespace meshkiln {

/// What happens goes to a journal at once. The manifest itself is written at ever longer intervals and at the end, and
/// keeps what other runs, even those at work now, have recorded of other models. Any thread may call it.
class ManifestKeeper {
 public:
  /// `blanks` has the name, input and status of each model of the run. Without a permit, nothing is written.
  ManifestKeeper(std::optional<OutputPermit> output, RunRecord run, RecordList blanks);

  /// `record` is of a model whose outputs are about to be written.
  void begin(size_t model, ModelRecord record);
  void add(size_t model, const OutputRecord& output);
  /// The record that was begun, with what has been added.
  ModelRecord take(size_t model);
  void finish(size_t model, const ModelRecord& record);

  /// Writes the manifest if it is time to.
  void checkpoint();
  /// Writes it for the last time.
  void close();
  /// For a run that has failed with nothing to remember.
  void abandon() { journal_.discard(); }

  /// Those of this run, then those that the manifest keeps of others whose models exist. After close().
  RecordList records();

 private:
  struct Place {
    size_t offset = 0, size = 0;  ///< In the journal.
  };

  void save();
  std::optional<std::string> lineToKeep(std::span<const ManifestFile> stored, const std::string& name) const;
  std::string lineOf(size_t model, std::span<const ManifestFile> stored);

  std::optional<OutputPermit> output_;
  std::filesystem::path path_;
  RunRecord run_;
  RecordList blanks_;
  RecordWriter writer_;

  std::mutex mutex_;  ///< Guards the rest.
  Journal journal_;
  std::vector<Place> finished_;
  std::map<size_t, ModelRecord> begun_;
  std::vector<std::string> others_;  ///< Names.
  Stopwatch age_;
  double nextSave_ = 1;  ///< An age in seconds.
};

}  // namespace meshkiln
