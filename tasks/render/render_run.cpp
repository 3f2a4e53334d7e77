#include "tasks/render/render_run.hpp"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>

#include "base/file/output_file.hpp"
#include "base/system/first_failure.hpp"
#include "base/text/printable.hpp"
#include "tasks/overview/overviews.hpp"
#include "tasks/render/model_run.hpp"
#include "tasks/render/output_plan.hpp"

namespace meshkiln {
namespace {

RunRecord runRecordOf(const RenderSettings& settings, const OutputNaming& naming, const render::Settings& frame) {
  const PassOutput& first = naming.passes.front();
  const TimingSettings& timing = settings.pictures.view.timing;
  return {digestOf(settings, frame),
          first.onSheet ? FrameFormat::Sheet : first.format,
          {frame.width, frame.height, 0, timing.fps, settings.quality, settings.audio, timing.start.value_or(0)},
          settings.shard,
          settings.gallery ? naming.folder / "index.html" : "",
          settings.contactSheet};
}

class RenderRun {
 public:
  RenderRun(const RenderSettings& asked, TaskContext& context)
      : settings_(resolveSettings(asked, context.report)),
        context_(context),
        subjects_(settings_, context),
        naming_(settings_, subjects_.size()),
        frame_(frameSettingsOf(settings_.pictures.view.appearance.look)),
        record_(runRecordOf(settings_, naming_, frame_)),
        pump_(frame_, naming_.passes.size(), context.stop) {
    for (size_t i = 0; i < subjects_.size(); ++i)
      if (settings_.shard.touches(i, subjects_.size())) mine_.push_back(i);
    if (!naming_.manifest.empty()) {
      manifest_ = context.guard.permit(manifestOfShard(naming_.manifest, settings_.shard));
      earlier_ = EarlierRuns(naming_.manifest, settings_.shard, settings_.resume ? context.report : DiagnosticSink());
    }
    if (ModelList* models = subjects_.models()) models->setKnownSources([this](size_t i) { return knownSourcesOf(i); });
    overviews_.emplace(record_, context.guard);
    if (manifest_ || !settings_.contactSheet.empty())
      keeper_.emplace(manifest_, record_, RecordList{subjects_.size(), [this](size_t i) { return blankRecord(i); }});
  }

  RenderResult run() {
    if (!naming_.isStream) removeAbandonedParts(naming_.folder);
    const RunParts parts{settings_,
                         record_.settings,
                         frame_,
                         naming_,
                         earlier_,
                         subjects_,
                         context_,
                         pump_,
                         keeper_ ? &*keeper_ : nullptr,
                         [this](double share) { advance(share, 1); }};
    size_t next = 0;
    FirstFailure failure;
    const auto take = [&](tbb::flow_control& control) {
      if (next < mine_.size() && !context_.isStopped() && !failure.happened()) return mine_[next++];
      control.stop();
      return next;
    };
    tbb::parallel_pipeline(naming_.isStream ? 1 : pump_.jobsAtOnce(),
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, take) &
                               tbb::make_filter<size_t, void>(tbb::filter_mode::parallel, [&](size_t index) {
                                 failure.attempt([&] { count(renderModel(parts, index)); });
                               }));
    if (context_.progress) context_.progress(1, framesDone_);
    if (keeper_ && failure.happened() && framesDone_ == 0) keeper_->abandon();
    failure.rethrow();
    if (manifest_) context_.guard.confirm(*manifest_);
    if (keeper_) keeper_->close();
    if (overviews_->any() && settings_.shard.count == 1 && !context_.isStopped()) overviews_->write(keeper_->records());
    return result_;
  }

 private:
  ModelRecord blankRecord(size_t index) const {
    const bool mine = settings_.shard.touches(index, subjects_.size());
    return {subjects_.name(index), subjects_.file(index), mine ? ModelStatus::Unfinished : ModelStatus::OtherShard};
  }

  std::optional<std::vector<std::filesystem::path>> knownSourcesOf(size_t index) const {
    for (ModelRecord& record : earlier_.recordsOf(subjects_.name(index), subjects_.file(index))) {
      const auto lacksColor = [](const OutputRecord& output) {
        return output.label.pass != "color" && !output.label.pass.empty();
      };
      if (std::ranges::all_of(record.outputs, lacksColor) ||
          record.fingerprint != fingerprintOf(record.settings, record))
        continue;
      for (std::filesystem::path& file : record.sideFiles) file = record.input.parent_path() / file;
      return record.sideFiles;
    }
    return std::nullopt;
  }

  void count(const ModelOutcome& outcome) {
    advance(outcome.stats.frames == 0 ? 1 : 0, 0);
    const std::scoped_lock lock(mutex_);
    result_.stats += outcome.stats;
    result_.rendered += outcome.status == ModelStatus::Rendered;
    result_.current += outcome.status == ModelStatus::Current;
    result_.failed += outcome.status == ModelStatus::Failed;
    result_.outputRefused |= outcome.outputRefused;
  }

  void advance(double models, size_t frames) {
    if (keeper_ && framesDone_ > 0) keeper_->checkpoint();
    const std::scoped_lock lock(mutex_);
    done_ += models;
    framesDone_ += frames;
    if (context_.progress) context_.progress(std::min(done_ / static_cast<double>(mine_.size()), 0.999), framesDone_);
  }

  const RenderSettings settings_;
  TaskContext& context_;
  Subjects subjects_;
  OutputNaming naming_;
  render::Settings frame_;
  RunRecord record_;
  FramePump pump_;
  std::vector<size_t> mine_;  ///< The subjects of this shard.
  EarlierRuns earlier_;
  std::optional<OutputPermit> manifest_;
  std::optional<Overviews> overviews_;
  std::optional<ManifestKeeper> keeper_;

  std::mutex mutex_;  ///< Guards the rest.
  RenderResult result_;
  double done_ = 0;  ///< In models.
  std::atomic<size_t> framesDone_ = 0;
};

}  // namespace

RenderResult runRender(const RenderSettings& settings, TaskContext& context) {
  RenderRun run(settings, context);
  context.heedsStop = true;
  const std::unique_ptr<TaskContext, void (*)(TaskContext*)> release(
      &context, [](TaskContext* held) { held->heedsStop = false; });
  return run.run();
}

size_t describeRender(const RenderSettings& asked, TaskContext& context) {
  RenderSettings settings = resolveSettings(asked, context.report);
  limitTextures({}, settings.import);
  Subjects subjects(settings, context);
  const OutputNaming naming(settings, subjects.size());
  const render::Settings frame = frameSettingsOf(settings.pictures.view.appearance.look);
  const auto list = [&](const std::string& source, const std::filesystem::path& output) {
    if (!output.empty()) context.print(printableLine(fmt::format("  {} -> {}", source, output.string())) + '\n');
  };
  size_t failed = 0;
  for (size_t i = 0; i < subjects.size(); ++i) {
    if (!settings.shard.touches(i, subjects.size())) continue;
    const std::string source = settings.world ? subjects.name(i) : subjects.file(i).string();
    try {
      double loadMs = 0;
      const PictureSet set = subjects.load(i, frame, {}, loadMs);
      const OutputPlan plan(settings, naming, set, subjects.name(i));
      if (naming.isStream) list(source, "-");
      for (const PlannedFile& result : plan.files())
        for (const PlannedFile& file : plan.shareOf(result, settings.shard.framesOf(i, subjects.size(), set.size())))
          list(source, context.guard.permit(file.path).path());
    } catch (const Error& error) {
      if (error.fault() == Fault::System || !subjects.isBatch()) throw;
      context.report(error.diagnostic());
      ++failed;
    }
  }
  const RunRecord record = runRecordOf(settings, naming, frame);
  if (!naming.manifest.empty()) list("manifest", manifestOfShard(naming.manifest, settings.shard));
  list("gallery", record.gallery);
  list("contact sheet", record.contactSheet);
  return failed;
}

}  // namespace meshkiln
