#include "base/file/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

void writeAll(int descriptor, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw systemError(name, "cannot write", errno);
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  std::error_code failure;
  if (!fs::is_other(fs::status(path_, failure))) {
    if (path_.has_parent_path()) {
      fs::create_directories(path_.parent_path(), failure);
      if (failure) throw systemError(path_.string(), "cannot make its folder", failure.value());
    }
    // The name is random because machines of a cluster may share the folder.
    static thread_local std::random_device random;
    partial_ = path_.parent_path() / fmt::format(".meshkiln-{:08x}.part", random());
  }
  descriptor_ = ::open(partialPath().c_str(), O_WRONLY | O_CLOEXEC | (partial_.empty() ? 0 : O_CREAT | O_EXCL), 0666);
  if (descriptor_ < 0) throw systemError(path_.string(), "cannot create the file", errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void OutputFile::write(std::string_view bytes) const { writeAll(descriptor_, bytes, path_.string()); }

void OutputFile::commit() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw systemError(path_.string(), "cannot write", errno);
  if (!partial_.empty() && ::rename(partial_.c_str(), path_.c_str()) != 0)
    throw systemError(path_.string(), "cannot replace", errno);
  partial_.clear();
}

void writeOutput(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace meshkiln
