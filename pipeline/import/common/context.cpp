#include "pipeline/import/common/context.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace meshkiln {

ImportContext::ImportContext(std::filesystem::path modelPath, const ImportSettings& importSettings,
                             ImportPurpose importPurpose)
    : path(std::move(modelPath)),
      settings(importSettings),
      purpose(importPurpose),
      sources{path},
      sideFiles_(path.parent_path(), settings.searchPaths) {}

void ImportContext::refuse(Code code, std::string pointer, std::string message) {
  findings.add(code, std::move(pointer), std::move(message)).handling = Handling::Refuse;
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
                                                       std::string& failure) {
  const SideFile found = sideFiles_.find(reference);
  failure = found.failure;
  if (!failure.empty()) return std::nullopt;
  if (!found.portability.empty()) findings.add(Code::PATH_NOT_PORTABLE, pointer, found.portability);
  try {
    checkLimit(&InputLimits::fileBytes, std::filesystem::file_size(found.path), pointer);
    SharedBytes file = mapFile(found.path);
    if (std::ranges::find(sources, found.path) == sources.end()) sources.push_back(found.path);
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
    return mapFile(file);
  } catch (const std::system_error& error) {
    const std::string name = file == path ? "the file" : '"' + file.string() + '"';
    refuse(Code::IO_ERROR, "", fmt::format("cannot read {}: {}", name, error.code().message()));
  }
}

}  // namespace meshkiln
