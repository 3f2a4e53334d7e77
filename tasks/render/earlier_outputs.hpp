// The files that earlier runs have written for one model.
#pragma once

#include "tasks/render/output_plan.hpp"
#include "tasks/run/task_context.hpp"

namespace meshkiln {

class EarlierOutputs {
 public:
  explicit EarlierOutputs(std::vector<ModelRecord> records);

  /// A record that was finished with these settings and this naming, of the files as they are now, whose outputs are
  /// all intact. Null if there is none.
  const ModelRecord* findFinished(const std::string& settings, const std::string& naming) const;

  /// Findings that were made with this fingerprint.
  std::optional<std::vector<Diagnostic>> findingsFor(const std::string& fingerprint) const;

  /// `wanted` with its size and checksum, if a run with this fingerprint wrote it and it is intact.
  std::optional<OutputRecord> findCurrent(OutputRecord wanted, const std::string& fingerprint) const;

  /// Whether a run has written the file, and it is unchanged.
  bool isOurs(const std::string& path) const;

  /// Those that are still there, but for the files of `plan`, which may be null.
  std::vector<OutputRecord> remaining(const OutputPlan* plan) const;

 private:
  struct Entry {
    const OutputRecord* output;
    const std::string* fingerprint;  ///< Null for an output that its record only remembers.
  };

  std::vector<ModelRecord> records_;
  std::multimap<std::string, Entry> byPath_;
};

/// A run with fewer frames or numbered views than the one before leaves files that seem to belong to it. Removes those
/// that are ours and unchanged, and warns of the rest.
void clearLeftovers(const OutputPlan& plan, const EarlierOutputs& earlier, TaskContext& context);

}  // namespace meshkiln
