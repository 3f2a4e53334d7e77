#include "pipeline/import/import.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/document/document_check.hpp"
#include "pipeline/import/assimp/assimp.hpp"
#include "pipeline/import/blob/blob_importer.hpp"
#include "pipeline/import/common/context.hpp"
#include "pipeline/import/fbx/fbx.hpp"
#include "pipeline/import/gltf/gltf.hpp"
#include "pipeline/import/mmd/mmd.hpp"
#include "pipeline/motion/by_name.hpp"

namespace meshkiln {
namespace {

struct ModelFormat {
  std::string_view extension;  ///< In lower case.
  Importer read;
  std::string_view ownMotion;  ///< The extension of those motion files that the importer reads itself.
};

constexpr ModelFormat kModelFormats[] = {
    {".gltf", importGltf}, {".glb", importGltf},        {".vrm", importGltf},        {".fbx", importFbx},
    {".mkb", importBlob},  {".pmx", importMmd, ".vmd"}, {".pmd", importMmd, ".vmd"},
};

/// What a search of a folder takes for assimp. A file that is named goes to assimp whatever its extension.
constexpr std::string_view kAssimpExtensions[] = {".3ds", ".3mf",     ".ac",   ".amf", ".ase", ".b3d",  ".bvh", ".cob",
                                                  ".dae", ".dxf",     ".ifc",  ".iqm", ".lwo", ".lxo",  ".md2", ".md3",
                                                  ".mdc", ".md5mesh", ".ms3d", ".obj", ".off", ".ogex", ".ply", ".sib",
                                                  ".smd", ".stl",     ".x",    ".x3d", ".xgl", ".zae"};
constexpr ModelFormat kAssimpFormat = {"", importWithAssimp};

const ModelFormat* formatOf(const std::filesystem::path& path) {
  if (std::ranges::count(kAssimpExtensions, extensionOf(path)) > 0) return &kAssimpFormat;
  const auto* found = std::ranges::find(kModelFormats, extensionOf(path), &ModelFormat::extension);
  return found == std::end(kModelFormats) ? nullptr : found;
}

/// The first bytes decide where they can, so that a misnamed file reaches our own reader and not assimp's.
const ModelFormat& chooseFormat(Bytes file, ImportContext& context) {
  const std::string_view text = asText(file);
  if (text.starts_with("version https://git-lfs"))
    context.refuse(Code::IO_ERROR, "", "this is a Git LFS pointer; fetch the model with `git lfs pull`");
  if (text.starts_with("glTF")) return *formatOf("model.glb");
  if (text.starts_with("Kaydara FBX Binary") || text.starts_with("; FBX ")) return *formatOf("model.fbx");
  const ModelFormat* format = formatOf(context.path);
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

Document readMotion(const std::filesystem::path& path, ImportContext& context) {
  ImportSettings settings = context.settings;
  settings.motions.clear();
  settings.allowMissingTextures = true;
  if (formatOf(path) == nullptr)
    context.refuse(Code::MOTION_UNUSABLE, "", '"' + path.string() + "\" is of no format that can move this model");
  ImportContext inner(path, settings, {.pixels = false});
  std::optional<Document> motion = runImport(inner);
  if (!motion)
    context.refuse(Code::MOTION_UNUSABLE, "", '"' + path.string() + "\": " + inner.findings.firstRefusal()->message);
  context.sources.push_back(path);
  return std::move(*motion);
}

void addMotions(const ModelFormat& format, Document& document, ImportContext& context) {
  std::vector<Clip> clips;
  for (const std::filesystem::path& path : context.settings.motions)
    if (format.ownMotion.empty() || extensionOf(path) != format.ownMotion)
      std::ranges::move(bindMotion(readMotion(path, context), document, context), std::back_inserter(clips));
  for (const Clip& clip : clips)
    for (const Track& track : clip.tracks)
      if (Node& node = document.nodes[track.node]; node.matrix && track.target != TrackTarget::MorphWeights)
        node.transform = decompose(*std::exchange(node.matrix, std::nullopt));
  document.clips.insert(document.clips.begin(), std::move_iterator(clips.begin()), std::move_iterator(clips.end()));
}

void checkInvariants(const Document& document, ImportContext& context) {
  if (const auto broken = checkDocument(document))
    context.refuse(Code::MODEL_INVALID, broken->pointer, broken->message);
}

/// One warning for each kind of repair, at its first place.
void warnOfRepairs(const ImportContext& context, const DiagnosticSink& warn) {
  std::vector<Finding> repairs;
  for (const Finding& finding : context.findings.list()) {
    if (finding.handling != Handling::Warn) continue;
    const bool namesSomething = finding.code == Code::TEXTURE_UNREADABLE || finding.code == Code::FEATURE_DROPPED ||
                                finding.code == Code::POSE_APPROXIMATED ||
                                finding.code == Code::TEXTURE_FORMAT_UNSUPPORTED;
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

}  // namespace

std::optional<Document> runImport(Bytes file, ImportContext& context) {
  try {
    const ModelFormat& format = chooseFormat(file, context);
    Document document = format.read(file, context);
    context.stopIfRefused();
    checkInvariants(document, context);
    checkInstancedTotals(document, context);
    if (!context.settings.motions.empty()) {
      addMotions(format, document, context);
      checkInvariants(document, context);
    }
    document.sources = context.sources;
    return document;
  } catch (const ImportRefused&) {
    return std::nullopt;
  }
}

std::optional<Document> runImport(ImportContext& context) {
  try {
    return runImport(context.readGivenFile(context.path).bytes, context);
  } catch (const ImportRefused&) {
    return std::nullopt;
  }
}

Document importModel(const std::filesystem::path& path, const ImportSettings& settings, const DiagnosticSink& warn) {
  std::error_code ignored;
  const std::filesystem::file_type type = std::filesystem::status(path, ignored).type();
  if (type == std::filesystem::file_type::not_found)
    throw Error(Fault::Call, {.file = path.string(), .message = "there is no such file"});
  if (type == std::filesystem::file_type::directory)
    throw Error(Fault::Call, {.file = path.string(), .message = "this is a folder, not a model"});
  for (const std::filesystem::path& motion : settings.motions)
    if (!exists(motion, ignored))
      throw Error(Fault::Call, {.file = motion.string(), .message = "there is no such file"});

  ImportContext context(path, settings, {});
  std::optional<Document> document = runImport(context);
  if (!document) {
    Diagnostic refusal = toDiagnostic(*context.findings.firstRefusal(), path.string());
    refusal.severity = Severity::Error;
    throw Error(Fault::Asset, std::move(refusal));
  }
  warnOfRepairs(context, warn);
  return std::move(*document);
}

Document importModel(Bytes file, const std::filesystem::path& name, const ImportSettings& settings, const DiagnosticSink& warn) {
  ImportContext context(name, settings, {});
  std::optional<Document> document = runImport(file, context);
  if (!document) throw Error(Fault::Asset, toDiagnostic(*context.findings.firstRefusal(), name.string()));
  warnOfRepairs(context, warn);
  return std::move(*document);
}

bool isModelFile(const std::filesystem::path& path) { return formatOf(path) != nullptr; }

}  // namespace meshkiln
