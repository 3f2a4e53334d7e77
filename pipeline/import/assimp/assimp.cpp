#include "pipeline/import/assimp/assimp.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/file/output_file.hpp"
#include "pipeline/import/assimp/wire.hpp"

namespace meshkiln {
namespace {

constexpr const char* kWorkerName = "meshkiln-assimp";

/// Beside the program in a build tree, above it for the tests, or in libexec once installed.
std::filesystem::path findWorker() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {".", MESHKILN_LIBEXEC_FROM_BIN, ".."})
    if (std::filesystem::path worker = folder / place / kWorkerName; exists(worker)) return worker;
  throw Error(Fault::System,
              {.message = fmt::format("{}, which reads this format, is in neither {} nor {}", kWorkerName,
                                      folder.string(), (folder / MESHKILN_LIBEXEC_FROM_BIN).string()),
               .remedy = "Install meshkiln again"});
}

/// A file in memory. Unlike a pipe, it never makes either process wait for the other.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create(kWorkerName, MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw systemError(kWorkerName, "cannot make a file in memory", errno);
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

/// Returns the status as waitpid gives it.
int runWorker(const MemoryFile& input, const MemoryFile& output) {
  std::string program = findWorker();
  char* const arguments[] = {program.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  pid_t child = 0;
  const int failure = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw systemError(program, "cannot start the program", failure);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

WorkerReply askWorker(Bytes file, ImportContext& context) {
  WorkerRequest request{context.path, context.settings, {file}};
  const MemoryFile input, output;
  writeAll(input.descriptor(), toWire(request), kWorkerName);
  const int status = runWorker(input, output);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
    context.refuse(Code::LIMIT_EXCEEDED, "",
                   fmt::format("reading passes the assimp-seconds limit of {}", context.settings.limits.assimpSeconds));
  if (WIFSIGNALED(status))
    context.refuse(Code::MODEL_INVALID, "",
                   fmt::format("assimp crashed on the file ({})", strsignal(WTERMSIG(status))));
  WorkerReply reply;
  if (status != 0 || !fromWire(mapOpenFile(output.descriptor()), reply))
    throw Error(Fault::System, {.file = context.path.string(),
                                .message = fmt::format("{} cannot run, or is from another build", kWorkerName),
                                .remedy = "Install meshkiln again"});
  return reply;
}

}  // namespace

Document importWithAssimp(Bytes file, ImportContext& context) {
  WorkerReply reply = askWorker(file, context);
  for (Finding& finding : reply.findings) context.findings.add(std::move(finding));
  context.sources = std::move(reply.document.sources);
  context.stopIfRefused();
  const std::string extension = extensionOf(context.path);
  reply.document.format = extension.empty() ? "unknown" : extension.substr(1);
  convertClassicMaterials(reply.materials, reply.images, reply.document, context);
  return std::move(reply.document);
}

}  // namespace meshkiln
