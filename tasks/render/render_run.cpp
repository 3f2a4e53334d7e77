#include "tasks/render/render_run.hpp"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <system_error>

#include "base/encode/png.hpp"
#include "base/file/output_file.hpp"
#include "base/system/first_failure.hpp"
#include "base/system/stopwatch.hpp"
#include "pipeline/validate/validate.hpp"
#include "tasks/render/overviews.hpp"
#include "tasks/run/output_plan.hpp"
#include "tasks/run/resume.hpp"

namespace meshkiln {
namespace {

Manifest blankManifest(const RenderSettings& settings, const OutputPlan& plan) {
  std::string recipe = fmt::format("{} {} {}", MESHKILN_VERSION, infoOf(plan.format()).name, settings.recipe);
  if (!settings.view.appearance.look.environment.empty())
    recipe += checksumOf(mapArgument(settings.view.appearance.look.environment).bytes);
  return {checksumOf(asBytes(recipe)),
          plan.format(),
          {{},
           settings.view.appearance.look.frame.width,
           settings.view.appearance.look.frame.height,
           0,
           settings.view.timing.fps,
           settings.quality},
          settings.shard,
          settings.gallery ? plan.folder() / "index.html" : "",
          settings.contactSheet};
}

class RenderRun {
 public:
  RenderRun(const RenderSettings& settings, const RunObserver& observer)
      : settings_(settings),
        observer_(observer),
        subjects_(subjectsOf(settings)),
        plan_(settings, subjects_.size()),
        frame_(frameSettingsOf(settings.view)),
        pump_(frame_, observer.stop),
        manifest_(blankManifest(settings, plan_)) {
    if (settings.resume) earlier_ = EarlierRuns(plan_.manifest(), observer.report);
    for (size_t i = 0; i < subjects_.size(); ++i) {
      const bool mine = settings.shard.touches(i, subjects_.size());
      // Until its turn comes, a model keeps what is known of it, in case this run is cut short too.
      const ModelRecord* known = mine ? earlier_.latest(subjects_[i].name) : nullptr;
      ModelRecord& record = manifest_.models.emplace_back(known != nullptr ? *known : blankRecord(i));
      record.status = mine ? ModelStatus::Unfinished : ModelStatus::OtherShard;
      if (mine) mine_.push_back(i);
    }
  }

  RunResult run() {
    size_t next = 0;
    FirstFailure failure;
    const auto take = [&](tbb::flow_control& control) {
      if (next < mine_.size() && !observer_.stop && !failure.happened()) return mine_[next++];
      control.stop();
      return next;
    };
    tbb::parallel_pipeline(plan_.isStream() ? 1 : pump_.shotsAtOnce(),
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, take) &
                               tbb::make_filter<size_t, void>(tbb::filter_mode::parallel, [&](size_t index) {
                                 failure.attempt([&] { attempt(index); });
                               }));
    failure.rethrow();
    saveManifest();
    if (settings_.shard.count == 1 && !observer_.stop) writeOverviews(manifest_);
    return result_;
  }

 private:
  ModelRecord blankRecord(size_t index) const { return {subjects_[index].name, subjects_[index].file}; }
  bool keepsRecords() const { return !plan_.manifest().empty() || !settings_.contactSheet.empty(); }
  bool isBatch() const {
    return subjects_.size() > 1 || (!settings_.world && std::filesystem::is_directory(settings_.inputs.front()));
  }

  void attempt(size_t index) {
    try {
      renderSubject(index);
    } catch (const Error& error) {
      fail(index, error);
    } catch (const std::bad_alloc&) {
      fail(index, Error(isBatch() ? Fault::Asset : Fault::System, {.message = "out of memory"}));
    }
    if (settings_.gallery && !settings_.world) addFindings(index);
  }

  void fail(size_t index, const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    if (diagnostic.file.empty()) diagnostic.file = subjects_[index].file.string();
    if (error.fault() == Fault::System || !isBatch()) throw Error(error.fault(), diagnostic);
    observer_.report(diagnostic);
    update(index, [&](ModelRecord& record) {
      record = blankRecord(index);
      record.status = ModelStatus::Failed;
      record.error = diagnostic.message;
      ++result_.failed;
      done_ += 1;
    });
  }

  void addFindings(size_t index) {
    std::vector<Diagnostic> findings;
    for (const Finding& finding : validateModel(subjects_[index].file, settings_.import, {}).findings)
      if (finding.severity <= Severity::Warning) findings.push_back(toDiagnostic(finding, {}));
    update(index, [&](ModelRecord& record) { record.findings = std::move(findings); });
  }

  /// Drops from the record the outputs that this run cannot use, and returns the frames left to draw.
  std::vector<int> framesToDraw(size_t index, ModelRecord& record) const {
    const FrameRange range = settings_.shard.framesOf(index, subjects_.size(), record.frames);
    std::erase_if(record.frameFiles, [&](const auto& entry) {
      const auto& [frame, output] = entry;
      return !plan_.writesFrameFiles() || frame < range.first || frame >= range.end ||
             !isCurrent(output, plan_.frameFile(record.name, frame));
    });
    if (!plan_.writesFrameFiles() && !record.wholeFiles.empty() &&
        isCurrent(record.wholeFiles[0], plan_.wholeFile(record.name)) &&
        std::ranges::all_of(record.wholeFiles, &OutputRecord::isIntact))
      return {};
    record.wholeFiles.clear();
    std::vector<int> frames;
    for (int frame = range.first; frame < range.end; ++frame)
      if (!record.frameFiles.contains(frame)) frames.push_back(frame);
    return frames;
  }

  static bool isCurrent(const OutputRecord& output, const std::filesystem::path& wanted) {
    return output.path.lexically_normal() == wanted.lexically_normal() && output.isIntact();
  }

  void renderSubject(size_t index) {
    ModelRecord record = blankRecord(index);
    earlier_.recall(manifest_.settings, record);
    if (record.frames > 0 && framesToDraw(index, record).empty()) {
      record.status = ModelStatus::Current;
      return update(index, [&](ModelRecord& stored) { stored = std::move(record), ++result_.current, done_ += 1; });
    }
    RunStats stats;
    const Stopwatch stopwatch;
    std::atomic<bool> lacksTexture = false;
    const std::unique_ptr<Stage> stage = subjects_[index].load(settings_, [&](const Diagnostic& warning) {
      if (warning.code == "TEXTURE_UNREADABLE") lacksTexture = true;
      observer_.report(warning);
    });
    stats.loadMs = stopwatch.milliseconds();
    protectSources(*stage, plan_.wholeFile(record.name));
    const Shot shot(*stage, settings_.view, frame_);
    stats.framingMs = stopwatch.milliseconds() - stats.loadMs;
    record.loadSeconds = stats.loadMs / 1000;
    record.frames = shot.frameCount();
    record.triangles = shot.triangleCount();
    record.status = ModelStatus::Unfinished;
    if (keepsRecords()) identify(*stage, record);
    if (lacksTexture) record.fingerprint.clear();  // The file may turn up, and there is no path to watch for it.
    const std::vector<int> frames = framesToDraw(index, record);
    update(index, [&](ModelRecord& stored) { stored = std::move(record), done_ += frames.empty() ? 1 : 0; });

    stats += plan_.format() == FrameFormat::Png || plan_.writesFrameFiles() ? writeFrameFiles(index, shot, frames)
                                                                            : writeWholeFile(index, shot, frames);
    update(index, [&](ModelRecord& stored) {
      result_.stats += stats;
      if (stats.frames < frames.size()) return;
      stored.status = ModelStatus::Rendered;
      stored.renderSeconds = stopwatch.seconds() - stored.loadSeconds;
      ++result_.rendered;
    });
  }

  /// As when Duck.gltf, with its texture Duck.png, is drawn into its own folder.
  static void protectSources(const Stage& stage, const std::filesystem::path& output) {
    std::error_code missing;
    for (const std::filesystem::path& source : stage.sources())
      if (std::filesystem::equivalent(source, output, missing))
        throw callError(fmt::format("its picture would replace its own file {}", output.string()),
                        "Choose another output");
  }

  void identify(const Stage& stage, ModelRecord& record) const {
    std::error_code ignored;
    const std::filesystem::path input = absolute(record.input).lexically_normal();
    record.sideFiles.clear();
    record.inputBytes = 0;
    for (const std::filesystem::path& source : stage.sources()) {
      const std::filesystem::path file = absolute(source).lexically_normal();
      record.inputBytes += std::filesystem::file_size(file, ignored);
      if (file != input) record.sideFiles.push_back(std::filesystem::relative(file, input.parent_path()));
    }
    record.fingerprint = fingerprintOf(manifest_.settings, record);
    record.target = plan_.format() == FrameFormat::Png ? "" : plan_.wholeFile(record.name);
  }

  RunStats writeFrameFiles(size_t index, const Shot& shot, std::span<const int> frames) {
    const auto write = [&](int frame, const render::Image&, const std::string& png) {
      if (plan_.isStream()) {
        writeAll(STDOUT_FILENO, png, "standard output");
        return countFrame(index, frames.size());
      }
      const std::filesystem::path path = plan_.frameFile(subjects_[index].name, frame);
      writeOutput(OutputGuard().permit(path), png);
      if (keepsRecords()) {
        const OutputRecord output = OutputRecord::of(path, asBytes(png));
        update(index, [&](ModelRecord& record) { record.frameFiles[frame] = output; });
      }
      countFrame(index, frames.size());
    };
    return pump_.pump(shot, frames,
                      {[&](int, const Canvas& canvas) {
                         return canvas.nearness.empty() ? encodePng(canvas.image) : encodePng(canvas.nearness);
                       },
                       write, plan_.isStream()});
  }

  RunStats writeWholeFile(size_t index, const Shot& shot, std::span<const int> frames) {
    SinkSettings file = manifest_.picture;
    file.path = plan_.wholeFile(subjects_[index].name);
    file.frames = shot.frameCount();
    const std::unique_ptr<FrameSink> sink = makeSink(plan_.format(), OutputGuard().permit(file.path), file);
    const auto write = [&](int, const render::Image& image, const std::string& encoded) {
      sink->append(image, encoded);
      countFrame(index, frames.size());
    };
    const RunStats stats =
        pump_.pump(shot, frames, {[&](int, const Canvas& canvas) { return sink->encode(canvas.image); }, write, true});
    if (stats.frames < frames.size()) return stats;
    sink->finish();
    if (keepsRecords() && !plan_.isStream()) {
      const std::vector<OutputRecord> outputs = recordWholeFiles(plan_.format(), file.path);
      update(index, [&](ModelRecord& record) { record.wholeFiles = outputs; });
    }
    return stats;
  }

  void countFrame(size_t index, size_t framesOfModel) {
    update(index, [&](ModelRecord&) { ++framesDone_, done_ += 1.0 / static_cast<double>(framesOfModel); });
  }

  /// The manifest is also saved now and then, so that a run that is killed can be resumed.
  template <class Change>
  void update(size_t index, const Change& change) {
    const std::scoped_lock lock(mutex_);
    change(manifest_.models[index]);
    if (observer_.progress) observer_.progress(done_ / static_cast<double>(mine_.size()), framesDone_);
    if (framesDone_ > 0 && sinceSave_.seconds() > saveInterval_) saveManifest();
  }

  void saveManifest() {
    sinceSave_ = {};
    if (!plan_.manifest().empty()) writeManifest(manifest_, manifestOfShard(plan_.manifest(), settings_.shard));
    saveInterval_ = std::max(1.0, 100 * sinceSave_.seconds());
  }

  const RenderSettings& settings_;
  const RunObserver& observer_;
  std::vector<Subject> subjects_;
  std::vector<size_t> mine_;  ///< The subjects of this shard.
  OutputPlan plan_;
  render::Settings frame_;
  FramePump pump_;
  EarlierRuns earlier_;

  std::mutex mutex_;  ///< Guards the rest.
  Manifest manifest_;
  RunResult result_;
  double done_ = 0;  ///< In models.
  size_t framesDone_ = 0;
  Stopwatch sinceSave_;
  double saveInterval_ = 1;  ///< Seconds.
};

}  // namespace

RunResult runRender(const RenderSettings& settings, const RunObserver& observer) {
  return RenderRun(settings, observer).run();
}

std::string describeRender(const RenderSettings& settings) {
  const std::vector<Subject> subjects = subjectsOf(settings);
  const OutputPlan plan(settings, subjects.size());
  const bool numbered = plan.format() == FrameFormat::Png && settings.isSequence() && !plan.isStream();
  std::string lines;
  for (size_t i = 0; i < subjects.size(); ++i)
    if (settings.shard.touches(i, subjects.size()))
      lines += fmt::format("  {} -> {}{}\n", settings.world ? subjects[i].name : subjects[i].file.string(),
                           plan.wholeFile(subjects[i].name).string(), numbered ? " ..." : "");
  return lines;
}

}  // namespace meshkiln
