#include "tasks/convert/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "pipeline/document/image_use.hpp"
#include "pipeline/emit/cpp_text.hpp"
#include "pipeline/import/common/side_files.hpp"

namespace meshkiln {
namespace {

OutputKind outputKindOf(const std::filesystem::path& output, Target target) {
  const std::string extension = extensionOf(output);
  const std::map<std::string, OutputKind> models = {
      {".mkb", OutputKind::Blob}, {".obj", OutputKind::Obj}, {".glb", OutputKind::Gltf}, {".gltf", OutputKind::Gltf}};
  if (target == Target::ShapoGfx && models.contains(extension))
    throw callError(fmt::format("ShapoGFX takes a header, not a {} file", extension));
  if (target == Target::ShapoGfx) return OutputKind::ShapoGfxHeader;
  if (models.contains(extension)) return models.at(extension);
  if (extension == ".hpp" || extension == ".h" || extension == ".hh" || extension == ".hxx") return OutputKind::Header;
  throw Error(
      Fault::Call,
      {.file = output.string(),
       .message = "the output's name does not say what to write",
       .remedy = "End it in .hpp for a header, .mkb for a blob, .glb or .gltf for glTF, or .obj for a posed mesh"});
}

void checkCombination(const ConvertSettings& settings, OutputKind kind) {
  const auto refuseIf = [](bool wrong, const char* message) {
    if (wrong) throw callError(message);
  };
  const bool isShapoGfx = kind == OutputKind::ShapoGfxHeader, isGltf = kind == OutputKind::Gltf;
  const bool changesConventions = settings.rowMajor || settings.shape.leftHanded || settings.shape.flipV;
  const TextureFormat format = settings.textureFormat.value_or(isGltf ? TextureFormat::Source : TextureFormat::Auto);
  refuseIf(
      isShapoGfx && format != TextureFormat::Auto && (format < TextureFormat::Rgb565 || format > TextureFormat::Gray1),
      "ShapoGFX has no such --texformat");
  refuseIf(isShapoGfx && changesConventions,
           "ShapoGFX has its own conventions, so --row-major, --left-handed and --flip-v do not apply");
  refuseIf(isShapoGfx && settings.shape.lods > 0, "ShapoGFX has no levels of detail, so --lods does not apply");
  refuseIf(isShapoGfx && settings.packIndices == true, "ShapoGFX has no packed indices");
  refuseIf(!isShapoGfx && settings.header.packedVertices,
           "--vertex-format is for --target shapogfx; use --compact or --quantize on");
  refuseIf(!isShapoGfx && settings.isAnimated, "--animated is for --target shapogfx; other outputs keep their clips");
  refuseIf(isGltf && changesConventions,
           "glTF has its own conventions, so --row-major, --left-handed and --flip-v do not apply");
  refuseIf(isGltf && format != TextureFormat::Source && format != TextureFormat::Lossless,
           "glTF takes --texformat source, png, jpeg or webp");
  refuseIf(!isGltf && settings.imageCodec, "--texformat png, jpeg and webp are for glTF");
  refuseIf(!isGltf && settings.compression != MeshCompression::None, "--compress is for a .glb or .gltf file");
  refuseIf(kind != OutputKind::Blob &&
               (settings.target == Target::Gpu || settings.vertexLayout || settings.mipLevels == true),
           "--target gpu, --vertex-layout and --mips are for a .mkb blob");
  refuseIf(kind == OutputKind::Obj && settings.fit.bytes, "--fit is for a header, a blob or glTF");
  refuseIf(!settings.fit.bytes && (!settings.fit.picture.empty() || settings.fit.displaySide > 0),
           "--fit-picture and --display need --fit");
  refuseIf(settings.noClips && !settings.clips.empty(), "--clip and --no-clips contradict each other");
}

std::optional<VertexLayout> layoutFor(const ConvertSettings& settings) {
  if (!settings.vertexLayout && settings.target != Target::Gpu) return std::nullopt;
  VertexLayout layout = settings.vertexLayout.value_or(parseVertexLayout(
      "position:f32,normal:snorm8,tangent:snorm8,uv0:f32,uv1:f32,color:unorm16,joints:u16,weights:unorm8"));
  layout.isAsNeeded = !settings.vertexLayout;
  if (settings.shape.maxInfluences > 0) layout.influences = settings.shape.maxInfluences;
  return layout;
}

ShapeSettings shapeFor(const ConvertSettings& settings, OutputKind kind) {
  const bool compact = settings.compact, isShapoGfx = kind == OutputKind::ShapoGfxHeader;
  ShapeSettings shape = settings.shape;
  shape.weld = settings.weld.value_or(compact);
  shape.pruneObjects = settings.prune.value_or(compact);
  shape.pruneAttributes = settings.pruneAttributes.value_or(shape.pruneObjects);
  shape.cacheOrder = settings.cacheOrder.value_or(compact || settings.target == Target::Gpu ||
                                                  settings.compression == MeshCompression::Meshopt);
  shape.merge = settings.merge.value_or(compact ? MergeMode::Primitives : MergeMode::None);
  shape.normals = settings.normals.value_or(isShapoGfx ? NormalMode::Missing : NormalMode::Keep);
  shape.images.powerOfTwo = settings.powerOfTwo.value_or(isShapoGfx);
  if (settings.reduceKeys.value_or(compact)) shape.keyError = settings.quantization.motionError;
  if (const std::optional<VertexLayout> layout = layoutFor(settings)) shape.maxInfluences = layout->influences;
  if (kind == OutputKind::Header || isShapoGfx)
    for (size_t* limit : {&shape.maxVertices, &shape.maxIndices})
      *limit = *limit == 0 ? kMaxStaticCount : std::min(*limit, kMaxStaticCount);
  return shape;
}

TextureFormat textureFormatFor(const ConvertSettings& settings, OutputKind kind) {
  if (kind == OutputKind::Gltf || kind == OutputKind::Obj) return TextureFormat::Rgba8888;
  if (settings.textureFormat) return *settings.textureFormat;
  if (settings.target == Target::Gpu) return TextureFormat::Blocks;
  return settings.compact || kind == OutputKind::ShapoGfxHeader ? TextureFormat::Auto : TextureFormat::Lossless;
}

BakeSettings bakeFor(const ConvertSettings& settings, OutputKind kind) {
  const bool quantize = settings.quantize.value_or(settings.compact) && kind != OutputKind::ShapoGfxHeader;
  const std::optional<VertexLayout> layout = layoutFor(settings);
  return {.quantization = quantize ? std::optional(settings.quantization) : std::nullopt,
          .packIndices = settings.packIndices.value_or(quantize && kind == OutputKind::Blob && !layout),
          .textureFormat = textureFormatFor(settings, kind),
          .dither = settings.dither,
          .conventions = (settings.shape.leftHanded ? g3::kLeftHanded : 0) |
                         (settings.shape.flipV ? g3::kFlippedV : 0) | (settings.rowMajor ? g3::kRowMajor : 0),
          .vertexLayout = layout,
          .mipLevels = settings.mipLevels.value_or(settings.target == Target::Gpu)};
}

/// What a Player needs: shapes, skins and clips, without their looks.
BakedModel bakeRig(Document document) {
  dropTextures(document);
  for (Mesh& mesh : document.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      const bool isPosed = primitive.influences > 0 || !primitive.targets.empty();
      if (!isPosed) primitive = {.topology = Topology::Points, .positions = {vec3f{}}};
      primitive.indices = std::vector<uint32_t>(static_cast<size_t>(primitive.topology));
      primitive.uvs = {};
      primitive.colors = {};
    }
  }
  return bake(std::move(document), {.quantization = Quantization()});
}

Emitted emit(Document document, const Recipe& recipe, const LimitReporter& limits) {
  if (recipe.kind == OutputKind::Gltf) {
    GltfSettings gltf = recipe.gltf;
    gltf.quantization = recipe.bake.quantization;
    encodeImages(document, recipe.imageCodec, recipe.imageQuality);
    return exportGltf(std::move(document), gltf, limits);
  }
  if (recipe.kind == OutputKind::Obj) {
    for (Image& image : document.images)
      if (const std::string_view start = asText(image.file.bytes);
          !start.starts_with("\x89PNG") && !start.starts_with("\xff\xd8"))
        image.file = {};
    encodeImages(document, ImageCodec::Source, 0);
    std::vector<Image> files;
    for (Image& image : document.images) files.push_back(std::exchange(image, imageOfOneColor({})));
    return exportObj(bake(std::move(document), recipe.bake).model(), files, recipe.outputStem);
  }
  HeaderSettings header = recipe.header;
  header.credit = document.credit;
  const std::optional<BakedModel> rig = recipe.isAnimated ? std::optional(bakeRig(document)) : std::nullopt;
  const BakedModel baked = bake(std::move(document), recipe.bake);
  if (recipe.kind == OutputKind::Blob) return emitBlob(baked);
  return recipe.kind == OutputKind::Header ? emitHeader(baked, header, limits)
                                           : emitShapoGfxHeader(baked, rig ? &*rig : nullptr, header, limits);
}

}  // namespace

Recipe recipeFor(const ConvertSettings& settings, const std::filesystem::path& model,
                 const std::filesystem::path& output) {
  const OutputKind kind = outputKindOf(output, settings.target);
  checkCombination(settings, kind);
  Recipe recipe{kind,
                shapeFor(settings, kind),
                bakeFor(settings, kind),
                settings.header,
                {extensionOf(output) == ".glb", std::nullopt, settings.compression},
                settings.imageCodec.value_or(ImageCodec::Source),
                settings.imageQuality,
                output.stem().string(),
                settings.isAnimated};
  recipe.header.sourceName = model.filename().string();
  if (recipe.header.cppNamespace.empty()) recipe.header.cppNamespace = toNamespace(model.stem().string());
  if (kind == OutputKind::ShapoGfxHeader && settings.quantize.value_or(settings.compact))
    recipe.header.packedVertices = true;
  return recipe;
}

Counts countsOf(const Document& document, bool isQuantized) {
  // Instructions of vertices() and evaluatePose() on a Cortex-M4F, from bench/firmware.
  const size_t forRigidVertex = isQuantized ? 270 : 130, forSkinnedVertex = isQuantized ? 530 : 280, forNode = 300,
               forTrack = isQuantized ? 600 : 500;
  Counts counts{.clips = document.clips.size(), .poseInstructions = document.nodes.size() * forNode};
  for (const Mesh& mesh : document.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      counts.vertices += primitive.positions.size();
      counts.triangles += primitive.topology == Topology::Triangles ? primitive.indices.size() / 3 : 0;
    }
  }
  for (const Node& node : document.nodes)
    for (size_t i = 0; node.mesh != kNone && i < document.meshes[node.mesh].primitives.size(); ++i)
      counts.poseInstructions += document.meshes[node.mesh].primitives[i].positions.size() *
                                 (node.skin == kNone ? forRigidVertex : forSkinnedVertex);
  size_t mostTracks = 0;
  for (const Clip& clip : document.clips) mostTracks = std::max(mostTracks, clip.tracks.size());
  counts.poseInstructions += mostTracks * forTrack;
  counts.textures = std::ranges::count(imageUsesOf(document), true, &ImageUse::isUsed);
  return counts;
}

Product produce(Document document, const Recipe& recipe, const LimitReporter& limits) {
  shape(document, recipe.shape, limits);
  const Counts counts = countsOf(document, recipe.bake.quantization.has_value());
  return {counts, emit(std::move(document), recipe, limits)};
}

}  // namespace meshkiln
