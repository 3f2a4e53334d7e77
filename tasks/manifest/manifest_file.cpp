#include "tasks/manifest/manifest_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/file/checksum.hpp"
#include "tasks/manifest/record_json.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kShardMark = ".shard-";
constexpr std::string_view kStatusMark = R"(","status":")";
constexpr size_t kLinesInMemory = 64;

/// Takes a whole line from the start of `text`, less its end and any comma before that.
std::optional<std::string_view> takeManifestLine(std::string_view& text) {
  const size_t end = text.find('\n');
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end + 1);
  return line.substr(0, line.size() - (line.ends_with(',') ? 1 : 0));
}

}  // namespace

ManifestFile::ManifestFile(const std::filesystem::path& path, bool withOtherShards)
    : path_(path), file_(mapArgument(path)) {
  if (indexLines(asText(file_.bytes), withOtherShards)) return;
  rewriteAsLines();
  indexLines(asText(file_.bytes), withOtherShards);
}

/// False if the text is laid out in another way.
bool ManifestFile::indexLines(std::string_view text, bool withOtherShards) {
  entries_.clear();
  positions_.clear();
  listChecksum_.clear();
  const std::string_view first = takeManifestLine(text).value_or("");
  if (!first.starts_with(kRunLineStart) || !first.ends_with(kRunLineEnd)) return false;
  run_ = readRunRecord(SettingsFile(path_, std::string(first) + "]}", kManifestVersion));
  for (size_t count = 1; text != "]}\n"; ++count) {
    const std::optional<std::string_view> line = takeManifestLine(text);
    if (!line) return path_.extension() == ".journal";  // Which may stop anywhere.
    if (!indexLine(*line, withOtherShards)) return false;
    if (mapped_ && count % kLinesInMemory == 0) releaseMapped(file_.bytes);
  }
  return true;
}

bool ManifestFile::indexLine(std::string_view line, bool withOtherShards) {
  // A bare quote cannot occur inside the name.
  const size_t nameEnd = std::min(line.find(kStatusMark), line.find(R"(","adds":{)"));
  if (!line.starts_with(kModelLineStart) || nameEnd == std::string_view::npos) return false;
  const Json stored = Json::parse(line.substr(0, nameEnd + 1).substr(kModelLineStart.size()), nullptr, false);
  if (!stored.is_string()) return false;
  const std::string name = actualName(stored.get<std::string>());
  const std::string_view rest = line.substr(nameEnd + 2);
  if (rest.starts_with(R"("adds")")) {
    if (const std::optional<size_t> model = find(name)) entries_[*model].lines.push_back(line);
    return true;
  }
  listChecksum_ = checksumOf(asBytes(listChecksum_ + name));
  if (!withOtherShards && rest.starts_with(R"("status":"other-shard")")) return true;
  const auto [position, isNew] = positions_.try_emplace(name, entries_.size());
  if (isNew) entries_.push_back({name});
  entries_[position->second].lines = {line};
  return true;
}

/// For version 1, and for a manifest that another tool has laid out anew.
void ManifestFile::rewriteAsLines() {
  const SettingsFile file(path_, asText(file_.bytes), kManifestVersion);
  const RecordWriter writer(path_);
  std::string text = writer.line(readRunRecord(file)) + '\n';
  for (const Item& model : file.array(file.root()["models"])) text += writer.line(readModelRecord(file, model)) + '\n';
  text += "]}\n";
  file_ = share({text.begin(), text.end()});
  mapped_ = false;
}

std::optional<size_t> ManifestFile::find(const std::string& name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

ModelRecord ManifestFile::read(size_t model) const {
  const std::vector<std::string_view>& lines = entries_[model].lines;
  ModelRecord record = parseModelLine(path_, lines.front());
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const SettingsFile addition(path_, line, kManifestVersion);
    record.outputs.push_back(readOutputRecord(addition, addition.root()["adds"]));
  }
  if (mapped_) releaseMapped(file_.bytes);
  return record;
}

std::optional<std::string> ManifestFile::finishedLine(size_t model) const {
  const std::string line(entries_[model].lines.front());
  if (mapped_ && model % kLinesInMemory == 0) releaseMapped(file_.bytes);
  const std::string_view status = std::string_view(line).substr(std::min(line.find(kStatusMark), line.size()));
  const bool finished = status.starts_with(std::string(kStatusMark) + "rendered") ||
                        status.starts_with(std::string(kStatusMark) + "current");
  return finished && line.ends_with('}') ? std::optional(line) : std::nullopt;
}

ModelRecord parseModelLine(const std::filesystem::path& path, std::string_view line) {
  const SettingsFile file(path, line, kManifestVersion);
  return readModelRecord(file, file.root());
}

std::filesystem::path manifestOfShard(const std::filesystem::path& whole, Shard shard) {
  if (shard.count == 1) return whole;
  return whole.parent_path() / fmt::format("{}{}{}-of-{}{}", whole.stem().string(), kShardMark, shard.index,
                                           shard.count, whole.extension().string());
}

std::filesystem::path wholeManifestOf(const std::filesystem::path& path) {
  const std::string stem = path.stem().string();
  return path.parent_path() / (stem.substr(0, stem.rfind(kShardMark)) + path.extension().string());
}

std::vector<std::filesystem::path> shardManifestsOf(const std::filesystem::path& whole) {
  std::vector<std::filesystem::path> found;
  std::error_code noFolder;
  for (const auto& entry :
       std::filesystem::directory_iterator(whole.has_parent_path() ? whole.parent_path() : ".", noFolder)) {
    if (entry.path().native().find(kShardMark) == std::string::npos) continue;
    const std::filesystem::path name = entry.path().filename();
    if (name != whole.filename() && wholeManifestOf(name) == whole.filename())
      found.push_back(whole.parent_path() / name);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace meshkiln
