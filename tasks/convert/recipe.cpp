#include "tasks/convert/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/emit/cpp_text.hpp"
#include "pipeline/import/common/side_files.hpp"

namespace meshkiln {
namespace {

OutputKind outputKindOf(const ConvertSettings& settings) {
  const std::string extension = extensionOf(settings.output);
  if (settings.shapoGfx && (extension == ".mkb" || extension == ".obj"))
    throw callError(fmt::format("ShapoGFX takes a header, not a {} file", extension));
  if (settings.shapoGfx) return OutputKind::ShapoGfxHeader;
  if (extension == ".mkb") return OutputKind::Blob;
  if (extension == ".obj") return OutputKind::Obj;
  if (extension == ".hpp" || extension == ".h" || extension == ".hh" || extension == ".hxx") return OutputKind::Header;
  throw Error(Fault::Call, {.file = settings.output.string(),
                            .message = "the output's name does not say what to write",
                            .remedy = "End it in .hpp for a header, .mkb for a blob or .obj for a posed mesh"});
}

void checkCombination(const ConvertSettings& settings, OutputKind kind) {
  const auto refuseIf = [](bool wrong, const char* message) {
    if (wrong) throw callError(message);
  };
  const TextureFormat format = settings.textureFormat.value_or(TextureFormat::Auto);
  const bool shapoGfxHasFormat =
      format == TextureFormat::Auto || (format >= TextureFormat::Rgb565 && format <= TextureFormat::Gray1);
  refuseIf(settings.shapoGfx && !shapoGfxHasFormat, "ShapoGFX has no such --texformat");
  refuseIf(settings.shapoGfx && (settings.rowMajor || settings.shape.leftHanded || settings.shape.flipV),
           "ShapoGFX has its own conventions, so --row-major, --left-handed and --flip-v do not apply");
  refuseIf(settings.shapoGfx && settings.shape.lods > 0, "ShapoGFX has no levels of detail, so --lods does not apply");
  refuseIf(settings.shapoGfx && settings.packIndices == true, "ShapoGFX has no packed indices");
  refuseIf(!settings.shapoGfx && settings.header.packedVertices,
           "--vertex-format is for --target shapogfx; use --compact or --quantize on");
  refuseIf(kind == OutputKind::Obj && settings.fit.bytes, "--fit is for a header or a blob");
  refuseIf(!settings.fit.bytes && !settings.fit.picture.empty(), "--fit-picture needs --fit");
  refuseIf(settings.noClips && !settings.clips.empty(), "--clip and --no-clips contradict each other");
}

ShapeSettings shapeFor(const ConvertSettings& settings, OutputKind kind) {
  const bool compact = settings.compact;
  ShapeSettings shape = settings.shape;
  shape.weld = settings.weld.value_or(compact);
  shape.pruneObjects = settings.prune.value_or(compact);
  shape.pruneAttributes = settings.pruneAttributes.value_or(shape.pruneObjects);
  shape.cacheOrder = settings.cacheOrder.value_or(compact);
  shape.merge = settings.merge.value_or(compact ? MergeMode::Primitives : MergeMode::None);
  shape.normals = settings.normals.value_or(settings.shapoGfx ? NormalMode::Missing : NormalMode::Keep);
  shape.images.powerOfTwo = settings.powerOfTwo.value_or(settings.shapoGfx);
  if (settings.reduceKeys.value_or(compact)) shape.keyError = settings.quantization.motionError;
  if (kind == OutputKind::Header || kind == OutputKind::ShapoGfxHeader)
    for (size_t* limit : {&shape.maxVertices, &shape.maxIndices})
      *limit = *limit == 0 ? kMaxStaticCount : std::min(*limit, kMaxStaticCount);
  return shape;
}

BakeSettings bakeFor(const ConvertSettings& settings, OutputKind kind) {
  const bool compact = settings.compact;
  const bool quantize = settings.quantize.value_or(compact) && !settings.shapoGfx;
  return {.quantization = quantize ? std::optional(settings.quantization) : std::nullopt,
          .packIndices = settings.packIndices.value_or(quantize && kind == OutputKind::Blob),
          .textureFormat = settings.textureFormat.value_or(compact || settings.shapoGfx ? TextureFormat::Auto
                                                                                        : TextureFormat::Lossless),
          .dither = settings.dither,
          .conventions = (settings.shape.leftHanded ? g3::kLeftHanded : 0) |
                         (settings.shape.flipV ? g3::kFlippedV : 0) | (settings.rowMajor ? g3::kRowMajor : 0)};
}

}  // namespace

Recipe recipeFor(const ConvertSettings& settings) {
  const OutputKind kind = outputKindOf(settings);
  checkCombination(settings, kind);
  Recipe recipe{kind, shapeFor(settings, kind), bakeFor(settings, kind), settings.header};
  recipe.header.sourceName = settings.model.filename().string();
  if (recipe.header.cppNamespace.empty()) recipe.header.cppNamespace = toNamespace(settings.model.stem().string());
  if (settings.shapoGfx && settings.quantize.value_or(settings.compact)) recipe.header.packedVertices = true;
  return recipe;
}

Product produce(Document document, const Recipe& recipe, const LimitReporter& limits) {
  shape(document, recipe.shape, limits);
  const BakedModel baked = bake(std::move(document), recipe.bake);
  if (recipe.kind == OutputKind::Blob) return {baked, emitBlob(baked)};
  if (recipe.kind == OutputKind::Header) return {baked, emitHeader(baked, recipe.header, limits)};
  if (recipe.kind == OutputKind::ShapoGfxHeader) return {baked, emitShapoGfxHeader(baked, recipe.header, limits)};
  return {baked, {emitObj(baked.model())}};
}

}  // namespace meshkiln
