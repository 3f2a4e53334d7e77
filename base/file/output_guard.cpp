#include "base/file/output_guard.hpp"

#include <sys/stat.h>
#include <tbb/task_arena.h>

#include <optional>
#include <string_view>
#include <system_error>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

/// Of the regular file that `path` leads to.
std::optional<uint64_t> identityOf(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const uint64_t numbers[] = {status.st_dev, status.st_ino};
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(numbers), sizeof numbers});
}

[[noreturn]] void refuseOutput(const std::filesystem::path& path, std::string message, std::string remedy) {
  throw Error(Fault::Call, {.file = path.string(), .message = std::move(message), .remedy = std::move(remedy)});
}

[[noreturn]] void refuseInput(const std::filesystem::path& path) {
  refuseOutput(path, "the run would replace its own file, which it reads", "Write to another name or folder");
}

}  // namespace

bool isWrittenInPlace(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::string& name = path.native();
  return is_other(status(path, ignored)) || name == "/dev/stdout" || name == "/dev/stderr" ||
         name.starts_with("/dev/fd/") || name.starts_with("/proc/self/fd/");
}

void OutputGuard::noteInput(const std::filesystem::path& file) {
  if (const std::optional<uint64_t> identity = identityOf(file)) {
    const std::scoped_lock lock(mutex_);
    inputs_.insert(*identity);
  }
}

void OutputGuard::noteInputs(std::span<const std::filesystem::path> files) {
  for (const std::filesystem::path& file : files) noteInput(file);
}

void OutputGuard::noteInputsOnDemand(PathTest mayBeInput, std::function<void()> survey) {
  const std::scoped_lock lock(surveyMutex_);
  mayBeInput_ = std::move(mayBeInput);
  survey_ = std::move(survey);
}

bool OutputGuard::isInput(const std::filesystem::path& path, OutputContent content) {
  const std::optional<uint64_t> identity = identityOf(path);
  if (!identity) return false;
  if (content == OutputContent::Other) {
    const std::scoped_lock lock(surveyMutex_);
    // Isolated, the surveying thread cannot pick up a task that waits for this very lock.
    if (survey_ && mayBeInput_(path)) tbb::this_task_arena::isolate(std::exchange(survey_, {}));
  }
  const std::scoped_lock lock(mutex_);
  return inputs_.contains(*identity);
}

/// The same for every spelling of a name in a folder, whether or not either exists yet.
uint64_t OutputGuard::placeOf(const std::filesystem::path& path) {
  const size_t nameStart = path.native().rfind('/') + 1;
  const std::string folder = path.native().substr(0, nameStart);
  if (folder != lastFolder_) {
    std::error_code failure;
    const std::filesystem::path whole = std::filesystem::absolute(folder + '.', failure);
    const std::filesystem::path real = weakly_canonical(whole, failure);
    lastRealFolder_ = ((failure ? whole : real) / "").lexically_normal();
    lastFolder_ = folder;
  }
  return std::hash<std::string>()(lastRealFolder_ + path.native().substr(nameStart));
}

void OutputGuard::confirm(const OutputPermit& permit) {
  if (isInput(permit.path(), OutputContent::Renewed)) refuseInput(permit.path());
}

OutputPermit OutputGuard::permit(const std::filesystem::path& path, OutputContent content) {
  if (isInput(path, content)) refuseInput(path);
  if (isWrittenInPlace(path)) return OutputPermit(path);
  std::error_code ignored;
  if (content != OutputContent::Model && isModel_ && is_regular_file(path, ignored) && isModel_(path))
    refuseOutput(path, "this model would be replaced by a file of another kind", "Name another file as the output");
  const std::scoped_lock lock(mutex_);
  if (!outputs_.insert(placeOf(path)))
    refuseOutput(path, "two outputs of the run would have this name", "Give each a name of its own");
  return OutputPermit(path);
}

bool OutputGuard::isUnused(const std::filesystem::path& path, OutputContent content) {
  if (isInput(path, content)) return false;
  const std::scoped_lock lock(mutex_);
  return !outputs_.contains(placeOf(path));
}

}  // namespace meshkiln
