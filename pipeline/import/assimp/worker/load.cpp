// Runs assimp with our file access and our log.
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/core.h>
#include <iconv.h>

#include <assimp/DefaultLogger.hpp>
#include <map>

#include "pipeline/import/assimp/worker/worker.hpp"

namespace meshkiln::worker {
namespace {

std::vector<uint8_t> utf8FromUtf16(Bytes text) {
  std::vector<uint8_t> converted(text.size() * 3 / 2);
  char *in = const_cast<char*>(asText(text).data()), *out = reinterpret_cast<char*>(converted.data());
  size_t inLeft = text.size(), outLeft = converted.size();
  const iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  converted.resize(inLeft == 0 ? converted.size() - outLeft : 0);
  return converted;
}

/// assimp would read the "1,0" of a list as one number. Four digits or more after the comma do mean a decimal comma.
std::vector<uint8_t> withSpacedCommas(std::string_view text) {
  std::vector<uint8_t> spaced;
  bool isQuoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    spaced.push_back(text[at]);
    isQuoted = text[at] != '\n' && isQuoted != (text[at] == '"');
    if (isQuoted || text[at] != ',') continue;
    const size_t end = std::min(text.find_first_not_of("0123456789", at + 1), text.size() - 1);
    if (end > at + 1 && (end < at + 5 || text[end] == '.')) spaced.push_back(' ');
  }
  return spaced;
}

/// The file without what assimp's text readers stumble on: byte order marks, UTF-16, and blanks after a Collada tag.
SharedBytes tidied(SharedBytes file) {
  const auto startsWith = [&](std::string_view mark) { return asText(file.bytes).starts_with(mark); };
  if (startsWith("\xff\xfe") || startsWith("\xfe\xff")) file = share(utf8FromUtf16(file.bytes));
  if (startsWith("\xef\xbb\xbf")) file.bytes = file.bytes.subspan(3);
  if (startsWith("xof ") && asText(file.bytes).find("txt") == 8) return share(withSpacedCommas(asText(file.bytes)));
  if (startsWith("PK") || asText(file.bytes).substr(0, 4096).find("<COLLADA") == std::string_view::npos) return file;
  std::vector<uint8_t> kept;
  kept.reserve(file.bytes.size());
  for (const uint8_t byte : file.bytes)
    if (byte > ' ' || kept.empty() || kept.back() != '>') kept.push_back(byte);
  return share(std::move(kept));
}

/// Gives assimp the model under its bare name, and every other file through the one resolver of side files.
class ModelFiles : public Assimp::IOSystem {
 public:
  ModelFiles(Bytes model, ImportContext& context) : context_(context) {
    files_[context.path.filename()] = tidied({model});
  }

  bool Exists(const char* name) const override { return find(name).has_value(); }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::optional<SharedBytes>& file = find(name);
    return file ? new Assimp::MemoryIOStream(file->bytes.data(), file->bytes.size()) : nullptr;
  }

  /// Why the first material library could not be read, unless another could.
  std::string lostLibrary() const { return hasLibrary_ ? "" : lostLibrary_; }

 private:
  const std::optional<SharedBytes>& find(std::string_view name) const {
    while (name.starts_with("./")) name.remove_prefix(2);
    const auto [entry, isNew] = files_.try_emplace(std::string(name));
    if (!isNew) return entry->second;
    std::string failure;
    if (const auto file = context_.readSideFile(toUtf8(name), "", failure)) entry->second = tidied(*file);
    if (extensionOf(name) == ".mtl") {
      hasLibrary_ |= failure.empty();
      if (lostLibrary_.empty()) lostLibrary_ = failure;
    }
    return entry->second;
  }

  ImportContext& context_;
  // IOSystem::Exists is const.
  mutable std::map<std::string, std::optional<SharedBytes>> files_;
  mutable std::string lostLibrary_;
  mutable bool hasLibrary_ = false;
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
  const std::string lostLibrary = files->lostLibrary();
  if (!lostLibrary.empty()) context.findings.add(Code::MATERIAL_LIBRARY_MISSING, "", lostLibrary);
  for (const std::string& error : log->errors)
    if (lostLibrary.empty() || error.find("material") == std::string::npos)
      context.findings.add(Code::DATA_SKIPPED, "", error.substr(0, error.find('\n')));
  return *scene;
}

}  // namespace meshkiln::worker
