#include <numeric>

#include "pipeline/import/common/repair.hpp"
#include "pipeline/import/gltf/convert/convert.hpp"
#include "pipeline/import/gltf/read/draw_mode.hpp"

namespace meshkiln::gltf {
namespace {

std::vector<uint32_t> unrollLines(const std::vector<uint32_t>& path, bool closed) {
  std::vector<uint32_t> lines;
  for (size_t i = 1; i < path.size(); ++i) lines.insert(lines.end(), {path[i - 1], path[i]});
  if (closed && path.size() > 1) lines.insert(lines.end(), {path.back(), path.front()});
  return lines;
}

std::vector<uint32_t> unrollTriangles(const std::vector<uint32_t>& run, bool isFan) {
  std::vector<uint32_t> triangles;
  for (size_t i = 0; i + 2 < run.size(); ++i) {
    const uint32_t a = run[isFan ? i + 1 : i], b = run[isFan ? i + 2 : i + 1 + i % 2];
    const uint32_t c = run[isFan ? 0 : i + 2 - i % 2];
    if (a != b && b != c && a != c) triangles.insert(triangles.end(), {a, b, c});  // The others only join strips.
  }
  return triangles;
}

void convertIndices(Asset& asset, const Item& item, Primitive& primitive) {
  std::vector<uint32_t>& indices = primitive.indices;
  if (item["indices"]) {
    indices = needAccessor(asset, item["indices"].index(), 1).read<uint32_t>();
  } else {
    indices.resize(primitive.positions.size());
    std::iota(indices.begin(), indices.end(), 0);
  }
  // Draco gives triangles, whatever went in.
  const bool isFromDraco =
      item.extension("KHR_draco_mesh_compression") && item["indices"] && asset.accessor(item["indices"])->decompressed;
  const DrawMode mode = isFromDraco ? DrawMode::Triangles : drawModeOf(item);
  if (mode < DrawMode::Triangles) primitive.topology = mode == DrawMode::Points ? Topology::Points : Topology::Lines;
  if (mode == DrawMode::LineLoop || mode == DrawMode::LineStrip)
    indices = unrollLines(indices, mode == DrawMode::LineLoop);
  if (mode > DrawMode::Triangles) indices = unrollTriangles(indices, mode == DrawMode::TriangleFan);
  indices.resize(indices.size() - indices.size() % static_cast<size_t>(primitive.topology));
}

template <class Vector>
std::vector<Vector> readAttribute(Asset& asset, const Item& reference, Vector fill = {}) {
  return reference ? readVectors(needAccessor(asset, reference.index(), 2), fill) : std::vector<Vector>();
}

void repairTangents(std::vector<vec4f>& tangents) {
  for (vec4f& tangent : tangents) {
    const vec3f direction = toUnitLength({tangent.x, tangent.y, tangent.z}, {1, 0, 0});
    tangent = {direction.x, direction.y, direction.z, tangent.w < 0 ? -1.0f : 1.0f};
  }
}

void convertInfluences(Asset& asset, const Item& attributes, Primitive& primitive) {
  const auto member = [&](const char* name, size_t set) { return attributes[fmt::format("{}_{}", name, set)]; };
  size_t sets = 0;
  while (member("JOINTS", sets) && member("WEIGHTS", sets)) ++sets;
  const size_t influences = 4 * sets, vertices = primitive.positions.size();
  primitive.influences = static_cast<int>(influences);
  primitive.joints.resize(vertices * influences);
  primitive.weights.resize(vertices * influences);
  for (size_t set = 0; set < sets; ++set) {
    const Accessor& joints = needAccessor(asset, member("JOINTS", set).index(), 4);
    const Accessor& weights = needAccessor(asset, member("WEIGHTS", set).index(), 4);
    if (joints.count != vertices || weights.count != vertices)
      asset.context.refuse(Code::MODEL_INVALID, attributes.pointer(), "joints and weights do not match the vertices");
    joints.copyTo(&primitive.joints[4 * set], 4, influences);
    weights.copyTo(&primitive.weights[4 * set], 4, influences);
  }
  for (size_t first = 0; first < primitive.weights.size(); first += influences)
    normalizeWeights({&primitive.weights[first], influences}, {&primitive.joints[first], influences});
}

MorphTarget convertTarget(Asset& asset, const Item& item, const Primitive& primitive) {
  MorphTarget target;
  target.positions = readAttribute<vec3f>(asset, item["POSITION"]);
  if (!primitive.normals.empty()) target.normals = readAttribute<vec3f>(asset, item["NORMAL"]);
  if (!primitive.tangents.empty()) target.tangents = readAttribute<vec3f>(asset, item["TANGENT"]);
  if (!primitive.uvs[0].empty()) target.uvs = readAttribute<vec2f>(asset, item["TEXCOORD_0"]);

  std::vector<bool> moves(primitive.positions.size());
  forEachOffsetArray(
      [&]<class Offset>(const std::vector<Offset>& offsets) {
        if (!offsets.empty() && offsets.size() != moves.size())
          asset.context.refuse(Code::MODEL_INVALID, item.pointer(), "the morph target does not match the vertices");
        for (size_t i = 0; i < offsets.size(); ++i)
          if (!(offsets[i] == Offset{})) moves[i] = true;
      },
      target);
  for (uint32_t vertex = 0; vertex < moves.size(); ++vertex)
    if (moves[vertex]) target.vertices.push_back(vertex);
  forEachOffsetArray(
      [&](auto& offsets) {
        if (offsets.empty()) return;
        for (size_t i = 0; i < target.vertices.size(); ++i) offsets[i] = offsets[target.vertices[i]];
        offsets.resize(target.vertices.size());
        offsets.shrink_to_fit();
      },
      target);
  if (item["COLOR_0"] || item["TEXCOORD_1"])
    asset.report(Code::FEATURE_DROPPED, asset.root()["meshes"],
                 "morph targets do not change colours or a second uv set");
  return target;
}

void convertVariants(const Item& mappings, size_t variantCount, Primitive& primitive) {
  if (!mappings) return;
  primitive.variantMaterials.assign(variantCount, primitive.material);
  for (const Item& mapping : mappings.items())
    for (const Item& variant : mapping["variants"].items())
      if (variant) primitive.variantMaterials[variant.index()] = mapping["material"].index();
}

/// Further uv and colour sets, and the file's own attributes.
void convertOtherAttributes(Asset& asset, const Item& attributes, const UvSources& sets, Primitive& primitive,
                            Document& document) {
  constexpr size_t kMostComponents = 64;
  std::vector<const Accessor*> accessors;
  size_t width = 0, uvSets = sets.size();
  for (const std::string& name : attributes.keys()) {
    const bool isUv = name.starts_with("TEXCOORD_");
    const auto isNamed = [&](int set) { return name == fmt::format("TEXCOORD_{}", set); };
    if (isUv ? std::ranges::any_of(sets, isNamed)
             : !name.starts_with('_') && (!name.starts_with("COLOR_") || name == "COLOR_0"))
      continue;
    const Accessor* accessor = asset.accessor(attributes[name]);
    if (accessor == nullptr || accessor->data == nullptr || accessor->count != primitive.positions.size() ||
        accessor->columns > 1 || width + accessor->rows > kMostComponents) {
      if (const std::string words = fmt::format("the attribute {:.80}", name);
          std::ranges::count(document.unheld, words) == 0)
        document.unheld.push_back(words);
      continue;
    }
    primitive.otherAttributes.push_back(
        {isUv ? fmt::format("TEXCOORD_{}", uvSets++) : name, static_cast<int>(accessor->rows)});
    accessors.push_back(accessor);
    width += accessor->rows;
  }
  primitive.otherValues.resize(width * primitive.positions.size());
  size_t offset = 0;
  for (const Accessor* accessor : accessors) {
    accessor->copyTo(&primitive.otherValues[offset], accessor->rows, width);
    offset += accessor->rows;
  }
  std::ranges::replace_if(
      primitive.otherValues, [](float value) { return !std::isfinite(value); }, 0.0f);
}

Primitive convertPrimitive(Asset& asset, const Item& item, const std::vector<UvSources>& uvSources,
                           Document& document) {
  const Item attributes = item["attributes"];
  Primitive primitive;
  primitive.material = item["material"].index();
  primitive.positions = readAttribute<vec3f>(asset, attributes["POSITION"]);
  convertIndices(asset, item, primitive);
  primitive.normals = readAttribute<vec3f>(asset, attributes["NORMAL"]);
  repairNormals(primitive);
  if (!primitive.normals.empty()) primitive.tangents = readAttribute<vec4f>(asset, attributes["TANGENT"]);
  repairTangents(primitive.tangents);
  const UvSources sets = primitive.material == kNone ? UvSources{0, 1} : uvSources[primitive.material];
  for (size_t i = 0; i < sets.size(); ++i)
    primitive.uvs[i] = readAttribute<vec2f>(asset, attributes[fmt::format("TEXCOORD_{}", sets[i])]);
  primitive.colors = readAttribute<colorf>(asset, attributes["COLOR_0"], {1, 1, 1, 1});
  convertInfluences(asset, attributes, primitive);
  convertOtherAttributes(asset, attributes, sets, primitive, document);
  for (const Item& target : item["targets"].items())
    primitive.targets.push_back(convertTarget(asset, target, primitive));
  convertVariants(item.extension("KHR_materials_variants")["mappings"], document.variants.size(), primitive);
  for (const int material : primitive.variantMaterials)
    if (material != kNone && uvSources[material] != sets)
      asset.report(Code::FEATURE_DROPPED, item, "a variant's material reads the uv sets of the default material");
  return primitive;
}

}  // namespace

void convertMeshes(Asset& asset, const std::vector<UvSources>& uvSources, Document& document) {
  for (const Item& item : asset.root()["meshes"].items()) {
    Mesh& mesh = document.meshes.emplace_back(Mesh{.name = objectName(item), .extras = extrasOf(item, "targetNames")});
    size_t morphs = 0;
    for (const Item& primitive : item["primitives"].items()) {
      morphs = std::max(morphs, primitive["targets"].size());
      if (primitive["attributes"]["POSITION"])
        mesh.primitives.push_back(convertPrimitive(asset, primitive, uvSources, document));
    }
    for (int i = 0; i < static_cast<int>(morphs); ++i)
      mesh.morphs.push_back({std::string(item["extras"]["targetNames"].at(i).text(
                                 item["primitives"].at(0)["extras"]["targetNames"].at(i).text())),
                             static_cast<float>(item["weights"].at(i).number())});
    asset.context.reserveDecoded(morphs * mesh.primitives.size() * sizeof(MorphTarget), item.pointer());
    for (Primitive& primitive : mesh.primitives) primitive.targets.resize(morphs);
  }
}

}  // namespace meshkiln::gltf
