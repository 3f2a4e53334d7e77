#include "base/file/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <system_error>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kPartPrefix = ".meshkiln-", kPartSuffix = ".part";

/// The name is random because machines of a cluster may share the folder.
std::filesystem::path partialBeside(const std::filesystem::path& path) {
  static thread_local std::random_device random;
  return path.parent_path() / fmt::format("{}{:08x}{}", kPartPrefix, random(), kPartSuffix);
}

/// Returns -1 where the file system has no such files, or there is no /proc through which to name one.
int openNameless(const std::filesystem::path& folder) {
  static const bool kCanName = access("/proc/self/fd", X_OK) == 0;
  return kCanName ? ::open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
}

}  // namespace

void writeAll(int descriptor, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw systemError(name, "cannot write", errno);
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

OutputFile::OutputFile(const OutputPermit& permit) : path_(permit.path()) {
  if (isWrittenInPlace(path_)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_APPEND);
  } else {
    std::error_code failure;
    if (path_.has_parent_path()) create_directories(path_.parent_path(), failure);
    if (failure) throw systemError(path_.string(), "cannot make its folder", failure.value());
    descriptor_ = openNameless(path_.parent_path());
    nameless_ = descriptor_ >= 0;
    if (!nameless_) {
      partial_ = partialBeside(path_);
      descriptor_ = ::open(partial_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
      if (descriptor_ >= 0) flock(descriptor_, LOCK_EX | LOCK_NB);  // Tells removeAbandonedParts() that we live.
    }
  }
  if (descriptor_ < 0) throw systemError(path_.string(), "cannot create the file", errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void OutputFile::write(std::string_view bytes) const { writeAll(descriptor_, bytes, path_.string()); }

/// A link cannot replace a file, so an occupied path is reached through a partial name.
void OutputFile::giveName() {
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
  const auto linkAs = [&](const std::filesystem::path& name) {
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (linkAs(path_)) return;
  const std::filesystem::path partial = partialBeside(path_);
  if (errno != EEXIST || !linkAs(partial)) throw systemError(path_.string(), "cannot create the file", errno);
  partial_ = partial;
}

void OutputFile::commit() {
  if (nameless_) giveName();
  if (::close(std::exchange(descriptor_, -1)) != 0) throw systemError(path_.string(), "cannot write", errno);
  if (!partial_.empty() && ::rename(partial_.c_str(), path_.c_str()) != 0)
    throw systemError(path_.string(), "cannot replace", errno);
  partial_.clear();
}

void writeOutput(const OutputPermit& permit, std::string_view bytes) {
  OutputFile file(permit);
  file.write(bytes);
  file.commit();
}

void removeAbandonedParts(const std::filesystem::path& folder) {
  constexpr std::chrono::seconds kGrace(10);  // A living run holds no lock just as it opens or commits a file.
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kPartPrefix) || !name.ends_with(kPartSuffix) ||
        entry->last_write_time(ignored) > std::filesystem::file_time_type::clock::now() - kGrace)
      continue;
    const int descriptor = ::open(entry->path().c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) ::unlink(entry->path().c_str());
    ::close(descriptor);
  }
}

}  // namespace meshkiln
