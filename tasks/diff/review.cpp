#include "tasks/diff/review.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "base/encode/png.hpp"
#include "pipeline/import/common/context.hpp"
#include "tasks/diff/models.hpp"
#include "tasks/diff/pictures.hpp"
#include "tasks/run/model_list.hpp"
#include "tasks/validate/baseline.hpp"
#include "tasks/validate/validation.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

ModelFacts factsOfModel(const LoadedModel& loaded) {
  const g3::Model& model = loaded.model();
  ModelFacts facts{.textures = model.textures.size(), .clips = model.clips.size()};
  for (const int32_t node : model.links[model.scenes[model.defaultScene].nodes]) {
    if (model.nodes[node].mesh == g3::kAbsent) continue;
    for (const g3::PrimitiveRecord& primitive : model.primitives[model.meshes[model.nodes[node].mesh].primitives])
      facts.triangles += primitive.topology == g3::Topology::Triangles ? primitive.indexCount / 3 : 0;
  }
  std::error_code ignored;
  for (const fs::path& source : loaded.sources) facts.bytes += file_size(source, ignored);
  return facts;
}

class Reviewer {
 public:
  Reviewer(const DiffSettings& settings, bool withPictures, TaskContext& context)
      : settings_(settings),
        withPictures_(withPictures),
        context_(context),
        frame_(frameSettingsOf(settings.view.appearance.look)),
        profile_(loadGuardedProfile(settings.profile, context.guard)),
        imports_{settings.import, settings.import} {}

  DiffResult ofPair() {
    ModelReview review{settings_.second.filename().string()};
    const fs::path files[] = {settings_.first, settings_.second};
    draw(files, review, settings_.exact);
    if (withPictures_) findNewFaults(files, review);
    result_.models.push_back(std::move(review));
    result_.same = result_.tally.passes(settings_);
    return std::move(result_);
  }

  DiffResult ofFolders() {
    result_.ofFolders = true;
    std::map<fs::path, std::array<fs::path, 2>> files;
    for (int side = 0; side < 2; ++side) {
      const fs::path& folder = side == 0 ? settings_.first : settings_.second;
      imports_[side].inputFolders = {folder};
      for (const fs::path& file : filesBelow(folder, context_.report))
        context_.guard.noteInput(files[file][side] = folder / file);
    }
    for (const auto& [path, both] : files)
      if (isModelFile(path) ? looksLikeModel(both[both[1].empty() ? 0 : 1]) : isAnyModelFile(path))
        result_.models.push_back(reviewModel(path, both));
    for (const auto& [path, both] : files)
      if (isPictureFile(path) && !isSideFile(both[0]) && !isSideFile(both[1])) compareLoosePicture(path, both);
    result_.same = result_.tally.passes(settings_) && std::ranges::all_of(result_.models, [](const ModelReview& m) {
                     return m.status == ReviewStatus::Same;
                   });
    return std::move(result_);
  }

 private:
  bool isSideFile(const fs::path& file) const { return !file.empty() && sources_.contains(weakly_canonical(file)); }

  void noteSources(std::span<const fs::path> sources) {
    context_.guard.noteInputs(sources);
    for (const fs::path& source : sources) sources_.insert(weakly_canonical(source));
  }

  void compareLoosePicture(const fs::path& path, const std::array<fs::path, 2>& both) {
    const std::string prefix = path.string() + ": ";
    try {
      if (both[0].empty() || both[1].empty())
        result_.tally.mismatches.push_back(prefix + (both[0].empty() ? "the picture is new" : "the picture is gone"));
      else if (!haveEqualBytes(both[0], both[1]))
        comparePictureFiles(path.string(), both[0], both[1], result_.tally);
    } catch (const Error& error) {
      result_.tally.mismatches.push_back(prefix + error.diagnostic().message);
    }
  }

  ModelReview reviewModel(const fs::path& path, const std::array<fs::path, 2>& files) {
    ModelReview review{path.string()};
    if (files[0].empty() || files[1].empty())
      review.status = files[0].empty() ? ReviewStatus::Added : ReviewStatus::Removed;
    try {
      review.equalBytes = review.status == ReviewStatus::Same && areEqualFiles(files);
      if (review.equalBytes) return review;
      if (!isModelFile(path)) {
        review.notes = {fmt::format("meshkiln does not draw {} files", extensionOf(path))};
        if (review.status == ReviewStatus::Same) review.status = ReviewStatus::Changed;
        return review;
      }
      draw(files, review, true);
    } catch (const Error& error) {
      if (error.fault() == Fault::System) throw;
      Diagnostic diagnostic = error.diagnostic();
      if (diagnostic.file.empty()) diagnostic.file = files[files[1].empty() ? 0 : 1].string();
      context_.report(diagnostic);
      review.notes = {(diagnostic.file == files[0].string() ? "before: " : "") + diagnostic.message};
      if (review.status != ReviewStatus::Removed) review.status = ReviewStatus::Failed;
    }
    if (!files[1].empty() && isModelFile(path)) findNewFaults(files, review);
    return review;
  }

  /// Equal models name the same side files in the same order, unless one is missing.
  bool areEqualFiles(const std::array<fs::path, 2>& files) {
    if (!haveEqualBytes(files[0], files[1])) return false;
    if (!isModelFile(files[0])) return true;
    const std::vector<fs::path> first = sourcesOf(files[0], imports_[0]), second = sourcesOf(files[1], imports_[1]);
    noteSources(first);
    noteSources(second);
    return std::ranges::equal(first, second, haveEqualBytes);
  }

  void draw(std::span<const fs::path, 2> files, ModelReview& review, bool thorough) {
    std::shared_ptr<const LoadedModel> models[2];
    for (int side = 0; side < 2; ++side) {
      if (files[side].empty()) continue;
      models[side] = loadToCompare(files[side], settings_, imports_[side], context_.report);
      noteSources(models[side]->sources);
      (side == 0 ? review.before : review.after) = factsOfModel(*models[side]);
    }
    if (!models[0] || !models[1]) {
      const int side = models[0] ? 0 : 1;
      const Plane<Rgba8> portrait = withPictures_ ? portraitOf(models[side], settings_, frame_) : Plane<Rgba8>();
      if (!portrait.empty()) review.pictures[side] = encodePng(portrait);
      return;
    }
    const DiffTally tally = compareModels(models[0], models[1], settings_, frame_, thorough);
    result_.tally.add(result_.ofFolders ? review.path + ": " : "", tally);
    review.status = tally.passes(settings_) ? ReviewStatus::Same : ReviewStatus::Changed;
    review.notes = tally.mismatches;
    review.psnr = tally.worst.psnr();
    review.worstName = tally.worstName;
    if (withPictures_ && !tally.isIdentical()) review.pictures = picturesOf(tally);
  }

  /// The earlier version is the later one's baseline.
  void findNewFaults(std::span<const fs::path, 2> files, ModelReview& review) const {
    const Rules rules = rulesOf(profile_, files[1]);
    ModelReport now = validateModel(files[1], imports_[1], rules);
    if (!files[0].empty()) {
      ModelReport before = validateModel(files[0], imports_[0], rules);
      before.path = now.path;
      Baseline::record({&before, 1}, "baseline").removeKnown(now);
    }
    for (const Finding& finding : now.findings)
      if (finding.severity <= Severity::Warning) review.newFindings.push_back(toDiagnostic(finding, {}));
  }

  const DiffSettings& settings_;
  bool withPictures_;
  TaskContext& context_;
  render::Settings frame_;
  Profile profile_;
  ImportSettings imports_[2];
  std::set<fs::path> sources_;
  DiffResult result_;
};

}  // namespace

bool holdsModels(const fs::path& folder) { return std::ranges::any_of(filesBelow(folder, {}), isAnyModelFile); }

DiffResult reviewFolders(const DiffSettings& settings, bool withPictures, TaskContext& context) {
  return Reviewer(settings, withPictures, context).ofFolders();
}

DiffResult reviewPair(const DiffSettings& settings, bool withPictures, TaskContext& context) {
  return Reviewer(settings, withPictures, context).ofPair();
}

std::array<std::string, 3> picturesOf(const DiffTally& tally) {
  if (tally.before.empty()) return {};
  const Plane<Rgba8> all = render::sideBySide(tally.before, tally.after);
  Plane<Rgba8> heat;
  heat.resize(tally.before.width, tally.before.height);
  for (int y = 0; y < heat.height; ++y) std::copy_n(&all.at(all.width - heat.width, y), heat.width, heat.row(y));
  return {encodePng(tally.before), encodePng(tally.after), encodePng(heat)};
}

}  // namespace meshkiln
