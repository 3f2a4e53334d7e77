#include "tasks/convert/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <system_error>

#include "base/file/input_file.hpp"
#include "base/file/output_file.hpp"
#include "tasks/convert/fit.hpp"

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
void selectContent(Document& document, const ConvertSettings& settings, OutputKind kind) {
  const std::string file = settings.model.string();
  const PoseSettings& pose = settings.pose;
  if (pose.scene) {
    document.scenes = {document.scenes[resolveItem(document.scenes, *pose.scene, "scene", file)]};
    document.defaultScene = 0;
  }
  const int posed = pose.animation ? resolveItem(document.clips, *pose.animation, "clip", file) : 0;
  const bool still = kind == OutputKind::Obj || kind == OutputKind::ShapoGfxHeader;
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

void adaptToShapoGfx(Document& document, const Recipe& recipe, const LimitReporter& limits) {
  const auto warn = [&](std::string pointer, std::string message, std::string remedy) {
    if (limits.warn)
      limits.warn({"", Severity::Warning, limits.file, std::move(pointer), std::move(message), std::move(remedy)});
  };
  if (!document.clips.empty())
    warn("/animations", "ShapoGFX has no animation, so the header holds the rest pose",
         "To keep the clips, write a header for meshkiln's runtime with `meshkiln convert`");
  makeRigid(document);
  removeMirroring(document);
  keepOnlyBaseColorMaps(document);
  for (size_t i = 0; i < document.images.size(); ++i) {
    const auto [width, height] = sizeWithin(document.images[i], recipe.shape.images);
    if (width > 0 && !std::has_single_bit(static_cast<uint64_t>(width) * height) && !recipe.shape.dropTextures)
      warn(fmt::format("/images/{}", i),
           fmt::format("the texture is {}x{}, and ShapoGFX draws only powers of two", width, height), "");
  }
}

/// Leaves a file that is already right untouched, so that a build does not compile its users again.
bool writeIfChanged(const OutputPermit& output, std::string_view bytes) {
  const fs::path& path = output.path();
  std::error_code absent;
  if (fs::file_size(path, absent) == bytes.size() && asText(mapFile(path).bytes) == bytes) return false;
  writeOutput(output, bytes);
  return true;
}

ConvertResult summarize(const Product& product) {
  const g3::Model& model = product.baked.model();
  ConvertResult result{
      .fileBytes = product.emitted.bytes.size(), .sizes = product.emitted.sizes, .clips = model.clips.size()};
  for (const g3::PrimitiveRecord& primitive : model.primitives) {
    result.vertices += primitive.vertexCount;
    result.triangles += primitive.topology == Topology::Triangles ? primitive.indexCount / 3 : 0;
  }
  std::vector<bool> used(model.textures.size());
  for (const g3::MapRecord& map : model.maps) used[map.texture] = true;
  result.textures = std::ranges::count(used, true);
  return result;
}

}  // namespace

ConvertResult convert(const ConvertSettings& settings, TaskContext& context) {
  const DiagnosticSink& warn = context.report;
  const Recipe recipe = recipeFor(settings);
  const LimitReporter limits{settings.model.string(), settings.strict, warn};
  Document document = importModel(settings.model, settings.import, warn);
  context.guard.noteInputs(document.sources);
  const bool isModel = recipe.kind == OutputKind::Blob || recipe.kind == OutputKind::Obj;
  const OutputPermit output =
      context.guard.permit(settings.output, isModel ? OutputContent::Model : OutputContent::Other);
  std::optional<OutputPermit> depfileOutput, pictureOutput;
  if (!settings.depfile.empty()) depfileOutput = context.guard.permit(settings.depfile);
  if (!settings.fit.picture.empty()) pictureOutput = context.guard.permit(settings.fit.picture);
  const std::string depfile =
      settings.depfile.empty()
          ? ""
          : emitDepfile(settings.depfileTarget.empty() ? settings.output : settings.depfileTarget, document.sources);
  selectContent(document, settings, recipe.kind);
  if (recipe.kind == OutputKind::ShapoGfxHeader) adaptToShapoGfx(document, recipe, limits);

  const Fitted made = settings.fit.bytes ? fitToBudget(std::move(document), settings, limits)
                                         : Fitted{produce(std::move(document), recipe, limits)};

  ConvertResult result = summarize(made.product);
  result.output = settings.output;
  if (settings.fit.bytes) result.fit = made.outcome;
  if (!made.picture.empty()) writeOutput(*pictureOutput, made.picture);
  if (!depfile.empty()) writeOutput(*depfileOutput, depfile);
  result.rewritten = writeIfChanged(output, made.product.emitted.bytes);
  return result;
}

}  // namespace meshkiln
