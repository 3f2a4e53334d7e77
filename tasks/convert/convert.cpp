#include "tasks/convert/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <system_error>

#include <tbb/parallel_for.h>

#include "base/file/output_file.hpp"
#include "pipeline/bake/freeze.hpp"
#include "pipeline/optimize/geometry/passes.hpp"
#include "tasks/convert/build_files.hpp"
#include "tasks/convert/fit.hpp"
#include "tasks/convert/losses.hpp"
#include "tasks/run/model_list.hpp"
#include "tasks/run/output_pattern.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

template <class Item>
int resolveItem(const std::vector<Item>& items, const std::string& choice, const char* kind, const std::string& file) {
  std::vector<std::string> names;
  for (const Item& item : items) names.push_back(item.name);
  return resolveChoice(names, choice, kind, file);
}

/// Keeps the scene and the clips that the settings ask for. Where the output cannot move, the pose that they ask for
/// becomes its rest pose.
void selectContent(Document& document, const ConvertSettings& settings, OutputKind kind, const std::string& file) {
  const PoseSettings& pose = settings.pose;
  if (pose.scene) {
    document.scenes = {document.scenes[resolveItem(document.scenes, *pose.scene, "scene", file)]};
    document.defaultScene = 0;
  }
  const int posed = pose.animation ? resolveItem(document.clips, *pose.animation, "clip", file) : 0;
  const bool still = kind == OutputKind::Obj || (kind == OutputKind::ShapoGfxHeader && !settings.isAnimated);
  const bool freezes = pose.time || (still && pose.animation);
  if (freezes && !document.clips.empty()) adoptPose(document, posed, pose.time.value_or(0.0f));

  std::vector<int> wanted;
  if (pose.animation && !freezes && !settings.noClips) wanted.push_back(posed);
  for (const std::string& choice : settings.clips)
    if (const int clip = resolveItem(document.clips, choice, "clip", file); std::ranges::count(wanted, clip) == 0)
      wanted.push_back(clip);
  if (wanted.empty() && !freezes && !settings.noClips) return;
  std::vector<Clip> kept;
  for (const int clip : wanted) kept.push_back(std::move(document.clips[clip]));
  document.clips = std::move(kept);
}

/// For engines that cannot shade a face flat unless its vertices say so.
void giveFacesNormals(Document& document) {
  for (Mesh& mesh : document.meshes)
    for (Primitive& primitive : mesh.primitives)
      if (primitive.normals.empty()) shapeNormals(primitive, NormalMode::Flat);
}

/// glTF's values go through as they are, as in ShapoGFX's own tool. Other formats get their display colours back.
void adaptToShapoGfx(Document& document, const ConvertSettings& settings, const Recipe& recipe,
                     const LimitReporter& limits) {
  if (!settings.isAnimated) {
    if (!document.clips.empty())
      limits.lost("/animations", "ShapoGFX has no animation, so the header holds the rest pose",
                  "To keep the clips, add --animated");
    makeRigid(document);
    removeMirroring(document);
  }
  keepOnlyBaseColorMaps(document);
  if (document.format != "gltf") encodeColorsAsSrgb(document);
  if (document.format != "gltf" && !settings.normals) giveFacesNormals(document);
  for (size_t i = 0; i < document.images.size(); ++i) {
    const auto [width, height] = sizeWithin(document.images[i], recipe.shape.images);
    if (width > 0 && !std::has_single_bit(static_cast<uint64_t>(width) * height) && !recipe.shape.dropTextures &&
        limits.warn)
      limits.warn({"", Severity::Warning, limits.file, fmt::format("/images/{}", i),
                   fmt::format("the texture is {}x{}, and ShapoGFX draws only powers of two", width, height)});
  }
}

/// The files that one model goes to.
struct Outputs {
  OutputPermit main;
  std::optional<OutputPermit> depfile, picture;
  fs::path depfileTarget;
};

Outputs permitOutputs(const ConvertSettings& settings, const ModelList& models, size_t model, OutputGuard& guard) {
  const auto pathOf = [&](const fs::path& pattern) {
    const bool isPlain = !models.isBatch() && pattern.native().find("{model") == std::string::npos;
    return isPlain ? pattern : patternForModels(pattern, "", models.size()).expand({.model = models.name(model)});
  };
  const fs::path output = pathOf(settings.output);
  const OutputKind kind = recipeFor(settings, models.file(model), output).kind;
  Outputs outputs{guard.permit(output, kind == OutputKind::Header || kind == OutputKind::ShapoGfxHeader
                                           ? OutputContent::Other
                                           : OutputContent::Model)};
  if (!settings.depfile.empty()) outputs.depfile = guard.permit(pathOf(settings.depfile));
  if (!settings.fit.picture.empty()) outputs.picture = guard.permit(pathOf(settings.fit.picture));
  if (!settings.depfileTarget.empty()) outputs.depfileTarget = pathOf(settings.depfileTarget);
  return outputs;
}

ConvertResult convertModel(const ConvertSettings& settings, ModelList& models, size_t model, const Outputs& outputs,
                           const DiagnosticSink& warn, OutputGuard& guard) {
  const fs::path output = outputs.main.path();
  Recipe recipe = recipeFor(settings, models.file(model), output);
  const LimitReporter limits{models.file(model).string(), settings.strict, warn};
  ImportSettings import = models.import();
  import.keepImageFiles = keepsImageFiles(recipe);
  import.maxTextureSide = recipe.shape.images.maxSide;
  import.makeTangents = false;  // Shaping makes them, after it has welded and simplified.
  Document document = importModel(models.file(model), import, warn);
  const std::vector<fs::path> sources = document.sources;
  models.noteSources(model, sources);

  selectContent(document, settings, recipe.kind, limits.file);
  if (recipe.kind == OutputKind::ShapoGfxHeader) adaptToShapoGfx(document, settings, recipe, limits);
  if (recipe.bake.vertexLayout && !settings.normals) giveFacesNormals(document);
  reportLosses(document, recipe, limits);
  ConvertSettings own = settings;
  if (settings.fit.vertices > 0 || settings.fit.triangles > 0) {
    simplifyToCounts(document, own, recipe, limits);
    recipe = recipeFor(own, models.file(model), output);
  }
  const Fitted made = settings.fit.bytes ? fitToBudget(std::move(document), own, output, limits)
                                         : Fitted{produce(std::move(document), recipe, limits)};

  const Emitted& emitted = made.product.emitted;
  std::vector<OutputPermit> companions;
  for (const Companion& companion : emitted.companions)
    companions.push_back(guard.permit(output.parent_path() / companion.name));
  for (const std::optional<OutputPermit>& permit : {std::optional(outputs.main), outputs.depfile, outputs.picture})
    if (permit) guard.confirm(*permit);
  if (outputs.picture) writeOutput(*outputs.picture, made.picture);
  if (outputs.depfile)
    writeDepfile(*outputs.depfile, outputs.depfileTarget.empty() ? output : outputs.depfileTarget, sources, limits);
  for (size_t i = 0; i < companions.size(); ++i) writeIfChanged(companions[i], emitted.companions[i].bytes);
  // With a target of its own, the build system keeps a stamp, and the output need not look newer.
  const bool isRewritten = writeIfChanged(outputs.main, emitted.bytes,
                                          outputs.depfileTarget.empty() ? sources : std::span<const fs::path>());
  return {output,
          emitted.bytes.size(),
          isRewritten,
          emitted.sizes,
          made.product.counts,
          recipe.kind != OutputKind::Gltf && recipe.kind != OutputKind::Obj,
          settings.fit.bytes ? std::optional(made.outcome) : std::nullopt};
}

}  // namespace

Conversions convert(const ConvertSettings& settings, TaskContext& context) {
  recipeFor(settings, settings.inputs.front(), settings.output);  // A bad call is refused before any search.
  ModelList models(settings.inputs, settings.import, context);
  std::vector<Outputs> outputs;
  for (size_t model = 0; model < models.size(); ++model)
    outputs.push_back(permitOutputs(settings, models, model, context.guard));
  if (!models.isBatch()) return {{convertModel(settings, models, 0, outputs[0], context.report, context.guard)}};

  std::vector<std::optional<ConvertResult>> results(models.size());
  std::mutex reporting;
  const DiagnosticSink report = [&](const Diagnostic& diagnostic) {
    const std::scoped_lock lock(reporting);
    context.report(diagnostic);
  };
  tbb::parallel_for(size_t{0}, models.size(), [&](size_t model) {
    try {
      tbb::this_task_arena::isolate(
          [&] { results[model] = convertModel(settings, models, model, outputs[model], report, context.guard); });
    } catch (const Error& error) {
      if (error.fault() == Fault::System) throw;
      Diagnostic failure = error.diagnostic();
      if (failure.file.empty()) failure.file = models.file(model);
      report(failure);
    }
  });
  Conversions conversions{.isBatch = true};
  for (std::optional<ConvertResult>& result : results)
    if (result) conversions.results.push_back(std::move(*result));
  conversions.failures = results.size() - conversions.results.size();
  context.inform(fmt::format("{} models converted, {} failed\n", conversions.results.size(), conversions.failures));
  return conversions;
}

}  // namespace meshkiln
