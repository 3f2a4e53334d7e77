#include "pipeline/import/common/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

namespace meshkiln {

namespace {

ImportSettings settingsFor(const std::filesystem::path& model, ImportSettings settings) {
  const std::string format = extensionOf(model).erase(0, 1);
  if (settings.upOfFormat.contains(format)) settings.up = settings.upOfFormat[format];
  if (settings.unitScaleOfFormat.contains(format)) settings.unitScale = settings.unitScaleOfFormat[format];
  return settings;
}

}  // namespace

ImportContext::ImportContext(std::filesystem::path modelPath, const ImportSettings& importSettings,
                             ImportPurpose importPurpose)
    : path(std::move(modelPath)),
      settings(settingsFor(path, importSettings)),
      purpose(importPurpose),
      sources{path},
      sideFiles_(path, settings.searchPaths, settings.inputFolders) {}

void ImportContext::leaveOut(size_t lost, size_t total, const std::string& reason, int line) {
  if (lost == 0) return;
  const bool isUsable = 2 * lost < total;
  Finding& finding = findings.add(Code::MODEL_INVALID, "",
                                  isUsable ? fmt::format("{}; {} of {} are left out", reason, lost, total) : reason);
  finding.line = line;
  finding.handling = isUsable ? Handling::Warn : Handling::Refuse;
  if (!isUsable) throw ImportRefused();
}

void ImportContext::noteRepair(std::string pointer, std::string message, size_t count) {
  if (count > 0) findings.add(Code::DATA_REPAIRED, std::move(pointer), std::move(message), count);
}

void ImportContext::releaseUpTo(const void* place) {
  if (std::greater()(place, static_cast<const void*>(unreadFile_.data() + unreadFile_.size()))) return;
  const auto size = static_cast<size_t>(static_cast<const uint8_t*>(place) - unreadFile_.data());
  releaseMapped(unreadFile_.first(size));
  unreadFile_ = unreadFile_.subspan(size);
}

void ImportContext::refuse(Code code, std::string pointer, std::string message) {
  Finding& finding = findings.add(code, std::move(pointer), message);
  if (finding.handling != Handling::Refuse) finding.message = std::move(message);  // A repair came first.
  finding.handling = Handling::Refuse;
  throw ImportRefused();
}

void ImportContext::stopIfRefused() const {
  if (findings.firstRefusal() != nullptr) throw ImportRefused();
}

void ImportContext::checkLimit(Limit limit, uint64_t amount, const std::string& pointer) {
  const uint64_t allowed = settings.limits.*limit;
  if (amount <= allowed) return;
  const std::string_view name = std::ranges::find(kLimitNames, limit, &LimitName::limit)->name;
  findings.add(Code::LIMIT_EXCEEDED, pointer, fmt::format("{} passes the {} limit of {}", amount, name, allowed))
      .compare(static_cast<double>(amount), static_cast<double>(allowed));
  throw ImportRefused();
}

void ImportContext::reserveDecoded(uint64_t bytes, const std::string& pointer) {
  decodedBytes_ += std::min(bytes, UINT64_MAX - decodedBytes_);
  checkLimit(&InputLimits::decodedBytes, decodedBytes_, pointer);
}

std::optional<SharedBytes> ImportContext::readSideFile(std::string_view reference, const std::string& pointer,
                                                       std::string& failure, const std::filesystem::path& referrer) {
  const SideFile found = sideFiles_.find(reference, referrer);
  failure = found.failure;
  if (!failure.empty()) return std::nullopt;
  if (!found.portability.empty()) findings.add(Code::PATH_NOT_PORTABLE, pointer, found.portability);
  try {
    checkLimit(&InputLimits::fileBytes, std::filesystem::file_size(found.path), pointer);
    SharedBytes file = mapFile(found.path);
    if (std::ranges::find(sources, found.path) == sources.end()) sources.push_back(found.path);
    if (asText(file.bytes).starts_with(kLfsPointerStart)) {
      failure = fmt::format("\"{}\" is a Git LFS pointer; fetch it with `git lfs pull`", found.path.string());
      return std::nullopt;
    }
    return file;
  } catch (const std::system_error& error) {
    failure = fmt::format("cannot read \"{}\": {}", found.path.string(), error.code().message());
    return std::nullopt;
  }
}

SharedBytes ImportContext::readGivenFile(const std::filesystem::path& file) {
  try {
    checkLimit(&InputLimits::fileBytes, std::filesystem::file_size(file), "");
    if (std::ranges::find(sources, file) == sources.end()) sources.push_back(file);
    SharedBytes mapped = mapFile(file);
    if (file == path && modelFile_.owner == nullptr) unreadFile_ = (modelFile_ = mapped).bytes;
    return mapped;
  } catch (const std::system_error& error) {
    const std::string name = file == path ? "the file" : '"' + file.string() + '"';
    refuse(Code::IO_ERROR, "", fmt::format("cannot read {}: {}", name, error.code().message()));
  }
}

}  // namespace meshkiln
