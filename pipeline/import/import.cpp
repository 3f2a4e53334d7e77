#include "pipeline/import/import.hpp"

#include <algorithm>
#include <iterator>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "pipeline/document/document_check.hpp"
#include "pipeline/import/assimp/assimp.hpp"
#include "pipeline/import/blob/blob_importer.hpp"
#include "pipeline/import/common/context.hpp"
#include "pipeline/import/common/repair.hpp"
#include "pipeline/import/directx/directx.hpp"
#include "pipeline/import/fbx/fbx.hpp"
#include "pipeline/import/find_models.hpp"
#include "pipeline/import/gltf/gltf.hpp"
#include "pipeline/import/mmd/mmd.hpp"
#include "pipeline/import/obj/obj.hpp"
#include "pipeline/import/off/off.hpp"
#include "pipeline/import/ply/ply.hpp"
#include "pipeline/import/stl/stl.hpp"
#include "pipeline/import/threemf/threemf.hpp"
#include "pipeline/motion/bind_motion.hpp"
#include "pipeline/motion/expressions.hpp"
#include "pipeline/motion/physics.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {
namespace {

struct ModelFormat {
  std::string_view extension;  ///< In lower case.
  Importer read;
};

constexpr ModelFormat kModelFormats[] = {
    {".gltf", importGltf}, {".glb", importGltf}, {".vrm", importGltf}, {".fbx", importFbx},   {".vrma", importGltf},
    {".mkb", importBlob},  {".pmx", importMmd},  {".pmd", importMmd},  {".obj", importObj},   {".ply", importPly},
    {".stl", importStl},   {".off", importOff},  {".3mf", import3mf},  {".x", importDirectX},
};

/// What a search of a folder takes for assimp. A file that is named goes to assimp whatever its extension.
constexpr std::string_view kAssimpExtensions[] = {".3ds",     ".ac",   ".amf",  ".ase", ".b3d", ".bvh", ".cob", ".dae",
                                                  ".dxf",     ".ifc",  ".iqm",  ".lwo", ".lxo", ".md2", ".md3", ".mdc",
                                                  ".md5mesh", ".ms3d", ".ogex", ".sib", ".smd", ".x3d", ".xgl", ".zae"};
constexpr ModelFormat kAssimpFormat = {"", importWithAssimp};

const ModelFormat* formatOf(const std::filesystem::path& path) {
  if (std::ranges::count(kAssimpExtensions, extensionOf(path)) > 0) return &kAssimpFormat;
  const auto* found = std::ranges::find(kModelFormats, extensionOf(path), &ModelFormat::extension);
  return found == std::end(kModelFormats) ? nullptr : found;
}

/// The first bytes decide where they can, so that a misnamed file reaches our own reader and not assimp's.
const ModelFormat& chooseFormat(Bytes file, ImportContext& context) {
  const std::string_view text = asText(file);
  if (text.starts_with(kLfsPointerStart))
    context.refuse(Code::IO_ERROR, "", "this is a Git LFS pointer; fetch the model with `git lfs pull`");
  constexpr std::pair<std::string_view, const char*> kSignatures[] = {
      {"glTF", "a.glb"}, {"Kaydara FBX Binary", "a.fbx"}, {"; FBX ", "a.fbx"}, {"xof 03", "a.x"}, {"ply\n", "a.ply"},
      {"ply\r", "a.ply"}};
  for (const auto& [signature, name] : kSignatures)
    if (text.starts_with(signature)) return *formatOf(name);
  const ModelFormat* format = formatOf(context.path);
  if (text.empty() && (format == nullptr || format->read != importGltf))
    context.refuse(Code::MODEL_INVALID, "", "the file is empty");
  if (format == nullptr && !remedyForUnreadFormat(context.path).empty() && extensionOf(context.path) != ".blend")
    context.refuse(Code::FORMAT_UNKNOWN, "",
                   fmt::format("meshkiln does not read {} files. {}", extensionOf(context.path),
                               remedyForUnreadFormat(context.path)));
  return format == nullptr ? kAssimpFormat : *format;
}

/// A small file can draw one mesh from very many nodes.
void checkInstancedTotals(const Document& document, ImportContext& context) {
  context.checkLimit(&InputLimits::nodes, document.nodes.size(), "/nodes");
  std::vector<uint64_t> elementsOfMesh;
  for (const Mesh& mesh : document.meshes) {
    uint64_t& elements = elementsOfMesh.emplace_back();
    for (const Primitive& primitive : mesh.primitives)
      elements += std::max(primitive.positions.size(), primitive.indices.size() / size_t(primitive.topology));
  }
  uint64_t total = 0;
  for (const Node& node : document.nodes)
    if (node.mesh != kNone) total += elementsOfMesh[node.mesh];
  context.checkLimit(&InputLimits::instancedElements, total, "/nodes");
}

void checkInvariants(const Document& document, ImportContext& context) {
  if (const auto broken = checkDocument(document))
    context.refuse(Code::MODEL_INVALID, broken->pointer, broken->message);
}

/// The file as its importer reads it, checked. Without `file`, the bytes are those at the context's path.
std::optional<Document> readDocument(std::optional<Bytes> file, ImportContext& context) try {
  const SharedBytes bytes = file ? SharedBytes{*file} : context.readGivenFile(context.path);
  const ModelFormat& format = chooseFormat(bytes.bytes, context);
  Document document = format.read(bytes.bytes, context);
  context.stopIfRefused();
  if (format.read != importBlob) repairNonFinite(document, context);
  checkInvariants(document, context);
  checkInstancedTotals(document, context);
  document.sources = context.sources;
  if (format.read == importBlob || !context.purpose.pixels || !context.settings.makeTangents) return document;
  for (Mesh& mesh : document.meshes)
    for (Primitive& primitive : mesh.primitives)
      if (const std::optional<int> set = tangentUvSetOf(document, primitive); set && primitive.tangents.empty())
        generateTangents(primitive, *set);
  return document;
} catch (const ImportRefused&) {
  return std::nullopt;
}

Document readMotion(const std::filesystem::path& path, ImportContext& context) {
  ImportSettings settings = context.settings;
  settings.motions.clear();
  settings.expressions.clear();
  settings.allowMissingTextures = true;
  settings.physics = false;
  settings.texturesWanted = 0;
  if (formatOf(path) == nullptr)
    context.refuse(Code::MOTION_UNUSABLE, "", '"' + path.string() + "\" is of no format that can move this model");
  ImportContext inner(path, settings, {.pixels = false});
  std::optional<Document> motion = readDocument(std::nullopt, inner);
  if (!motion)
    context.refuse(Code::MOTION_UNUSABLE, "", '"' + path.string() + "\": " + inner.findings.firstRefusal()->message);
  context.sources.push_back(path);
  return std::move(*motion);
}

/// An MMD model's importer has played its .vmd files already.
void addMotions(Document& document, ImportContext& context) {
  std::vector<Clip> clips;
  bool hasPlayedDances = document.format == "pmx" || document.format == "pmd";
  for (const std::filesystem::path& path : context.settings.motions) {
    const bool isDance = extensionOf(path) == ".vmd";
    if (isDance && std::exchange(hasPlayedDances, true)) continue;
    Document motion = isDance ? importVmdOnStandardSkeleton(context) : readMotion(path, context);
    motion.sources = {path};
    std::ranges::move(bindMotion(motion, document, context), std::back_inserter(clips));
  }
  if (!context.settings.boneMap.empty()) context.sources.push_back(context.settings.boneMap);
  for (const Clip& clip : clips)
    for (const Track& track : clip.tracks)
      if (track.target != TrackTarget::MorphWeights) makeMovable(document.nodes[track.node]);
  document.clips.insert(document.clips.begin(), std::move_iterator(clips.begin()), std::move_iterator(clips.end()));
}

std::optional<Document> withMotion(std::optional<Document> document, ImportContext& context) try {
  if (!document) return std::nullopt;
  holdExpressions(*document, context);
  addMotions(*document, context);
  bakePhysics(*document, context);
  if (!context.settings.motions.empty() || context.settings.physics) checkInvariants(*document, context);
  document->rigging = {};
  document->sources = context.sources;
  return document;
} catch (const ImportRefused&) {
  return std::nullopt;
}

/// One warning for each kind of repair, at its first place.
void warnOfRepairs(const ImportContext& context, const DiagnosticSink& warn) {
  std::vector<Finding> repairs;
  for (const Finding& finding : context.findings.list()) {
    if (finding.handling != Handling::Warn) continue;
    const bool namesSomething = finding.code == Code::TEXTURE_UNREADABLE || finding.code == Code::FEATURE_DROPPED ||
                                finding.code == Code::POSE_APPROXIMATED;
    const auto first = namesSomething ? repairs.end() : std::ranges::find(repairs, finding.code, &Finding::code);
    if (first == repairs.end())
      repairs.push_back(finding);
    else
      first->count += finding.count;
  }
  for (Finding& repair : repairs) {
    repair.severity = Severity::Warning;
    if (warn) warn(toDiagnostic(repair, context.path.string()));
  }
}

Document importOrThrow(std::optional<Bytes> file, const std::filesystem::path& path, const ImportSettings& settings,
                       const DiagnosticSink& warn) {
  std::error_code ignored;
  for (const std::filesystem::path& motion : settings.motions)
    if (!exists(motion, ignored))
      throw Error(Fault::Call, {.file = motion.string(), .message = "there is no such file"});

  ImportContext context(path, settings, {});
  std::optional<Document> document = withMotion(readDocument(file, context), context);
  if (!document) {
    Diagnostic refusal = toDiagnostic(*context.findings.firstRefusal(), path.string());
    refusal.severity = Severity::Error;
    throw Error(Fault::Asset, std::move(refusal));
  }
  warnOfRepairs(context, warn);
  return std::move(*document);
}

}  // namespace

std::optional<Document> runImport(Bytes file, ImportContext& context) {
  return withMotion(readDocument(file, context), context);
}

std::optional<Document> runImport(ImportContext& context) {
  return withMotion(readDocument(std::nullopt, context), context);
}

Document importModel(Bytes file, const std::filesystem::path& name, const ImportSettings& settings,
                     const DiagnosticSink& warn) {
  return importOrThrow(file, name, settings, warn);
}

Document importModel(const std::filesystem::path& path, const ImportSettings& settings, const DiagnosticSink& warn) {
  std::error_code ignored;
  const std::filesystem::file_type type = std::filesystem::status(path, ignored).type();
  if (type == std::filesystem::file_type::not_found)
    throw Error(Fault::Call, {.file = path.string(), .message = "there is no such file"});
  if (type == std::filesystem::file_type::directory)
    throw Error(Fault::Call, {.file = path.string(), .message = "this is a folder, not a model"});
  return importOrThrow(std::nullopt, path, settings, warn);
}

bool isModelFile(const std::filesystem::path& path) {
  return formatOf(path) != nullptr && extensionOf(path) != ".vrma";
}

}  // namespace meshkiln
