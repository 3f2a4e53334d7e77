#include "pipeline/import/common/repair.hpp"

#include <algorithm>
#include <bit>

#include "pipeline/document/vertices.hpp"

namespace meshkiln {
namespace {

/// The weakest beyond this many are dropped.
constexpr size_t kMostInfluences = 32;

bool isFinite(vec3f v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// Returns how many elements went.
size_t dropNonFiniteElements(Primitive& primitive) {
  if (std::ranges::all_of(primitive.positions, isFinite)) return 0;
  const auto corners = static_cast<size_t>(primitive.topology);
  std::vector<uint32_t> kept;
  for (size_t first = 0; first < primitive.indices.size(); first += corners) {
    const std::span element(&primitive.indices[first], corners);
    if (std::ranges::all_of(element, [&](uint32_t vertex) { return isFinite(primitive.positions[vertex]); }))
      kept.insert(kept.end(), element.begin(), element.end());
  }
  const size_t lost = (primitive.indices.size() - kept.size()) / corners;
  primitive = subset(primitive, kept);
  return lost;
}

/// Returns how many numbers were replaced.
size_t replaceNonFiniteAttributes(Primitive& primitive) {
  size_t count = 0;
  const auto mend = [&](float& number, float plain) {
    if (std::isfinite(number)) return;
    number = plain;
    ++count;
  };
  for (std::vector<vec2f>& set : primitive.uvs)
    for (vec2f& uv : set)
      for (float* number : {&uv.x, &uv.y}) mend(*number, 0);
  for (colorf& color : primitive.colors)
    for (float* number : {&color.r, &color.g, &color.b, &color.a}) mend(*number, 1);
  return count;
}

}  // namespace

vec3f toUnitLength(vec3f vector, vec3f fallback) {
  const float square = dot(vector, vector);
  if (std::fabs(square - 1) < 1e-5f) return vector;
  return square > 1e-30f && std::isfinite(square) ? vector / std::sqrt(square) : fallback;
}

void repairNormals(Primitive& primitive) {
  constexpr vec3f kNoDirection = {0, 0, 0};
  std::vector<vec3f>& normals = primitive.normals;
  for (vec3f& normal : normals) normal = toUnitLength(normal, kNoDirection);
  if (std::ranges::find(normals, kNoDirection) == normals.end()) return;
  std::vector<vec3f> sums(normals.size(), kNoDirection);
  const size_t count = std::min(normals.size(), primitive.positions.size());
  for (size_t i = 0; primitive.topology == Topology::Triangles && i < primitive.indices.size(); i += 3) {
    const std::span<const uint32_t> corners(&primitive.indices[i], 3);
    if (std::ranges::max(corners) >= count) continue;
    const vec3f origin = primitive.positions[corners[0]];
    const vec3f area = cross(primitive.positions[corners[1]] - origin, primitive.positions[corners[2]] - origin);
    for (const uint32_t corner : corners) sums[corner] += area;
  }
  for (size_t i = 0; i < normals.size(); ++i)
    if (normals[i] == kNoDirection) normals[i] = toUnitLength(sums[i], {0, 0, 1});
}

void normalizeWeights(std::span<float> weights, std::span<uint16_t> joints) {
  float sum = 0;
  for (float& weight : weights) sum += weight = std::max(weight, 0.0f);
  if (sum == 0) weights[0] = sum = 1;
  for (size_t i = 0; i < weights.size(); ++i) {
    weights[i] /= sum;
    if (weights[i] == 0) joints[i] = 0;
  }
}

bool setInfluences(Primitive& primitive, std::span<const std::vector<Influence>* const> vertices, uint16_t fallback) {
  size_t width = 1;
  for (const auto* influences : vertices) width = std::max(width, std::min(influences->size(), kMostInfluences));
  primitive.influences = static_cast<int>(width);
  primitive.joints.assign(vertices.size() * width, 0);
  primitive.weights.assign(vertices.size() * width, 0);
  bool usesFallback = false;
  std::vector<Influence> kept;
  for (size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    kept = *vertices[vertex];
    std::erase_if(kept, [](const Influence& influence) { return !(influence.weight > 0); });
    if (kept.size() > width) std::ranges::stable_sort(kept, std::greater(), &Influence::weight);
    usesFallback |= kept.empty();
    if (kept.empty()) kept.push_back({fallback, 1});
    kept.resize(width);
    const size_t first = vertex * width;
    std::ranges::transform(kept, &primitive.joints[first], &Influence::joint);
    std::ranges::transform(kept, &primitive.weights[first], &Influence::weight);
    normalizeWeights({&primitive.weights[first], width}, {&primitive.joints[first], width});
  }
  return usesFallback;
}

void repairNonFinite(Document& document, ImportContext& context) {
  size_t elements = 0, lost = 0, points = 0, replaced = 0;
  for (Mesh& mesh : document.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      elements += primitive.indices.size() / static_cast<size_t>(primitive.topology);
      (primitive.topology == Topology::Points ? points : lost) += dropNonFiniteElements(primitive);
      replaced += replaceNonFiniteAttributes(primitive);
    }
    if (lost + points > 0)
      std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
  }
  // A depth camera writes NaN wherever it saw nothing, which may be most of its picture.
  context.leaveOut(points == elements ? points : lost, elements, "a position is not a finite number");
  context.noteRepair("/meshes", "points that are not finite are left out", points);
  if (document.format == "gltf") return;  // Its checks have named the accessor.
  context.noteRepair("/meshes", "a texture coordinate or a colour is not a finite number", replaced);
}

}  // namespace meshkiln
