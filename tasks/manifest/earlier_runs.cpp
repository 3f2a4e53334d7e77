#include "tasks/manifest/earlier_runs.hpp"

#include "base/file/checksum.hpp"
#include "base/file/journal.hpp"

namespace meshkiln {
namespace {

void openIfSound(const std::filesystem::path& path, const DiagnosticSink& warn, std::vector<ManifestFile>& files) {
  std::error_code ignored;
  try {
    if (is_regular_file(path, ignored)) files.emplace_back(path);
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.severity = Severity::Warning;
    diagnostic.remedy = "Its outputs are drawn again";
    if (warn) warn(diagnostic);
  }
}

}  // namespace

std::string fingerprintOf(const std::string& settings, const ModelRecord& model) {
  std::string all = settings + checksumOfFile(model.input);
  for (const std::filesystem::path& file : model.sideFiles) all += checksumOfFile(model.input.parent_path() / file);
  return checksumOf(asBytes(all));
}

std::vector<ManifestFile> openManifests(const std::filesystem::path& path, const DiagnosticSink& warn) {
  std::vector<ManifestFile> files;
  openIfSound(path, warn, files);
  for (const std::filesystem::path& journal : abandonedJournalsOf(path)) openIfSound(journal, {}, files);
  return files;
}

EarlierRuns::EarlierRuns(const std::filesystem::path& whole, Shard shard, const DiagnosticSink& warn) {
  const std::filesystem::path own = manifestOfShard(whole, shard);
  files_ = openManifests(own, warn);
  if (own != whole) openIfSound(whole, warn, files_);
  for (const std::filesystem::path& path : shardManifestsOf(whole))
    if (path != own) openIfSound(path, warn, files_);
}

std::vector<ModelRecord> EarlierRuns::recordsOf(const std::string& name, const std::filesystem::path& input) const {
  std::vector<ModelRecord> records;
  for (const ManifestFile& file : files_) {
    try {
      if (const std::optional<size_t> position = file.find(name))
        records.emplace_back(file.read(*position)).input = input;
    } catch (const Error&) {  // A damaged record vouches for nothing, so its outputs are drawn again.
      continue;
    }
  }
  return records;
}

}  // namespace meshkiln
