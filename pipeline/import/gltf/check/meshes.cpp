#include <charconv>
#include <map>
#include <set>

#include "pipeline/import/gltf/check/checks.hpp"
#include "pipeline/import/gltf/read/draw_mode.hpp"

namespace meshkiln::gltf {
namespace {

struct Semantic {
  std::string_view name;
  bool isNumbered;
  std::string_view formats;
  std::string_view quantizedFormats;  ///< What KHR_mesh_quantization adds.
  std::string_view morphFormats;      ///< Empty if it cannot be morphed.
  std::string_view quantizedMorphFormats;
};

constexpr Semantic kSemantics[] = {
    {"POSITION", false, "VEC3 float",
     ", VEC3 i8, VEC3 i8n, VEC3 u8, VEC3 u8n, VEC3 i16, VEC3 i16n, VEC3 u16, VEC3 u16n", "VEC3 float",
     ", VEC3 i8, VEC3 i8n, VEC3 i16, VEC3 i16n"},
    {"NORMAL", false, "VEC3 float", ", VEC3 i8n, VEC3 i16n", "VEC3 float", ", VEC3 i8n, VEC3 i16n"},
    {"TANGENT", false, "VEC4 float", ", VEC4 i8n, VEC4 i16n", "VEC3 float", ", VEC3 i8n, VEC3 i16n"},
    {"TEXCOORD", true, "VEC2 float, VEC2 u8n, VEC2 u16n", ", VEC2 i8, VEC2 i8n, VEC2 u8, VEC2 i16, VEC2 i16n, VEC2 u16",
     "VEC2 float, VEC2 i8n, VEC2 u8n, VEC2 i16n, VEC2 u16n", ", VEC2 i8, VEC2 i16"},
    {"COLOR", true, "VEC3 float, VEC3 u8n, VEC3 u16n, VEC4 float, VEC4 u8n, VEC4 u16n", "",
     "VEC3 float, VEC3 i8n, VEC3 u8n, VEC3 i16n, VEC3 u16n, VEC4 float, VEC4 i8n, VEC4 u8n, VEC4 i16n, VEC4 u16n"},
    {"JOINTS", true, "VEC4 u8, VEC4 u16"},
    {"WEIGHTS", true, "VEC4 float, VEC4 u8n, VEC4 u16n"},
};

struct AttributeName {
  const Semantic* semantic = nullptr;  ///< By the part before an underscore.
  uint32_t set = 0;
  bool isValid = false;
};

AttributeName parseAttributeName(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find('_'));
  const auto* semantic = std::ranges::find(kSemantics, stem, &Semantic::name);
  if (semantic == std::end(kSemantics)) return {.isValid = name.starts_with('_')};
  AttributeName parsed{semantic, 0, !semantic->isNumbered && stem == name};
  if (semantic->isNumbered && stem != name) {
    std::from_chars(name.begin() + stem.size() + 1, name.end(), parsed.set);
    parsed.isValid = name.substr(stem.size() + 1) == std::to_string(parsed.set);
  }
  return parsed;
}

bool suitsMode(DrawMode mode, size_t count) {
  if (mode == DrawMode::Lines) return count % 2 == 0;
  if (mode == DrawMode::Triangles) return count % 3 == 0;
  return mode == DrawMode::Points || count >= (mode < DrawMode::Triangles ? 2 : 3);
}

class MeshChecker {
 public:
  explicit MeshChecker(Asset& asset) : asset_(asset), quantized_(asset.uses("KHR_mesh_quantization")) {
    for (const Item& material : asset.root()["materials"].items()) needs_.push_back(needsOf(material));
  }

  void checkMesh(const Item& mesh) {
    const size_t morphs = mesh["primitives"].at(0)["targets"].size();
    for (const Item& primitive : mesh["primitives"].items()) {
      if (!primitive) continue;
      if (const size_t count = primitive["targets"].size(); count != morphs && primitive["attributes"])
        asset_.report(Code::MESH_PRIMITIVES_UNEQUAL_TARGETS_COUNT, count > 0 ? primitive["targets"] : primitive,
                      "this has {} morph targets, and the first primitive has {}", count, morphs);
      checkPrimitive(primitive);
    }
    if (const Item weights = mesh["weights"]; weights && mesh["primitives"] && weights.size() != morphs)
      asset_.report(Code::MESH_INVALID_WEIGHTS_COUNT, weights, "there are {} weights for {} morph targets",
                    weights.size(), morphs);
  }

 private:
  void checkPrimitive(const Item& primitive) {
    const Item attributes = primitive["attributes"];
    const size_t texCoordSets = attributes ? checkAttributeNames(attributes) : 0;
    const size_t vertices = checkAttributes(attributes);
    size_t corners = vertices;
    if (const Accessor* indices = claimAccessor(asset_, primitive["indices"], Use::Indices)) {
      checkFormat(asset_, *indices, "SCALAR u8, SCALAR u16, SCALAR u32",
                  Code::MESH_PRIMITIVE_INDICES_ACCESSOR_INVALID_FORMAT, primitive["indices"]);
      corners = indices->count;
    }
    if (corners > 0 && !suitsMode(drawModeOf(primitive), corners))
      asset_.report(Code::MESH_PRIMITIVE_INCOMPATIBLE_MODE, primitive, "{} corners leave an element unfinished",
                    corners);
    checkMaterialFit(primitive, texCoordSets);
    for (const Item& target : primitive["targets"].items())
      for (const std::string& name : target.keys()) checkMorphAttribute(name, target[name], attributes);
  }

  /// Returns how many TEXCOORD sets there are.
  size_t checkAttributeNames(const Item& attributes) {
    std::map<std::string_view, std::set<uint32_t>> sets;
    for (const std::string& name : attributes.keys()) {
      const AttributeName parsed = parseAttributeName(name);
      if (!parsed.isValid)
        asset_.report(Code::MESH_PRIMITIVE_INVALID_ATTRIBUTE, attributes[name], "glTF has no such attribute");
      else if (parsed.semantic != nullptr && parsed.semantic->isNumbered)
        sets[parsed.semantic->name].insert(parsed.set);
    }
    for (auto& [name, numbers] : sets) {
      if (*numbers.rbegin() + size_t{1} == numbers.size()) continue;
      asset_.report(Code::MESH_PRIMITIVE_INDEXED_SEMANTIC_CONTINUITY, attributes, "there is a gap before {}_{}", name,
                    *numbers.rbegin());
      numbers.clear();
    }
    if (!attributes.has("POSITION"))
      asset_.report(Code::MESH_PRIMITIVE_NO_POSITION, attributes, "there is no POSITION");
    if (attributes.has("TANGENT") && !attributes.has("NORMAL"))
      asset_.report(Code::MESH_PRIMITIVE_TANGENT_WITHOUT_NORMAL, attributes["TANGENT"], "there is no NORMAL");
    if (sets["JOINTS"].size() != sets["WEIGHTS"].size())
      asset_.report(Code::MESH_PRIMITIVE_JOINTS_WEIGHTS_MISMATCH, attributes,
                    "there are {} sets of joints and {} of weights", sets["JOINTS"].size(), sets["WEIGHTS"].size());
    return sets["TEXCOORD"].size();
  }

  /// Returns the number of vertices.
  size_t checkAttributes(const Item& attributes) {
    const Accessor* positions = asset_.accessor(attributes["POSITION"]);
    size_t vertices = positions == nullptr ? 0 : positions->count;
    std::vector<std::string> names = attributes.keys();
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name == "POSITION"; });
    for (const std::string& name : names) {
      const Item reference = attributes[name];
      const Accessor* accessor = checkVertexAccessor(name, reference, false);
      if (accessor == nullptr || accessor->count == 0) continue;
      if (vertices == 0) vertices = accessor->count;
      if (accessor->count != vertices)
        asset_.report(Code::MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT, reference, "this has {} elements for {} vertices",
                      accessor->count, vertices);
    }
    return vertices;
  }

  void checkMorphAttribute(const std::string& name, const Item& reference, const Item& attributes) {
    const AttributeName parsed = parseAttributeName(name);
    if (parsed.semantic == nullptr ? !parsed.isValid : parsed.semantic->morphFormats.empty())
      asset_.report(Code::MESH_PRIMITIVE_INVALID_ATTRIBUTE, reference, "a morph target has no such attribute");
    const Accessor* accessor = checkVertexAccessor(name, reference, true);
    if (accessor == nullptr) return;
    const Accessor* base = asset_.accessor(attributes[name]);
    if (base == nullptr)
      asset_.report(Code::MESH_PRIMITIVE_MORPH_TARGET_NO_BASE_ACCESSOR, reference, "the primitive has no {:.80}", name);
    else if (base->count != accessor->count)
      asset_.report(Code::MESH_PRIMITIVE_MORPH_TARGET_INVALID_ATTRIBUTE_COUNT, reference,
                    "this has {} elements for {} vertices", accessor->count, base->count);
  }

  void checkVertexFormat(const Semantic& semantic, const Item& reference, const Accessor& accessor, bool isMorph) {
    std::string formats(isMorph ? semantic.morphFormats : semantic.formats);
    if (quantized_) formats += isMorph ? semantic.quantizedMorphFormats : semantic.quantizedFormats;
    constexpr Code kCode = Code::MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT;
    if (checkFormat(asset_, accessor, formats, kCode, reference)) return;
    // Another type of component still has one meaning, except that joints are small whole numbers.
    const bool hasRightShape = formats.find(accessor.format().substr(0, 5)) != std::string::npos;
    if (hasRightShape && semantic.name != "JOINTS" && (accessor.normalized || semantic.name != "COLOR"))
      asset_.context.findings.find(kCode, reference.pointer())->handling = Handling::Warn;
  }

  const Accessor* checkVertexAccessor(const std::string& name, const Item& reference, bool isMorph) {
    Accessor* accessor = claimAccessor(asset_, reference, Use::Vertices);
    if (accessor == nullptr) return nullptr;
    if (name == "POSITION" && (accessor->min.empty() || accessor->max.empty()))
      asset_.report(Code::MESH_PRIMITIVE_POSITION_ACCESSOR_WITHOUT_BOUNDS, reference, "accessor {} lacks min or max",
                    reference.index());
    const Semantic* semantic = parseAttributeName(name).semantic;
    if (semantic != nullptr && !(isMorph && semantic->morphFormats.empty()))
      checkVertexFormat(*semantic, reference, *accessor, isMorph);
    else if (accessor->component == Component::U32)
      asset_.report(Code::MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_UNSIGNED_INT, reference,
                    "the components are 32-bit integers");
    accessor->isRepairable =
        semantic == nullptr || (!isMorph && (name == "NORMAL" || name == "TANGENT" || name.starts_with("TEXCOORD_") ||
                                             name.starts_with("COLOR_")));

    const bool isPacked = accessor->view >= 0 && asset_.views[accessor->view].stride == 0;
    if (asset_.follow("accessors", reference)["byteOffset"].whole() % 4 != 0 ||
        (isPacked && accessor->elementBytes() % 4 != 0))
      asset_.report(Code::MESH_PRIMITIVE_ACCESSOR_UNALIGNED, reference, "the elements do not start at multiples of 4");
    if (isPacked) {
      std::set<int>& sharers = packedViews_[accessor->view];
      if (sharers.insert(reference.index()).second && sharers.size() > 1)
        asset_.report(Code::MESH_PRIMITIVE_ACCESSOR_WITHOUT_BYTESTRIDE, reference,
                      "view {} holds several attributes and has no byteStride", accessor->view);
    }
    return accessor;
  }

  /// The primitive's own material, then those of its variants.
  std::vector<Item> checkVariants(const Item& primitive) {
    std::vector<Item> materials = {primitive["material"]};
    std::set<int> mapped;
    for (const Item& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
      materials.push_back(mapping["material"]);
      for (const Item& variant : mapping["variants"].items())
        if (variant && !mapped.insert(variant.index()).second)
          asset_.report(Code::KHR_MATERIALS_VARIANTS_NON_UNIQUE_VARIANT, variant, "variant {} already has a material",
                        variant.index());
    }
    std::erase_if(materials, [](const Item& reference) { return !reference; });
    return materials;
  }

  void checkMaterialFit(const Item& primitive, size_t texCoordSets) {
    const Item attributes = primitive["attributes"];
    std::set<uint64_t> setsRead;
    bool readsTangents = false;
    for (const Item& reference : checkVariants(primitive)) {
      const MaterialNeeds& needs = needs_[reference.index()];
      for (const auto& [place, set] : needs.texCoords) {
        setsRead.insert(set);
        if (set >= texCoordSets)
          asset_.report(Code::MESH_PRIMITIVE_TOO_FEW_TEXCOORDS, reference,
                        "{} reads TEXCOORD_{}, which the primitive lacks", place.pointer(), set);
      }
      readsTangents |= needs.tangents;
      const bool isOwn = &reference.json() == &primitive["material"].json();
      if (!isOwn || !needs.tangents || (attributes.has("TANGENT") && attributes.has("NORMAL"))) continue;
      if (asset_.follow("materials", reference)["normalTexture"])
        asset_.report(Code::MESH_PRIMITIVE_GENERATED_TANGENT_SPACE, reference,
                      "each viewer must make its own tangents");
      else
        asset_.report(Code::MESH_PRIMITIVE_NO_TANGENT_SPACE, reference,
                      "the material needs tangents, and there is no normal texture to make them by");
    }
    if (attributes.has("TANGENT") && !readsTangents)
      asset_.report(Code::UNUSED_MESH_TANGENT, attributes["TANGENT"], "the material has no normal texture");
    for (size_t set = 0; set < texCoordSets; ++set)
      if (!setsRead.contains(set))
        asset_.report(Code::UNUSED_OBJECT, attributes[fmt::format("TEXCOORD_{}", set)], "no texture reads it");
  }

  Asset& asset_;
  bool quantized_;
  std::vector<MaterialNeeds> needs_;
  std::map<int, std::set<int>> packedViews_;  ///< The vertex accessors of each view without a stride.
};

}  // namespace

void checkMeshes(Asset& asset) {
  MeshChecker checker(asset);
  for (const Item& mesh : asset.root()["meshes"].items()) checker.checkMesh(mesh);
}

}  // namespace meshkiln::gltf
