#include "pipeline/import/import.hpp"

#include <algorithm>

#include "pipeline/core/document_check.hpp"
#include "pipeline/import/blob/blob_importer.hpp"
#include "pipeline/import/context.hpp"
#include "pipeline/import/gltf/gltf.hpp"

namespace meshkiln {
namespace {

struct ModelFormat {
  std::string_view extension;  ///< In lower case.
  Importer read;
};

constexpr ModelFormat kModelFormats[] = {
    {".gltf", importGltf},
    {".glb", importGltf},
    {".vrm", importGltf},
    {".mkb", importBlob},
};

Importer importerFor(const std::filesystem::path& path) {
  const auto* found = std::ranges::find(kModelFormats, lowerCase(path.extension().native()), &ModelFormat::extension);
  return found == std::end(kModelFormats) ? nullptr : found->read;
}

[[noreturn]] void refuseFormat(ImportContext& context) {
  std::string known;
  for (const ModelFormat& format : kModelFormats) known += ' ' + std::string(format.extension);
  context.refuse(Code::FORMAT_UNKNOWN, "", "the name ends in none of" + known);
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

/// One warning for each kind of repair, at its first place.
void warnOfRepairs(const ImportContext& context, const DiagnosticSink& warn) {
  std::vector<Finding> repairs;
  for (const Finding& finding : context.findings.list()) {
    if (finding.handling != Handling::Warn) continue;
    const bool namesSomething = finding.code == Code::TEXTURE_UNREADABLE || finding.code == Code::FEATURE_DROPPED ||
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
    const Importer read = importerFor(context.path);
    if (read == nullptr) refuseFormat(context);
    Document document = read(file, context);
    context.stopIfRefused();
    if (const auto broken = checkDocument(document))
      context.refuse(Code::MODEL_INVALID, broken->pointer, broken->message);
    checkInstancedTotals(document, context);
    document.sources = context.sources;
    return document;
  } catch (const ImportRefused&) {
    return std::nullopt;
  }
}

std::optional<Document> runImport(ImportContext& context) {
  SharedBytes file;
  try {
    context.checkLimit(&InputLimits::fileBytes, std::filesystem::file_size(context.path), "");
    file = mapFile(context.path);
  } catch (const std::system_error& error) {
    context.findings.add(Code::IO_ERROR, "", "cannot read the file: " + error.code().message());
    return std::nullopt;
  } catch (const ImportRefused&) {
    return std::nullopt;
  }
  return runImport(file.bytes, context);
}

Document importModel(const std::filesystem::path& path, const ImportSettings& settings, const DiagnosticSink& warn) {
  std::error_code ignored;
  const std::filesystem::file_type type = std::filesystem::status(path, ignored).type();
  if (type == std::filesystem::file_type::not_found)
    throw Error(Fault::Call, {.file = path.string(), .message = "there is no such file"});
  if (type == std::filesystem::file_type::directory)
    throw Error(Fault::Call, {.file = path.string(), .message = "this is a folder, not a model"});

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

bool isModelFile(const std::filesystem::path& path) { return importerFor(path) != nullptr; }

}  // namespace meshkiln
