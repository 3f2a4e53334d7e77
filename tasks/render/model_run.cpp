#include "tasks/render/model_run.hpp"

#include <fmt/core.h>

#include <system_error>

#include "pipeline/validate/validate.hpp"
#include "tasks/render/earlier_outputs.hpp"
#include "tasks/render/picture_writer.hpp"

namespace meshkiln {
namespace {

class ModelRun {
 public:
  ModelRun(const RunParts& run, size_t index)
      : run_(run),
        settings_(run.settings),
        index_(index),
        record_{.name = run.subjects.name(index), .input = run.subjects.file(index), .settings = run.digest},
        earlier_(run.earlier.recordsOf(record_.name, record_.input)) {}

  ModelOutcome run() {
    try {
      if (!settings_.resume || !resumeWithoutLoading()) draw();
    } catch (const Error& error) {
      fail(error);
    } catch (const std::bad_alloc&) {
      fail(Error(run_.subjects.isBatch() ? Fault::Asset : Fault::System, {.message = "out of memory"}));
    }
    if (settings_.gallery && !settings_.world && !record_.findings && !run_.context.isStopped()) addFindings();
    if (run_.keeper != nullptr) run_.keeper->finish(index_, record_);
    outcome_.status = record_.status;
    return outcome_;
  }

 private:
  std::string namingOfShare() const {
    const Shard shard = settings_.shard;
    if (shard.count == 1) return run_.naming.checksum;
    const FrameRange share = shard.framesOf(index_, run_.subjects.size(), shard.count);
    return fmt::format("{} {}-{}/{}", run_.naming.checksum, share.first, share.end, shard.count);
  }

  bool resumeWithoutLoading() {
    const ModelRecord* finished = earlier_.findFinished(run_.digest, namingOfShare());
    if (finished == nullptr) return false;
    record_ = *finished;
    record_.status = ModelStatus::Current;
    for (const OutputRecord& output : record_.outputs) permit(output.path, OutputContent::Renewed);
    return true;
  }

  void draw() {
    const Stopwatch stopwatch;
    RunStats& stats = outcome_.stats;
    const PictureSet set = run_.subjects.load(
        index_, run_.frame, [this](const Diagnostic& d) { warn(d); }, stats.loadMs);
    stats.framingMs = stopwatch.milliseconds() - stats.loadMs;
    const OutputPlan plan(settings_, run_.naming, set, record_.name);
    const FrameRange share = settings_.shard.framesOf(index_, run_.subjects.size(), set.size());
    if (run_.keeper != nullptr) describe(plan);

    std::vector<DueFile> due = findDueFiles(plan, share);
    const bool isCurrent = settings_.resume && due.empty();
    WriterObserver observer{{}, run_.drew, run_.context.print};
    if (run_.keeper != nullptr)
      observer.wrote = [this](const OutputRecord& output) { run_.keeper->add(index_, output); };
    PictureWriter writer(settings_, plan, std::move(due), run_.naming.isStream ? share : FrameRange(), observer);
    record_.triangles = writer.triangles();
    record_.depthUnit = writer.depthUnit();
    if (run_.keeper != nullptr) run_.keeper->begin(index_, record_);
    stats += writer.run(run_.pump);
    if (run_.keeper != nullptr) record_ = run_.keeper->take(index_);
    record_.sortOutputs();
    if (stats.frames < writer.pictureCount()) return;

    if (share.first == 0 && share.end > 0 && !run_.naming.isStream) clearLeftovers(plan, earlier_, run_.context);
    if (stats.frames == static_cast<size_t>(set.size())) warnOfSpeck();
    record_.earlier = earlier_.remaining(&plan);
    record_.status = isCurrent ? ModelStatus::Current : ModelStatus::Rendered;
    record_.loadSeconds = stats.loadMs / 1000;
    record_.renderSeconds = stopwatch.seconds() - record_.loadSeconds;
  }

  void warn(Diagnostic warning) {
    if (warning.code == "TEXTURE_UNREADABLE" || warning.code == "MATERIAL_LIBRARY_MISSING") lacksSideFile_ = true;
    if (warning.file.empty()) warning.file = record_.input.string();
    run_.context.report(warning);
  }

  void warnOfSpeck() {
    constexpr size_t kSpeck = 2000;  // It covers less than one pixel in this many.
    const size_t pixels = size_t{1} * run_.frame.width * run_.frame.height;
    if (outcome_.stats.mostFragments > 0 && outcome_.stats.mostFragments * kSpeck < pixels)
      warn({"RENDER_SPECK", Severity::Warning, "", "", "the model is a speck, less than 0.05% of any picture",
            "Choose one of its parts with --only or --hide, or bring the camera nearer"});
  }

  /// Fills in what the record says of the model and of a whole set of its outputs.
  void describe(const OutputPlan& plan) {
    std::error_code ignored;
    const std::filesystem::path input = absolute(record_.input).lexically_normal();
    for (const std::filesystem::path& source : plan.set().sources()) {
      const std::filesystem::path file = absolute(source).lexically_normal();
      record_.inputBytes += std::filesystem::file_size(file, ignored);
      if (file != input) record_.sideFiles.push_back(std::filesystem::relative(file, input.parent_path()));
    }
    // A missing file may turn up, and there is no path to watch for it.
    if (!lacksSideFile_) record_.fingerprint = fingerprintOf(run_.digest, record_);
    record_.findings = earlier_.findingsFor(record_.fingerprint);
    record_.naming = namingOfShare();
    record_.earlier = earlier_.remaining(&plan);

    const render::Box& bounds = plan.set().framing().bounds;
    const g3::vec3f size = (bounds.high - bounds.low) * static_cast<float>(1 / plan.set().placement().scale);
    if (!bounds.empty()) record_.size = {size.x, size.y, size.z};
    record_.frames = plan.set().size();
    record_.filesPerFrame = static_cast<int>(std::ranges::count(run_.naming.passes, false, &PassOutput::onSheet));
    for (const PlannedFile& file : plan.files()) {
      if (file.kind >= FileKind::Sheet) ++record_.sharedFiles;
      if (file.kind == FileKind::Animation)
        record_.targets.push_back({plan.recordOf(file), run_.naming.passes[file.pass].format,
                                   static_cast<int>(file.pictures.size()), plan.fpsOf(file)});
    }
  }

  /// All are permitted before any is written. Those that are current go into the record.
  std::vector<DueFile> findDueFiles(const OutputPlan& plan, FrameRange share) {
    std::vector<DueFile> due;
    for (const PlannedFile& result : plan.files()) {
      std::vector<PlannedFile> files = plan.shareOf(result, share);
      if (!files.empty() && files.front().kind == FileKind::Part) {
        if (keepIfCurrent(plan, result)) continue;
        permitToReplace(result.path);  // As `gather` will.
      }
      for (PlannedFile& file : files) {
        if (keepIfCurrent(plan, file)) continue;
        OutputPermit permitted = permitToReplace(file.path);
        due.push_back({std::move(file), std::move(permitted)});
      }
    }
    return due;
  }

  bool keepIfCurrent(const OutputPlan& plan, const PlannedFile& file) {
    // A file of cameras names other files, which another naming would have moved.
    if (!settings_.resume || file.data == DataKind::Cameras) return false;
    const std::optional<OutputRecord> current = earlier_.findCurrent(plan.recordOf(file), record_.fingerprint);
    if (!current) return false;
    permit(file.path, OutputContent::Renewed);
    record_.outputs.push_back(*current);
    return true;
  }

  OutputPermit permitToReplace(const std::string& path) {
    const ModelList* models = run_.subjects.models();
    const bool renewed = earlier_.isOurs(path) && (models == nullptr || !models->isAmongInputs(path));
    return permit(path, renewed ? OutputContent::Renewed : OutputContent::Other);
  }

  OutputPermit permit(const std::string& path, OutputContent content) {
    outcome_.outputRefused = true;
    OutputPermit permitted = run_.context.guard.permit(path, content);
    outcome_.outputRefused = false;
    return permitted;
  }

  void fail(const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    if (diagnostic.file.empty()) diagnostic.file = record_.input.string();
    if (error.fault() == Fault::System || !run_.subjects.isBatch()) throw Error(error.fault(), diagnostic);
    run_.context.report(diagnostic);
    record_ = {.name = record_.name,
               .input = record_.input,
               .status = ModelStatus::Failed,
               .error = diagnostic.message,
               .settings = run_.digest,
               .earlier = earlier_.remaining(nullptr)};
  }

  void addFindings() {
    std::vector<Diagnostic>& findings = record_.findings.emplace();
    for (const Finding& finding : validateModel(record_.input, run_.subjects.models()->import(), {}).findings)
      if (finding.severity <= Severity::Warning) findings.push_back(toDiagnostic(finding, {}));
  }

  const RunParts& run_;
  const RenderSettings& settings_;
  size_t index_;
  ModelRecord record_;
  EarlierOutputs earlier_;
  ModelOutcome outcome_;
  std::atomic<bool> lacksSideFile_ = false;
};

}  // namespace

ModelOutcome renderModel(const RunParts& run, size_t index) { return ModelRun(run, index).run(); }

}  // namespace meshkiln
