// Runs assimp with our file access and our log.
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/core.h>

#include <assimp/DefaultLogger.hpp>
#include <map>

#include "pipeline/import/assimp/worker/worker.hpp"
#include "pipeline/import/common/text_file.hpp"

namespace meshkiln::worker {
namespace {

/// The file without what assimp's text readers stumble on.
SharedBytes tidied(SharedBytes file, ImportContext& context) {
  const TextFile decoded(file.bytes);
  const std::string_view text = decoded.text();
  if (!text.starts_with("PK") && text.substr(0, 4096).find("<COLLADA") != std::string_view::npos)
    return mendCollada(asBytes(text), context);
  return text.size() == file.bytes.size() ? std::move(file) : share({text.begin(), text.end()});
}

/// Gives assimp the model under its bare name, and every other file through the one resolver of side files.
class ModelFiles : public Assimp::IOSystem {
 public:
  ModelFiles(Bytes model, ImportContext& context) : context_(context) {
    files_[context.path.filename()] = tidied({model}, context);
  }

  bool Exists(const char* name) const override { return find(name).has_value(); }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::optional<SharedBytes>& file = find(name);
    return file ? new Assimp::MemoryIOStream(file->bytes.data(), file->bytes.size()) : nullptr;
  }

 private:
  const std::optional<SharedBytes>& find(std::string_view name) const {
    while (name.starts_with("./")) name.remove_prefix(2);
    const auto [entry, isNew] = files_.try_emplace(std::string(name));
    if (!isNew) return entry->second;
    std::string failure;
    if (const auto file = context_.readSideFile(toUtf8(name), "", failure)) entry->second = tidied(*file, context_);
    return entry->second;
  }

  ImportContext& context_;
  // IOSystem::Exists is const.
  mutable std::map<std::string, std::optional<SharedBytes>> files_;
};

/// assimp mends some faults and only logs them.
class FindingLog : public Assimp::Logger {
 public:
  explicit FindingLog(Findings& findings) : findings_(findings) {}

  bool attachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override { return false; }
  bool detachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override { return false; }

  std::vector<std::string> errors;

 private:
  void OnDebug(const char* /*message*/) override {}
  void OnVerboseDebug(const char* /*message*/) override {}
  void OnInfo(const char* /*message*/) override {}
  void OnWarn(const char* message) override { noteBadIndex(message); }
  void OnError(const char* message) override {
    if (!noteBadIndex(message)) errors.push_back(toUtf8(message));
  }

  bool noteBadIndex(const char* message) {
    const std::string text = lowerCase(message);
    const auto says = [&](const char* words) { return text.find(words) != std::string::npos; };
    const bool isBadIndex = says("vertex index") && (says("out of range") || says("overflow"));
    if (isBadIndex) findings_.add(Code::MODEL_INVALID, "", toUtf8(message));
    return isBadIndex;
  }

  Findings& findings_;
};

[[noreturn]] void refuseFor(const std::string& cause, ImportContext& context) {
  if (cause.find("bad_alloc") != std::string::npos) throw std::bad_alloc();
  if (cause.starts_with("No suitable reader"))
    context.refuse(Code::FORMAT_UNKNOWN, "", "neither its name nor its content is that of a model");
  if (cause.empty()) context.refuse(Code::MODEL_INVALID, "", "assimp finds no scene in the file");
  context.refuse(Code::MODEL_INVALID, "", cause.substr(0, std::min(cause.find('\n'), size_t{160})));
}

}  // namespace

const aiScene& loadScene(Assimp::Importer& importer, Bytes file, ImportContext& context) {
  // assimp takes ownership of both.
  auto* files = new ModelFiles(file, context);
  auto* log = new FindingLog(context.findings);
  importer.SetIOHandler(files);
  Assimp::DefaultLogger::set(log);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(context.path.filename().string(), aiProcess_GenUVCoords);
  context.stopIfRefused();
  if (scene == nullptr || scene->mRootNode == nullptr) refuseFor(toUtf8(importer.GetErrorString()), context);
  for (const std::string& error : log->errors)
    context.findings.add(Code::DATA_SKIPPED, "", error.substr(0, error.find('\n')));
  return *scene;
}

}  // namespace meshkiln::worker
