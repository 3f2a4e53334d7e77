#include "tasks/gather/gather.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>

#include "tasks/gather/assemble.hpp"
#include "tasks/manifest/manifest_keeper.hpp"
#include "tasks/overview/overviews.hpp"

namespace meshkiln {
namespace {

/// Those from 0 up to `count` that `has` denies, as in "0-3, 7".
template <class Has>
std::string listMissing(int count, const Has& has) {
  std::string list;
  for (int first = 0; first < count; ++first) {
    if (has(first)) continue;
    int last = first;
    while (last + 1 < count && !has(last + 1)) ++last;
    list += fmt::format("{}{}{}", list.empty() ? "" : ", ", first, last > first ? fmt::format("-{}", last) : "");
    first = last;
  }
  return list;
}

void dropDamagedOutputs(ModelRecord& model) {
  std::vector<uint8_t> intact(model.outputs.size());
  tbb::parallel_for(size_t{0}, intact.size(), [&](size_t i) { intact[i] = model.outputs[i].isIntact(); });
  std::vector<OutputRecord> kept;
  std::set<std::string> paths;
  for (size_t i = 0; i < intact.size(); ++i)
    if (intact[i] != 0 && paths.insert(model.outputs[i].path).second) kept.push_back(std::move(model.outputs[i]));
  model.outputs = std::move(kept);
}

bool isPartOf(const OutputRecord& output, const TargetRecord& target) {
  return output.kind == FileKind::Part && output.path.starts_with(target.output.path + ".frames/");
}

class Gathering {
 public:
  Gathering(std::filesystem::path whole, TaskContext& context)
      : whole_(std::move(whole)),
        context_(context),
        shardPaths_(shardManifestsOf(whole_)),
        // The newest manifest says which run this is; those of other runs are stale.
        list_(shardPaths_.empty()
                  ? whole_
                  : std::ranges::max(shardPaths_, {}, [](const auto& path) { return last_write_time(path); }),
              /*withOtherShards=*/true),
        run_(list_.run()) {}

  bool run() {
    openShards();
    run_.shard = {};
    for (size_t i = 0; i < list_.size(); ++i) noteInputsOf(list_.read(i));
    context_.guard.noteInput(run_.picture.audio);
    const Overviews overviews(run_, context_.guard);
    ManifestKeeper keeper(context_.guard.permit(whole_), run_,
                          {list_.size(), [&](size_t i) { return ModelRecord{list_.name(i)}; }});
    for (size_t i = 0; i < list_.size(); ++i) {
      ModelRecord model = joined(i);
      noteInputsOf(model);
      finishModel(model);
      keeper.finish(i, model);
    }
    keeper.close();
    if (overviews.any()) overviews.write(keeper.records());
    if (missing_) return false;

    std::error_code ignored;
    for (const std::filesystem::path& path : shardPaths_) std::filesystem::remove(path, ignored);
    for (const std::filesystem::path part : parts_) {
      std::filesystem::remove(part, ignored);
      std::filesystem::remove(part.parent_path(), ignored);  // Once it is empty.
    }
    return !failed_;
  }

 private:
  void reportMissing(const std::filesystem::path& file, std::string message) {
    missing_ = true;
    context_.report(
        {.file = file.string(), .message = std::move(message), .remedy = "Run the shards again with --resume"});
  }

  void noteInputsOf(const ModelRecord& model) {
    context_.guard.noteInput(model.input);
    for (const std::filesystem::path& file : model.sideFiles)
      context_.guard.noteInput(model.input.parent_path() / file);
  }

  void openShards() {
    if (shardPaths_.empty()) return;
    std::set<int> found;
    for (const std::filesystem::path& path : shardPaths_) {
      ManifestFile shard(path);
      if (shard.run().settings != run_.settings || shard.run().shard.count != run_.shard.count ||
          shard.listChecksum() != list_.listChecksum())
        continue;
      found.insert(shard.run().shard.index);
      shards_.push_back(std::move(shard));
    }
    const std::string absent = listMissing(run_.shard.count, [&](int index) { return found.contains(index); });
    if (!absent.empty())
      reportMissing(whole_, fmt::format("of {} shards, there is no manifest from {}", run_.shard.count, absent));
  }

  ModelRecord joined(size_t index) {
    const ModelRecord listed = list_.read(index);
    if (shardPaths_.empty()) return listed;
    ModelRecord model{listed.name, listed.input};
    for (const ManifestFile& shard : shards_) {
      const std::optional<size_t> position = shard.find(model.name);
      if (!position) continue;
      ModelRecord part = shard.read(*position);
      if (part.settings != run_.settings || model.status == ModelStatus::Failed) continue;
      if (model.frames == 0 || part.status == ModelStatus::Failed) {
        model = std::move(part);
      } else if (part.fingerprint != model.fingerprint) {
        reportMissing(model.input, "the shards did not all draw the same version of it");
      } else {
        model.outputs.insert(model.outputs.end(), part.outputs.begin(), part.outputs.end());
        model.renderSeconds += part.renderSeconds;
      }
    }
    model.naming = model.naming.substr(0, model.naming.find(' '));  // It is no longer a share.
    return model;
  }

  /// Reports what a whole set of outputs would have and the model's lacks.
  bool isWhole(const ModelRecord& model) {
    std::vector<int> files(model.frames);
    int shared = 0;
    const auto add = [&](int first, int count) {
      for (int picture = first; picture < std::min(first + count, model.frames); ++picture) ++files[picture];
    };
    for (const OutputRecord& output : model.outputs) {
      if (output.kind <= FileKind::Part) add(output.picture, 1);
      shared += output.kind >= FileKind::Sheet;
      for (const TargetRecord& target : model.targets)
        if (output.kind > FileKind::Part && target.output.path == output.path) add(output.picture, target.frames);
    }
    const std::string absent = listMissing(model.frames, [&](int i) { return files[i] >= model.filesPerFrame; });
    if (model.frames == 0)
      reportMissing(model.input, "every frame is missing");
    else if (!absent.empty())
      reportMissing(model.input, fmt::format("of {} frames, these are missing: {}", model.frames, absent));
    else if (shared < model.sharedFiles)
      reportMissing(model.input,
                    fmt::format("{} of its sheets and files of data are missing", model.sharedFiles - shared));
    return model.frames > 0 && absent.empty() && shared >= model.sharedFiles;
  }

  void finishModel(ModelRecord& model) {
    if (model.status == ModelStatus::Failed) {
      failed_ = true;
      return context_.report({.file = model.input.string(), .message = model.error});
    }
    dropDamagedOutputs(model);
    model.sortOutputs();
    model.status = isWhole(model) ? ModelStatus::Rendered : ModelStatus::Unfinished;
    if (model.status == ModelStatus::Unfinished) return;
    for (const TargetRecord& target : model.targets) {
      std::vector<OutputRecord> parts;
      std::ranges::copy_if(model.outputs, std::back_inserter(parts),
                           [&](const OutputRecord& o) { return isPartOf(o, target); });
      std::erase_if(model.outputs, [&](const OutputRecord& output) { return isPartOf(output, target); });
      for (const OutputRecord& part : parts) parts_.push_back(part.path);
      if (std::ranges::count(model.outputs, target.output.path, &OutputRecord::path) > 0) continue;
      if (std::ssize(parts) != target.frames)
        return reportMissing(target.output.path, "some of its frames are missing");
      std::ranges::move(assemble(target, parts, run_.picture, context_.guard), std::back_inserter(model.outputs));
    }
    model.sortOutputs();
  }

  std::filesystem::path whole_;
  TaskContext& context_;
  std::vector<std::filesystem::path> shardPaths_;
  ManifestFile list_;
  RunRecord run_;
  std::vector<ManifestFile> shards_;
  std::vector<std::string> parts_;  ///< Frames that are now in an animation.
  bool missing_ = false, failed_ = false;
};

}  // namespace

bool gatherShards(const std::filesystem::path& place, TaskContext& context) {
  if (!std::filesystem::is_directory(place)) return Gathering(wholeManifestOf(place), context).run();
  std::set<std::filesystem::path> runs;
  for (const auto& entry : std::filesystem::directory_iterator(place))
    if (entry.path().filename().native().starts_with(kManifestStem) && entry.path().extension() == ".json")
      runs.insert(wholeManifestOf(entry.path()));
  if (runs.empty())
    throw Error(Fault::Call, {.file = place.string(),
                              .message = "the folder holds no manifest",
                              .remedy = "Name the output folder of the shards"});
  bool whole = true;
  for (const std::filesystem::path& run : runs) whole = Gathering(run, context).run() && whole;
  return whole;
}

}  // namespace meshkiln
