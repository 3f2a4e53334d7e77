#include "tasks/run/resume.hpp"

namespace meshkiln {
namespace {

std::string checksumOfFile(const std::filesystem::path& path) {
  try {
    return checksumOf(mapFile(path).bytes);
  } catch (const std::system_error&) {
    return "missing";
  }
}

}  // namespace

std::string fingerprintOf(const std::string& settings, const ModelRecord& model) {
  std::string all = settings + checksumOfFile(model.input);
  for (const std::filesystem::path& file : model.sideFiles) all += checksumOfFile(model.input.parent_path() / file);
  return checksumOf(asBytes(all));
}

EarlierRuns::EarlierRuns(const std::filesystem::path& whole, const DiagnosticSink& warn) {
  std::vector<std::filesystem::path> paths = shardManifestsOf(whole);
  if (std::filesystem::exists(whole)) paths.push_back(whole);
  for (const std::filesystem::path& path : paths) {
    try {
      for (ModelRecord& model : readManifest(path).models)
        if (!model.fingerprint.empty()) records_.emplace(model.name, std::move(model));
    } catch (const Error& error) {
      Diagnostic diagnostic = error.diagnostic();
      diagnostic.severity = Severity::Warning;
      diagnostic.remedy = "Its outputs are drawn again";
      warn(diagnostic);
    }
  }
}

const ModelRecord* EarlierRuns::latest(const std::string& name) const {
  const auto found = records_.find(name);
  return found == records_.end() ? nullptr : &found->second;
}

void EarlierRuns::recall(const std::string& settings, ModelRecord& model) const {
  for (auto [entry, end] = records_.equal_range(model.name); entry != end; ++entry) {
    ModelRecord earlier = entry->second;
    earlier.input = model.input;
    if (earlier.fingerprint != model.fingerprint && earlier.fingerprint != fingerprintOf(settings, earlier)) continue;
    earlier.frameFiles.merge(model.frameFiles);
    if (earlier.wholeFiles.empty()) earlier.wholeFiles = std::move(model.wholeFiles);
    earlier.error.clear();
    model = std::move(earlier);
  }
}

}  // namespace meshkiln
