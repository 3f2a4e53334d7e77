// What lets several runs, any of which may be killed, keep one record in a folder.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/system/stopwatch.hpp"

namespace meshkiln {

/// Text that only grows, kept beside `owner` under a new name so that it outlives a killed process. It reaches the disk
/// a few times a second, so a short run makes no file. For one thread at a time.
class Journal {
 public:
  /// An empty `owner` keeps all in memory.
  explicit Journal(std::filesystem::path owner) : owner_(std::move(owner)) {}
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  /// Returns the offset of the text. Throws a Fault::System.
  size_t append(std::string_view text);
  std::string read(size_t offset, size_t count) const;

  /// The file goes with this object, once what it holds is safe elsewhere.
  void discard() { discarded_ = true; }

 private:
  void flush();

  std::filesystem::path owner_, path_;
  int descriptor_ = -1;
  size_t flushed_ = 0;
  std::string pending_;
  Stopwatch sinceFlush_;
  bool discarded_ = false;
};

/// The journals beside `owner` that no living process keeps, oldest first.
std::vector<std::filesystem::path> abandonedJournalsOf(const std::filesystem::path& owner);

/// Waits for other processes that hold the folder, where the file system has locks. It makes the folder if need be.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace meshkiln
