// Reads a manifest, or the journal of a killed run, a model at a time.
#pragma once

#include <unordered_map>

#include "tasks/manifest/record.hpp"

namespace meshkiln {

inline constexpr std::string_view kManifestStem = "meshkiln-manifest";

class ManifestFile {
 public:
  /// Throws a Fault::Call. The models of other shards are left out unless `withOtherShards`.
  explicit ManifestFile(const std::filesystem::path& path, bool withOtherShards = false);

  const RunRecord& run() const { return run_; }
  /// Of the names of all its models, in order.
  const std::string& listChecksum() const { return listChecksum_; }

  size_t size() const { return entries_.size(); }
  const std::string& name(size_t model) const { return entries_[model].name; }
  std::optional<size_t> find(const std::string& name) const;
  /// From any thread. Throws a Fault::Call.
  ModelRecord read(size_t model) const;
  /// The record as it is stored, if its status says that it was finished. Copying it is many times faster than read().
  std::optional<std::string> finishedLine(size_t model) const;

 private:
  struct Entry {
    std::string name;
    std::vector<std::string_view> lines;  ///< Its record, and then what a journal has added to it.
  };

  bool indexLines(std::string_view text, bool withOtherShards);
  bool indexLine(std::string_view line, bool withOtherShards);
  void rewriteAsLines();

  std::filesystem::path path_;
  SharedBytes file_;
  bool mapped_ = true;
  RunRecord run_;
  std::string listChecksum_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> positions_;
};

/// From a model's line in the manifest at `path`.
ModelRecord parseModelLine(const std::filesystem::path& path, std::string_view line);

/// `whole` itself for a run of one shard.
std::filesystem::path manifestOfShard(const std::filesystem::path& whole, Shard shard);

/// The manifests that shards have left beside `whole`, in name order.
std::vector<std::filesystem::path> shardManifestsOf(const std::filesystem::path& whole);

/// The inverse of manifestOfShard().
std::filesystem::path wholeManifestOf(const std::filesystem::path& path);

}  // namespace meshkiln
