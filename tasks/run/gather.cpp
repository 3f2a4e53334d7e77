#include "tasks/run/gather.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <set>
#include <system_error>

#include "base/image/image_file.hpp"
#include "base/system/first_failure.hpp"
#include "tasks/render/overviews.hpp"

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

class Gathering {
 public:
  Gathering(std::filesystem::path whole, const DiagnosticSink& report) : whole_(std::move(whole)), report_(report) {}

  bool run() {
    const std::vector<std::filesystem::path> shards = shardManifestsOf(whole_);
    if (shards.empty())
      manifest_ = readManifest(whole_);
    else
      joinShards(shards);
    tbb::parallel_for_each(manifest_.models, [](ModelRecord& model) {
      std::erase_if(model.frameFiles, [](const auto& entry) { return !entry.second.isIntact(); });
      if (!std::ranges::all_of(model.wholeFiles, &OutputRecord::isIntact)) model.wholeFiles.clear();
    });
    for (ModelRecord& model : manifest_.models) finishModel(model);
    writeManifest(manifest_, whole_);
    writeOverviews(manifest_);
    if (missing_) return false;
    for (const std::filesystem::path& path : shards) std::filesystem::remove(path);
    std::error_code notYetEmpty;
    for (const std::filesystem::path& part : parts_) {
      std::filesystem::remove(part);
      std::filesystem::remove(part.parent_path(), notYetEmpty);
    }
    return std::ranges::count(manifest_.models, ModelStatus::Failed, &ModelRecord::status) == 0;
  }

 private:
  void reportMissing(const std::filesystem::path& file, std::string message) {
    missing_ = true;
    report_({.file = file.string(), .message = std::move(message), .remedy = "Run the shards again with --resume"});
  }

  /// The newest manifest says which run this is; those of other runs are stale.
  void joinShards(const std::vector<std::filesystem::path>& paths) {
    manifest_ = readManifest(std::ranges::max(paths, {}, [](const auto& path) { return last_write_time(path); }));
    std::set<int> found;
    for (const std::filesystem::path& path : paths) {
      Manifest shard = readManifest(path);
      if (shard.settings != manifest_.settings || shard.shard.count != manifest_.shard.count ||
          !std::ranges::equal(shard.models, manifest_.models, {}, &ModelRecord::name, &ModelRecord::name))
        continue;
      found.insert(shard.shard.index);
      if (shard.shard.index == manifest_.shard.index) continue;
      for (size_t i = 0; i < shard.models.size(); ++i) joinModel(manifest_.models[i], std::move(shard.models[i]));
    }
    const std::string absent = listMissing(manifest_.shard.count, [&](int index) { return found.contains(index); });
    if (!absent.empty())
      reportMissing(whole_, fmt::format("of {} shards, there is no manifest from {}", manifest_.shard.count, absent));
    manifest_.shard = {};
  }

  void joinModel(ModelRecord& model, ModelRecord part) {
    if (model.status == ModelStatus::Failed || (part.frames == 0 && part.status != ModelStatus::Failed)) return;
    if (model.frames == 0 || part.status == ModelStatus::Failed) {
      model = std::move(part);
    } else if (part.fingerprint != model.fingerprint) {
      reportMissing(model.input, "the shards did not all draw the same version of it");
    } else {
      model.frameFiles.merge(part.frameFiles);
      model.renderSeconds += part.renderSeconds;
    }
  }

  void finishModel(ModelRecord& model) {
    if (model.status == ModelStatus::Failed) return report_({.file = model.input.string(), .message = model.error});
    if (!model.wholeFiles.empty()) return;
    const std::string absent = listMissing(model.frames, [&](int frame) { return model.frameFiles.contains(frame); });
    model.status = model.frames > 0 && absent.empty() ? ModelStatus::Rendered : ModelStatus::Unfinished;
    if (model.status == ModelStatus::Unfinished)
      return reportMissing(model.input, model.frames == 0
                                            ? "every frame is missing"
                                            : fmt::format("of {} frames, these are missing: {}", model.frames, absent));
    if (manifest_.format != FrameFormat::Png) assemble(model);
  }

  void assemble(ModelRecord& model) {
    SinkSettings file = manifest_.picture;
    file.path = model.target;
    file.frames = model.frames;
    const std::unique_ptr<FrameSink> sink = makeSink(manifest_.format, OutputGuard().permit(file.path), file);
    struct Encoded {
      Plane<Rgba8> image;
      std::string bytes;
    };
    FirstFailure failure;
    int next = 0;
    const auto take = [&](tbb::flow_control& control) {
      if (next == model.frames || failure.happened()) control.stop();
      return next++;
    };
    const auto encode = [&](int index) {
      Encoded frame;
      failure.attempt([&] {
        const std::filesystem::path& path = model.frameFiles.at(index).path;
        frame.image = loadImage(path);
        if (frame.image.width != file.width || frame.image.height != file.height)
          throw Error(Fault::Asset, {.file = path.string(), .message = "its size is not the manifest's"});
        frame.bytes = sink->encode(frame.image);
      });
      return frame;
    };
    const auto append = [&](const Encoded& frame) { failure.attempt([&] { sink->append(frame.image, frame.bytes); }); };
    using tbb::filter_mode;
    tbb::parallel_pipeline(tbb::this_task_arena::max_concurrency(),
                           tbb::make_filter<void, int>(filter_mode::serial_in_order, take) &
                               tbb::make_filter<int, Encoded>(filter_mode::parallel, encode) &
                               tbb::make_filter<Encoded, void>(filter_mode::serial_in_order, append));
    failure.rethrow();
    sink->finish();
    model.wholeFiles = recordWholeFiles(manifest_.format, model.target);
    for (const auto& [frame, part] : std::exchange(model.frameFiles, {})) parts_.push_back(part.path);
  }

  std::filesystem::path whole_;
  const DiagnosticSink& report_;
  Manifest manifest_;
  std::vector<std::filesystem::path> parts_;  ///< Frames that are now in an animation.
  bool missing_ = false;
};

}  // namespace

bool gatherShards(const std::filesystem::path& place, const DiagnosticSink& report) {
  if (!std::filesystem::is_directory(place)) return Gathering(wholeManifestOf(place), report).run();
  std::set<std::filesystem::path> runs;
  for (const auto& entry : std::filesystem::directory_iterator(place))
    if (entry.path().filename().native().starts_with(kManifestStem)) runs.insert(wholeManifestOf(entry.path()));
  if (runs.empty())
    throw Error(Fault::Call, {.file = place.string(),
                              .message = "the folder holds no manifest",
                              .remedy = "Name the output folder of the shards"});
  bool whole = true;
  for (const std::filesystem::path& run : runs) whole = Gathering(run, report).run() && whole;
  return whole;
}

}  // namespace meshkiln
