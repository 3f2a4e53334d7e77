#include "pipeline/core/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "pipeline/core/diagnostic.hpp"

namespace meshkiln {
namespace {

void writeAndClose(const std::filesystem::path& path, int flags, std::string_view bytes, const std::string& name) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) throw systemError(name, "cannot create the file", errno);
  try {
    writeAll(descriptor, bytes, name);
  } catch (...) {
    ::close(descriptor);
    throw;
  }
  if (::close(descriptor) != 0) throw systemError(name, "cannot write", errno);
}

}  // namespace

void writeAll(int descriptor, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw systemError(name, "cannot write", errno);
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void writeOutput(const std::filesystem::path& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  std::error_code failure;
  if (fs::is_other(fs::status(path, failure))) return writeAndClose(path, 0, bytes, path.string());

  if (path.has_parent_path()) {
    fs::create_directories(path.parent_path(), failure);
    if (failure) throw systemError(path.string(), "cannot make its folder", failure.value());
  }
  // The name is random because machines of a cluster may share the folder.
  const fs::path partial = path.parent_path() / fmt::format(".meshkiln-{:08x}.part", std::random_device()());
  try {
    writeAndClose(partial, O_CREAT | O_EXCL, bytes, path.string());
    if (::rename(partial.c_str(), path.c_str()) != 0) throw systemError(path.string(), "cannot replace", errno);
  } catch (...) {
    fs::remove(partial, failure);
    throw;
  }
}

}  // namespace meshkiln
