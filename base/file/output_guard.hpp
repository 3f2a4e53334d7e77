// The one check between a run and the files that it could destroy.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "base/file/hash_set.hpp"

namespace meshkiln {

/// Leave to write one path, as often as need be. Only an OutputGuard gives it, and no OutputFile opens without it.
class OutputPermit {
 public:
  std::filesystem::path path() const { return path_; }

 private:
  friend class OutputGuard;
  explicit OutputPermit(const std::filesystem::path& path) : path_(path) {}

  std::string path_;  ///< A plan holds up to millions, and a path takes several times the memory.
};

/// What an output holds, which decides what it may replace.
enum class OutputContent : uint8_t {
  Other,
  Model,    ///< Of the format that its extension names, so it may replace a model that the run does not read.
  Renewed,  ///< As Other, where the file in its place is known to be an earlier output that no model uses.
};

/// Refuses an output that would replace a file that the run reads, a model by a file of another kind, or another
/// output of the run. Files are known by their identity on the disk, so links change nothing. It keeps about 16 bytes
/// for each. Any number of threads may use it at once.
class OutputGuard {
 public:
  using PathTest = std::function<bool(const std::filesystem::path&)>;

  explicit OutputGuard(PathTest isModel = {}) : isModel_(std::move(isModel)) {}

  /// A path that leads to no file is passed over.
  void noteInput(const std::filesystem::path& file);
  void noteInputs(std::span<const std::filesystem::path> files);

  /// For inputs that are costly to find. `survey` notes them. It runs at most once, and only when an output is about
  /// to replace a file for which `mayBeInput` holds. An empty `survey` withdraws the last one.
  void noteInputsOnDemand(PathTest mayBeInput, std::function<void()> survey);

  /// Throws a Fault::Call that names the path. A device or a pipe is always permitted.
  OutputPermit permit(const std::filesystem::path& path, OutputContent content = OutputContent::Other);

  /// Throws as permit() does if the file has since proved to be an input.
  void confirm(const OutputPermit& permit);

  /// Whether the run neither reads nor writes the file, so that it could be removed.
  bool isUnused(const std::filesystem::path& path, OutputContent content);

 private:
  bool isInput(const std::filesystem::path& path, OutputContent content);
  uint64_t placeOf(const std::filesystem::path& path);

  PathTest isModel_, mayBeInput_;
  std::mutex surveyMutex_;
  std::function<void()> survey_;
  std::mutex mutex_;  ///< Guards the rest.
  HashSet inputs_, outputs_;
  std::optional<std::string> lastFolder_;  ///< As it was spelt.
  std::string lastRealFolder_;
};

/// Whether bytes go straight to `path`, as to /dev/stdout or a named pipe, and replace nothing.
bool isWrittenInPlace(const std::filesystem::path& path);

}  // namespace meshkiln
