#include "pipeline/import/common/repair.hpp"

#include <algorithm>
#include <bit>

namespace meshkiln {
namespace {

/// The weakest beyond this many are dropped.
constexpr size_t kMostInfluences = 32;

bool isUtf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    if (lead < 0x80) continue;
    const int size = std::countl_one(lead);
    uint32_t point = lead & (0x7fu >> size);
    for (int i = 1; i < size; ++i, ++at) {
      if (at == text.size() || (text[at] & 0xc0) != 0x80) return false;
      point = point << 6 | (text[at] & 0x3fu);
    }
    constexpr uint32_t kLeast[] = {0x80, 0x800, 0x10000};
    if (size < 2 || size > 4 || point < kLeast[size - 2] || point > 0x10ffff || point >> 11 == 0x1b) return false;
  }
  return true;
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

std::string toUtf8(std::string_view text) {
  if (isUtf8(text)) return std::string(text);
  std::string converted;
  for (const char letter : text) {
    const auto byte = static_cast<uint8_t>(letter);
    if (byte >= 0x80) converted += static_cast<char>(0xc0 | byte >> 6);
    converted += byte >= 0x80 ? static_cast<char>(byte & 0xbf) : letter;
  }
  return converted;
}

}  // namespace meshkiln
