#include "pipeline/import/assimp/assimp.hpp"

#include <fmt/core.h>

#include <csignal>

#include <csignal>

#include "base/file/memory_file.hpp"
#include "base/file/output_file.hpp"
#include "base/system/child_process.hpp"
#include "base/system/helper_path.hpp"
#include "pipeline/import/assimp/wire.hpp"

namespace meshkiln {
namespace {

constexpr const char* kWorkerName = "meshkiln-assimp";

WorkerReply askWorker(Bytes file, ImportContext& context) {
  WorkerRequest request{context.path, context.settings, {file}};
  const MemoryFile input, output;
  writeAll(input.descriptor(), toWire(request), kWorkerName);
  const ChildExit end = ChildProcess({helperPath(kWorkerName)}, {input.descriptor(), output.descriptor()}).wait();
  if (end.signal == SIGXFSZ) throw systemError(context.path.string(), "cannot pass the model on", EFBIG);
  if (end.signal == SIGXCPU)
    context.refuse(Code::LIMIT_EXCEEDED, "",
                   fmt::format("reading passes the assimp-seconds limit of {}", context.settings.limits.assimpSeconds));
  if (end.signal != 0)
    context.refuse(Code::MODEL_INVALID, "", fmt::format("assimp crashed on the file ({})", strsignal(end.signal)));
  WorkerReply reply;
  if (!end.succeeded() || !fromWire(output.contents(), reply))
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
