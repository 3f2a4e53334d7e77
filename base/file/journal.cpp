#include "base/file/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/file/output_file.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kJournalSuffix = ".journal";

std::filesystem::path orHere(const std::filesystem::path& folder) { return folder.empty() ? "." : folder; }

}  // namespace

Journal::~Journal() {
  if (descriptor_ < 0) return;
  if (discarded_) ::unlink(path_.c_str());
  ::close(descriptor_);
}

size_t Journal::append(std::string_view text) {
  constexpr double kFlushSeconds = 0.25;
  const size_t offset = flushed_ + pending_.size();
  pending_ += text;
  if (!owner_.empty() && sinceFlush_.seconds() > kFlushSeconds) flush();
  return offset;
}

void Journal::flush() {
  if (descriptor_ < 0) {
    const FolderLock notYetAbandoned(owner_.parent_path());
    path_ = fmt::format("{}.{:08x}{}", owner_.string(), std::random_device()(), kJournalSuffix);
    descriptor_ = ::open(path_.c_str(), O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    if (descriptor_ < 0) throw systemError(owner_.string(), "cannot create its journal", errno);
    flock(descriptor_, LOCK_EX | LOCK_NB);
  }
  writeAll(descriptor_, pending_, owner_.string());
  flushed_ += pending_.size();
  pending_.clear();
  sinceFlush_ = {};
}

std::string Journal::read(size_t offset, size_t count) const {
  if (offset >= flushed_) return pending_.substr(offset - flushed_, count);
  std::string text(count, '\0');
  if (pread(descriptor_, text.data(), count, static_cast<off_t>(offset)) != static_cast<ssize_t>(count))
    throw systemError(path_.string(), "cannot read", errno);
  return text;
}

std::vector<std::filesystem::path> abandonedJournalsOf(const std::filesystem::path& owner) {
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> found;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(orHere(owner.parent_path()), ignored), end; entry != end;
       entry.increment(ignored)) {
    if (!entry->path().native().ends_with(kJournalSuffix) || entry->path().stem().stem() != owner.filename()) continue;
    const int descriptor = ::open(entry->path().c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) found.emplace_back(entry->last_write_time(ignored), entry->path());
    ::close(descriptor);
  }
  std::ranges::sort(found);
  std::vector<std::filesystem::path> paths;
  for (auto& [time, path] : found) paths.push_back(std::move(path));
  return paths;
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code reportedOnWriting;
  create_directories(orHere(folder), reportedOnWriting);
  descriptor_ = ::open(orHere(folder).c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY);
  while (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

}  // namespace meshkiln
