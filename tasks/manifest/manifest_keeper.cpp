#include "tasks/manifest/manifest_keeper.hpp"

#include <algorithm>
#include <system_error>

#include "base/file/output_file.hpp"
#include "tasks/manifest/earlier_runs.hpp"

namespace meshkiln {
namespace {

/// The last word of `files` on a model.
std::optional<ModelRecord> storedRecordOf(std::span<const ManifestFile> files, const std::string& name) {
  for (size_t i = files.size(); i-- > 0;) {
    try {
      if (const std::optional<size_t> position = files[i].find(name)) return files[i].read(*position);
    } catch (const Error&) {  // A damaged record is dropped.
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

ManifestKeeper::ManifestKeeper(std::optional<OutputPermit> output, RunRecord run, RecordList blanks)
    : output_(std::move(output)),
      path_(output_ ? output_->path() : ""),
      run_(std::move(run)),
      blanks_(std::move(blanks)),
      writer_(path_.empty() ? "manifest" : path_),
      journal_(isWrittenInPlace(path_) ? "" : path_),
      finished_(blanks_.size) {
  journal_.append(writer_.line(run_) + '\n');
}

void ManifestKeeper::begin(size_t model, ModelRecord record) {
  const std::string line = writer_.line(record) + '\n';
  const std::scoped_lock lock(mutex_);
  journal_.append(line);
  begun_[model] = std::move(record);
}

void ManifestKeeper::add(size_t model, const OutputRecord& output) {
  const std::scoped_lock lock(mutex_);
  ModelRecord& record = begun_.at(model);
  record.outputs.push_back(output);
  if (output_) journal_.append(writer_.addition(record.name, output) + '\n');
}

ModelRecord ManifestKeeper::take(size_t model) {
  const std::scoped_lock lock(mutex_);
  return begun_.at(model);
}

void ManifestKeeper::finish(size_t model, const ModelRecord& record) {
  const std::string line = writer_.line(record) + '\n';
  const std::scoped_lock lock(mutex_);
  finished_[model] = {journal_.append(line), line.size() - 1};
  begun_.erase(model);
}

void ManifestKeeper::checkpoint() {
  const std::scoped_lock lock(mutex_);
  const double start = age_.seconds();
  if (start < nextSave_ || !output_ || isWrittenInPlace(path_)) return;
  save();
  nextSave_ = std::max(2 * start, start + 100 * (age_.seconds() - start));
}

void ManifestKeeper::close() {
  const std::scoped_lock lock(mutex_);
  if (output_) save();
  journal_.discard();
}

std::string ManifestKeeper::lineOf(size_t model, std::span<const ManifestFile> stored) {
  if (finished_[model].size > 0) return journal_.read(finished_[model].offset, finished_[model].size);
  if (const auto begun = begun_.find(model); begun != begun_.end()) return writer_.line(begun->second);
  const ModelRecord blank = blanks_.at(model);
  if (blank.status == ModelStatus::OtherShard) return writer_.line(blank);
  // Until its turn comes, a model keeps what is known of it, in case this run is cut short.
  ModelRecord known = storedRecordOf(stored, blank.name).value_or(blank);
  known.status = ModelStatus::Unfinished;
  return writer_.line(known);
}

/// The record of a failed model goes with the model.
std::optional<std::string> ManifestKeeper::lineToKeep(std::span<const ManifestFile> stored,
                                                      const std::string& name) const {
  if (const std::optional<size_t> position = stored.back().find(name))
    if (std::optional<std::string> line = stored.back().finishedLine(*position)) return line;
  const std::optional<ModelRecord> record = storedRecordOf(stored, name);
  std::error_code ignored;
  if (!record || (record->outputs.empty() && !exists(record->input, ignored))) return std::nullopt;
  return writer_.line(*record);
}

void ManifestKeeper::save() {
  const FolderLock lock(path_.parent_path());
  const std::vector<std::filesystem::path> journals = abandonedJournalsOf(path_);
  const std::vector<ManifestFile> stored = openManifests(path_, {});

  OutputFile file(*output_);
  std::string pending = writer_.line(run_);
  const char* separator = "\n";
  const auto write = [&](const std::string& line) {
    constexpr size_t kChunk = 1 << 16;
    pending.append(std::exchange(separator, ",\n")).append(line);
    if (pending.size() > kChunk) file.write(std::exchange(pending, {}));
  };

  others_.clear();
  if (run_.shard.count == 1 && !stored.empty()) {
    HashSet listed;
    for (size_t model = 0; model < blanks_.size; ++model)
      listed.insert(std::hash<std::string>()(blanks_.at(model).name));
    for (const ManifestFile& manifest : stored)
      for (size_t i = 0; i < manifest.size(); ++i)
        if (listed.insert(std::hash<std::string>()(manifest.name(i))))
          if (const std::optional<std::string> line = lineToKeep(stored, manifest.name(i))) {
            write(*line);
            others_.push_back(manifest.name(i));
          }
  }
  for (size_t model = 0; model < blanks_.size; ++model) write(lineOf(model, stored));
  file.write(pending + "\n]}\n");
  file.commit();

  std::error_code ignored;
  for (const std::filesystem::path& journal : journals) std::filesystem::remove(journal, ignored);
}

RecordList ManifestKeeper::records() {
  const auto stored = std::make_shared<std::vector<ManifestFile>>();
  if (!others_.empty()) *stored = openManifests(path_, {});
  std::erase_if(others_, [&](const std::string& name) {
    std::error_code ignored;
    return !exists(storedRecordOf(*stored, name).value_or(ModelRecord()).input, ignored);
  });
  return {blanks_.size + others_.size(), [this, stored](size_t model) {
            if (model >= blanks_.size) {
              const std::string& name = others_[model - blanks_.size];
              return storedRecordOf(*stored, name).value_or(ModelRecord{name});
            }
            std::unique_lock lock(mutex_);
            const std::string line = lineOf(model, {});
            lock.unlock();
            return parseModelLine(path_.empty() ? "manifest" : path_, line);
          }};
}

}  // namespace meshkiln
