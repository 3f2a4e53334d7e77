#include "pipeline/optimize/shape.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cassert>
#include <iterator>
#include <set>

#include "pipeline/document/document_check.hpp"
#include "pipeline/document/leverage.hpp"

namespace meshkiln {
namespace {

/// Calls `pass(primitive, its mesh's index)` for every primitive, in parallel.
template <class Pass>
void forEachPrimitive(Document& document, Pass pass) {
  std::vector<std::pair<Primitive*, size_t>> all;
  for (size_t mesh = 0; mesh < document.meshes.size(); ++mesh)
    for (Primitive& primitive : document.meshes[mesh].primitives) all.emplace_back(&primitive, mesh);
  tbb::parallel_for(size_t{0}, all.size(), [&](size_t i) { pass(*all[i].first, all[i].second); });
}

void shapeTextures(Document& document, const ShapeSettings& settings, const LimitReporter& limits) {
  if (settings.keyColor) applyKeyColor(document, *settings.keyColor);
  for (size_t i = 0; i < document.images.size(); ++i) {
    const Image& image = document.images[i];
    const auto [width, height] = sizeWithin(image, settings.images);
    if (width == image.width && height == image.height) continue;
    const bool tooLarge = settings.images.maxSide > 0 && std::max(image.width, image.height) > settings.images.maxSide;
    limits.exceeded(fmt::format("/images/{}", i),
                    fmt::format("the image is {}x{}, {}", image.width, image.height,
                                tooLarge ? fmt::format("past the limit of {}", settings.images.maxSide)
                                         : "and its sides must be powers of two"),
                    fmt::format("resized to {}x{}", width, height));
  }
  resizeImages(document, settings.images);
}

void shapeTangents(const Document& document, Primitive& primitive, TangentMode mode) {
  const std::optional<int> neededSet = tangentUvSetOf(document, primitive);
  if (primitive.tangents.empty() && (mode == TangentMode::Generate || (mode == TangentMode::Keep && neededSet))) {
    generateTangents(primitive, neededSet.value_or(0));
  } else if (mode == TangentMode::Drop) {
    primitive.tangents.clear();
    for (MorphTarget& target : primitive.targets) target.tangents.clear();
  }
}

size_t trianglesOf(const Document& document) {
  size_t count = 0;
  for (const Mesh& mesh : document.meshes)
    for (const Primitive& primitive : mesh.primitives)
      if (primitive.topology == Topology::Triangles) count += primitive.indices.size() / 3;
  return count;
}

/// A ratio of 0 asks for as few as the error allows, and cannot be missed.
void reportSimplification(size_t before, size_t after, const ShapeSettings& settings, const LimitReporter& limits) {
  constexpr double kSlack = 1.1;
  const double share = static_cast<double>(after) / static_cast<double>(before);
  if (settings.simplifyRatio > 0 && share > settings.simplifyRatio * kSlack)
    limits.lost("/meshes",
                fmt::format("simplifying keeps {:.0f}% of the triangles, and not the {:g}% that --simplify asks for",
                            100 * share, 100 * settings.simplifyRatio),
                "Raise --simplify-error; seams and open borders also stay as they are");
}

/// The primitives that share a position with another of their mesh. Moving their borders would open a crack.
std::set<const Primitive*> primitivesThatMeet(const Document& document) {
  std::set<const Primitive*> meeting;
  for (const Mesh& mesh : document.meshes) {
    if (mesh.primitives.size() < 2) continue;
    std::vector<std::pair<std::array<float, 3>, const Primitive*>> owners;
    for (const Primitive& primitive : mesh.primitives)
      for (const vec3f position : primitive.positions) owners.emplace_back(numbersOf(position), &primitive);
    std::ranges::sort(owners);
    for (size_t i = 1; i < owners.size(); ++i)
      if (owners[i].first == owners[i - 1].first && owners[i].second != owners[i - 1].second)
        meeting.insert({owners[i].second, owners[i - 1].second});
  }
  return meeting;
}

void shapeVertices(Document& document, const ShapeSettings& settings) {
  const bool simplifies = settings.simplifyRatio < 1;
  const std::optional<Leverage> leverage = simplifies ? std::optional(Leverage(document)) : std::nullopt;
  const std::set<const Primitive*> meeting = simplifies ? primitivesThatMeet(document) : std::set<const Primitive*>();
  forEachPrimitive(document, [&](Primitive& primitive, size_t mesh) {
    if (settings.maxInfluences > 0) limitInfluences(primitive, settings.maxInfluences);
    shapeNormals(primitive, settings.normals);
    if (settings.weld || simplifies || settings.lods > 0) weld(primitive);
    if (settings.pruneObjects) dropUnusedElements(primitive);
    if (simplifies && leverage->ofMesh(mesh) > 0)
      simplify(primitive,
               {settings.simplifyRatio, settings.simplifyError / leverage->ofMesh(mesh), meeting.contains(&primitive)});
    shapeTangents(document, primitive, settings.tangents);
    if (settings.cacheOrder) orderForCache(primitive);
  });
}

void limitJoints(Document& document, size_t most, const LimitReporter& limits) {
  for (size_t i = 0; i < document.skins.size(); ++i)
    if (const size_t joints = document.skins[i].joints.size(); joints > most)
      limits.exceeded(fmt::format("/skins/{}", i),
                      fmt::format("the skin has {} joints, past the limit of {}", joints, most), "split into draws");
  if (const size_t needed = splitSkins(document, most); needed > most)
    throw Error(Fault::Asset,
                {.file = limits.file,
                 .pointer = "/skins",
                 .message = fmt::format("one triangle needs {} joints, but a draw may have {}", needed, most),
                 .remedy = "Raise --max-joints-per-draw, or lower --max-influences"});
}

void limitPrimitives(Document& document, size_t maxVertices, size_t maxIndices, const LimitReporter& limits) {
  for (size_t mesh = 0; mesh < document.meshes.size(); ++mesh) {
    std::vector<Primitive>& primitives = document.meshes[mesh].primitives;
    std::vector<Primitive> pieces;
    for (size_t i = 0; i < primitives.size(); ++i) {
      const size_t vertices = primitives[i].positions.size(), indices = primitives[i].indices.size();
      if (vertices <= maxVertices && indices <= maxIndices) {
        pieces.push_back(std::move(primitives[i]));
        continue;
      }
      limits.exceeded(fmt::format("/meshes/{}/primitives/{}", mesh, i),
                      vertices > maxVertices
                          ? fmt::format("the primitive has {} vertices, past the limit of {}", vertices, maxVertices)
                          : fmt::format("the primitive has {} indices, past the limit of {}", indices, maxIndices),
                      "split");
      std::ranges::move(splitPrimitive(primitives[i], maxVertices, maxIndices), std::back_inserter(pieces));
    }
    primitives = std::move(pieces);
  }
}

}  // namespace

void LimitReporter::exceeded(const std::string& pointer, const std::string& cause, const std::string& change) const {
  if (strict)
    throw Error(Fault::Asset, {.file = file,
                               .pointer = pointer,
                               .message = cause,
                               .remedy = fmt::format("Without --strict it is {}", change)});
  if (warn)
    warn({.severity = Severity::Info,
          .file = file,
          .pointer = pointer,
          .message = fmt::format("{}; it is {}", cause, change)});
}

void LimitReporter::lost(const std::string& pointer, const std::string& cause, const std::string& remedy) const {
  const Diagnostic diagnostic{"", strict ? Severity::Error : Severity::Warning, file, pointer, cause, remedy};
  if (strict) throw Error(Fault::Asset, diagnostic);
  if (warn) warn(diagnostic);
}

void shape(Document& document, const ShapeSettings& settings, const LimitReporter& limits) {
  if (settings.dropTextures) dropTextures(document);
  if (settings.pruneObjects) pruneNodes(document);
  if (settings.merge == MergeMode::Nodes) mergeNodes(document);
  if (settings.pruneObjects) pruneObjects(document);
  if (settings.pruneAttributes) pruneAttributes(document);
  if (settings.merge != MergeMode::None) mergePrimitives(document);
  shapeTextures(document, settings, limits);
  const size_t triangles = trianglesOf(document);
  shapeVertices(document, settings);
  reportSimplification(triangles, trianglesOf(document), settings, limits);
  if (settings.keyError) reduceKeys(document, *settings.keyError);
  if (settings.maxJointsPerDraw > 0) limitJoints(document, settings.maxJointsPerDraw, limits);
  limitPrimitives(document, settings.maxVertices > 0 ? settings.maxVertices : SIZE_MAX,
                  settings.maxIndices > 0 ? settings.maxIndices : SIZE_MAX, limits);
  if (settings.lods > 0)
    forEachPrimitive(document, [&](Primitive& primitive, size_t mesh) {
      buildLods(primitive, settings.lods, document.meshes[mesh].primitives.size() > 1);
    });
  if (settings.leftHanded) switchHandedness(document);
  if (settings.flipV) flipV(document);
  assert(!checkDocument(document));
}

}  // namespace meshkiln
