// Reads a WorkerRequest from standard input and writes a WorkerReply to standard output.
#include <assimp/importerdesc.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file/output_file.hpp"
#include "pipeline/import/assimp/worker/worker.hpp"

namespace meshkiln::worker {
namespace {

void lowerLimit(decltype(RLIMIT_AS) resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

std::string formatRead(const Assimp::Importer& importer) {
  const aiImporterDesc* reader = importer.GetImporterInfo(importer.GetPropertyInteger("importerIndex"));
  const std::string_view extensions = reader == nullptr ? "" : reader->mFileExtensions;
  return std::string(extensions.substr(0, extensions.find(' ')));
}

[[noreturn]] void answer(WorkerRequest& request, int output) {
  ImportContext context(request.path, request.settings, {});
  Assimp::Importer importer;
  WorkerReply reply;
  try {
    const aiScene& scene = loadScene(importer, request.file.bytes, context);
    convertScene(scene, formatRead(importer), request.file.bytes, reply.document, context);
    // Collada's animations all play at once, unless the file groups them into clips.
    if (extensionOf(request.path) == ".dae" &&
        asText(request.file.bytes).find("<animation_clip") == std::string_view::npos)
      joinClips(reply.document);
    convertMaterials(scene, reply, context);
  } catch (const ImportRefused&) {
    reply = {};
  } catch (const std::bad_alloc&) {
    reply = {};
    context.findings.add(
        Code::LIMIT_EXCEEDED, "",
        fmt::format("reading passes the assimp-bytes limit of {}", request.settings.limits.assimpBytes));
  }
  reply.findings = context.findings.list();
  reply.document.sources = context.sources;
  writeAll(output, toWire(reply), "standard output");
  _exit(0);  // Freeing the scene would take time, and is one more chance for assimp to crash.
}

}  // namespace
}  // namespace meshkiln::worker

int main() {
  using namespace meshkiln;
  WorkerRequest request;
  if (lseek(STDIN_FILENO, 0, SEEK_END) <= 0 || !fromWire(mapOpenFile(STDIN_FILENO), request)) {
    fmt::print(stderr, "meshkiln-assimp is started by the meshkiln of its own build, not by hand\n");
    return static_cast<int>(Fault::Call);
  }
  // Some of assimp's readers print.
  const int output = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  worker::lowerLimit(RLIMIT_CORE, 0);
  worker::lowerLimit(RLIMIT_CPU, request.settings.limits.assimpSeconds);
#ifndef MESHKILN_SANITIZED  // Sanitizers reserve terabytes of address space.
  worker::lowerLimit(RLIMIT_AS, request.settings.limits.assimpBytes);
#endif
  worker::answer(request, output);
}
