#include <algorithm>
#include <cmath>
#include <map>

#include "pipeline/document/vertices.hpp"
#include "pipeline/import/mmd/model.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln::mmd {
namespace {

/// Heaviest first, with weights that sum to 1. A vertex that no bone holds follows the first bone.
void addInfluences(const Vertex& vertex, float metresPerUnit, Primitive& primitive) {
  std::array<std::pair<float, int>, 4> held{};
  float sum = 0;
  for (size_t slot = 0; slot < held.size(); ++slot) {
    if (vertex.bones[slot] != kNone && vertex.weights[slot] > 0)
      held[slot] = {std::min(vertex.weights[slot], 1e6f), vertex.bones[slot]};
    sum += held[slot].first;
  }
  g3::SkinBlend blend = vertex.blend;
  blend.centre = blend.centre * metresPerUnit;
  blend.spread = blend.spread * (held[1].first > held[0].first ? -metresPerUnit : metresPerUnit);
  std::ranges::stable_sort(held, std::greater(), &std::pair<float, int>::first);
  if (sum == 0) held[0].first = sum = 1;
  for (const auto& [weight, bone] : held) {
    primitive.joints.push_back(static_cast<uint16_t>(bone));
    primitive.weights.push_back(weight / sum);
  }
  const bool usable = held[1].first > 0 && std::isfinite(length(blend.centre) + length(blend.spread));
  primitive.skinBlends.push_back(usable ? blend : g3::SkinBlend{});
}

MorphTarget targetOf(const Morph& morph, float metresPerUnit) {
  std::map<int64_t, vec3f> offsets;
  const bool isUv = morph.kind == MorphKind::Uv;
  for (const MorphEntry& entry : morph.entries)
    offsets[entry.target] += isUv ? vec3f{entry.offset.x, entry.offset.y, 0} : entry.offset * metresPerUnit;
  MorphTarget target;
  for (const auto& [vertex, offset] : offsets) {
    if (offset == vec3f{}) continue;
    target.vertices.push_back(static_cast<uint32_t>(vertex));
    if (isUv)
      target.uvs.push_back({offset.x, offset.y});
    else
      target.positions.push_back(offset);
  }
  return target;
}

Primitive allVertices(const Model& model, float metresPerUnit) {
  Primitive all{.influences = model.bones.empty() ? 0 : 4};
  const bool colored = std::ranges::any_of(model.materials, &Material::vertexColors);
  for (const Vertex& vertex : model.vertices) {
    all.positions.push_back(vertex.position * metresPerUnit);
    all.normals.push_back(std::isnormal(length(vertex.normal)) ? normalize(vertex.normal) : vec3f{0, 1, 0});
    all.uvs[0].push_back(vertex.uv);
    all.edgeScales.push_back(vertex.edgeScale);
    const auto [r, g, b, a] = vertex.color;
    if (colored) all.colors.push_back({linearFromShown(r), linearFromShown(g), linearFromShown(b), a});
    if (all.influences > 0) addInfluences(vertex, metresPerUnit, all);
  }
  return all;
}

std::vector<uint32_t> edgesOf(std::span<const uint32_t> triangles) {
  std::vector<uint32_t> edges;
  for (size_t i = 0; i < triangles.size(); ++i) {
    const uint32_t next = triangles[i % 3 == 2 ? i - 2 : i + 1];
    if (next != triangles[i]) edges.insert(edges.end(), {triangles[i], next});
  }
  return edges;
}

}  // namespace

Mesh makeMesh(const Model& model, float metresPerUnit, ImportContext& context) {
  Mesh mesh{model.name};
  Primitive all = allVertices(model, metresPerUnit);
  for (const Morph& morph : model.morphs) {
    if (!shapesMesh(morph.kind)) continue;
    mesh.morphs.push_back({morph.name});
    all.targets.push_back(targetOf(morph, metresPerUnit));
  }
  // Sharing out takes a step for each pair of a material and a vertex, and of an index and a morph.
  const uint64_t steps = model.materials.size() * model.vertices.size() + model.indices.size() * mesh.morphs.size();
  context.checkLimit(&InputLimits::elements, steps / 16, "/materials");
  context.reserveDecoded(model.materials.size() * mesh.morphs.size() * sizeof(MorphTarget), "/morphs");

  std::span<const uint32_t> left(model.indices);
  for (int index = 0; index < std::ssize(model.materials); ++index) {
    const Material& material = model.materials[index];
    const std::span<const uint32_t> faces = left.first(material.indexCount);
    left = left.subspan(material.indexCount);
    Primitive primitive = material.topology == Topology::Lines ? subset(all, edgesOf(faces)) : subset(all, faces);
    if (primitive.indices.empty()) continue;
    primitive.topology = material.topology;
    primitive.material = index;
    if (!material.vertexColors) primitive.colors.clear();
    if (material.edgeWidth == 0 || std::ranges::count(primitive.edgeScales, 1.0f) == std::ssize(primitive.edgeScales))
      primitive.edgeScales.clear();
    if (std::ranges::count(primitive.skinBlends, g3::SkinMethod::Linear, &g3::SkinBlend::method) ==
        std::ssize(primitive.skinBlends))
      primitive.skinBlends.clear();
    if (primitive.influences > 0) limitInfluences(primitive, influencesInUse(primitive));
    for (const MorphTarget& target : primitive.targets)
      context.reserveDecoded(target.vertices.size() * sizeof(vec4f), "/morphs");
    mesh.primitives.push_back(std::move(primitive));
  }
  return mesh;
}

}  // namespace meshkiln::mmd
