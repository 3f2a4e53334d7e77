#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "pipeline/export/gltf/output.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln::gltf_out {
namespace {

class PrimitiveWriter {
 public:
  PrimitiveWriter(const Primitive& primitive, bool isOnGrid, const Grids& grids, Output& output)
      : primitive_(primitive),
        isOnGrid_(isOnGrid),
        grids_(grids),
        output_(output),
        isForDraco_(output.settings.compression == MeshCompression::Draco && primitive.topology == Topology::Triangles),
        isCompact_(output.settings.quantization && !isForDraco_) {}

  tinygltf::Primitive write(const std::string& pointer) {
    tinygltf::Primitive target;
    target.material = primitive_.material;
    target.mode = primitive_.topology == Topology::Triangles ? TINYGLTF_MODE_TRIANGLES
                  : primitive_.topology == Topology::Lines   ? TINYGLTF_MODE_LINE
                                                             : TINYGLTF_MODE_POINTS;
    listAttributes();
    if (isForDraco_) {
      writeDraco(primitive_, attributes_, pointer, target, output_);
    } else {
      for (const auto& [layout, numbers] : attributes_)
        target.attributes[layout.use] = output_.addAccessor(layout, numbers, layout.use == "POSITION");
      const bool isInOrder =
          primitive_.indices.size() == primitive_.positions.size() &&
          std::ranges::adjacent_find(primitive_.indices, std::greater_equal()) == primitive_.indices.end();
      if (primitive_.topology != Topology::Points || !isInOrder)
        target.indices = output_.addIndices(primitive_.indices, primitive_.positions.size(),
                                            primitive_.topology == Topology::Triangles);
    }
    for (const MorphTarget& morph : primitive_.targets) target.targets.push_back(writeTarget(morph));
    writeVariants(pointer);
    return target;
  }

 private:
  void add(Layout layout, std::span<const float> numbers) {
    if (numbers.empty()) return;
    const bool isCore = layout.component == Component::F32 ||
                        (layout.use != "POSITION" && layout.use != "NORMAL" && layout.use != "TANGENT");
    if (!isCore) output_.use("KHR_mesh_quantization", true);
    attributes_.push_back({std::move(layout), {numbers.begin(), numbers.end()}});
  }

  Layout directionLayout(const char* name, size_t width) const {
    if (!isCompact_) return {Part::Vertices, name, Component::F32, width};
    const int bits = std::max(output_.settings.quantization->normalBits, 8);
    return {Part::Vertices,
            name,
            bits > 8 ? Component::I16 : Component::I8,
            width,
            true,
            output_.usesMeshopt() ? "OCTAHEDRAL" : "",
            bits};
  }

  void listAttributes() {
    add({Part::Vertices, "POSITION", isOnGrid_ ? Component::U16 : Component::F32, 3}, floatsOf(primitive_.positions));
    add(directionLayout("NORMAL", 3), floatsOf(primitive_.normals));
    add(directionLayout("TANGENT", 4), floatsOf(primitive_.tangents));
    size_t uvSets = 0;
    for (; uvSets < 2 && !primitive_.uvs[uvSets].empty(); ++uvSets)
      add({Part::Vertices, fmt::format("TEXCOORD_{}", uvSets), grids_.uvSets[uvSets] ? Component::U16 : Component::F32,
           2, grids_.uvSets[uvSets]},
          floatsOf(primitive_.uvs[uvSets]));
    // Eight bits of linear light would show as bands in the dark.
    add({Part::Vertices, "COLOR_0", isCompact_ ? Component::U16 : Component::F32, 4, isCompact_},
        floatsOf(primitive_.colors));
    if (primitive_.influences > 0) listInfluences();

    const size_t count = primitive_.positions.size(), stride = primitive_.otherValues.size() / count;
    size_t offset = 0, colorSets = primitive_.colors.empty() ? 0 : 1;
    for (const auto& [name, components] : primitive_.otherAttributes) {
      std::vector<float> numbers;
      for (size_t vertex = 0; vertex < count; ++vertex)
        std::copy_n(&primitive_.otherValues[vertex * stride + offset], components, std::back_inserter(numbers));
      const std::string numbered = name.starts_with("TEXCOORD_") ? fmt::format("TEXCOORD_{}", uvSets++)
                                   : name.starts_with("COLOR_")  ? fmt::format("COLOR_{}", colorSets++)
                                                                 : name;
      add({Part::Vertices, numbered, Component::F32, static_cast<size_t>(components)}, numbers);
      offset += components;
    }
  }

  /// Compact weights are rounded so that they sum to exactly 1.
  void listInfluences() {
    const size_t own = primitive_.influences, sets = (own + 3) / 4, count = primitive_.positions.size();
    std::vector<std::vector<float>> joints(sets, std::vector<float>(4 * count)), weights = joints;
    for (size_t vertex = 0; vertex < count; ++vertex) {
      float exact = 0, given = 0;
      for (size_t slot = 0; slot < own; ++slot) {
        float weight = primitive_.weights[vertex * own + slot];
        exact += weight;
        if (isCompact_) given += weight = std::round(exact * 255) - given;
        weights[slot / 4][4 * vertex + slot % 4] = isCompact_ ? weight / 255 : weight;
        joints[slot / 4][4 * vertex + slot % 4] =
            weight > 0 ? static_cast<float>(primitive_.joints[vertex * own + slot]) : 0;
      }
    }
    for (size_t set = 0; set < sets; ++set) {
      add({Part::Skinning, fmt::format("JOINTS_{}", set),
           std::ranges::max(primitive_.joints) > UINT8_MAX ? Component::U16 : Component::U8, 4},
          joints[set]);
      add({Part::Skinning, fmt::format("WEIGHTS_{}", set), isCompact_ ? Component::U8 : Component::F32, 4, isCompact_},
          weights[set]);
    }
  }

  int writeOffsets(const char* name, size_t width, std::span<const uint32_t> vertices,
                   std::span<const float> numbers) const {
    const bool isPosition = name == std::string_view("POSITION");
    const size_t count = primitive_.positions.size();
    Layout layout{Part::Morphs, fmt::format("{} offsets", name), Component::F32, width};
    if (numbers.empty()) vertices = {};
    // meshopt stores a run of zeros in next to nothing.
    if (vertices.size() * (output_.usesMeshopt() ? 16 : 2) < count)
      return output_.addSparseAccessor(layout, count, vertices, numbers, isPosition);

    const float largest = std::max(std::ranges::max(numbers), -std::ranges::min(numbers));
    if (isPosition && isOnGrid_ && largest <= INT16_MAX) layout.component = Component::I16;
    if (!isPosition && width == 3 && isCompact_ && largest <= 1)
      std::tie(layout.component, layout.isNormalized) = std::pair(Component::I8, true);
    std::vector<float> dense(count * width);
    for (size_t i = 0; i < vertices.size(); ++i) std::copy_n(&numbers[i * width], width, &dense[vertices[i] * width]);
    return output_.addAccessor(layout, dense, isPosition);
  }

  std::map<std::string, int> writeTarget(const MorphTarget& morph) const {
    const auto anyHas = [&](auto member) {
      return std::ranges::any_of(primitive_.targets,
                                 [&](const MorphTarget& target) { return !(target.*member).empty(); });
    };
    std::map<std::string, int> target = {
        {"POSITION", writeOffsets("POSITION", 3, morph.vertices, floatsOf(morph.positions))}};
    if (anyHas(&MorphTarget::normals) && !primitive_.normals.empty())
      target["NORMAL"] = writeOffsets("NORMAL", 3, morph.vertices, floatsOf(morph.normals));
    if (anyHas(&MorphTarget::tangents) && !primitive_.tangents.empty())
      target["TANGENT"] = writeOffsets("TANGENT", 3, morph.vertices, floatsOf(morph.tangents));
    if (!morph.uvs.empty() && !primitive_.uvs[0].empty())
      target["TEXCOORD_0"] = writeOffsets("TEXCOORD_0", 2, morph.vertices, floatsOf(morph.uvs));
    return target;
  }

  void writeVariants(const std::string& pointer) const {
    std::map<int, std::vector<size_t>> variantsOfMaterial;
    for (size_t variant = 0; variant < primitive_.variantMaterials.size(); ++variant)
      if (const int material = primitive_.variantMaterials[variant]; material != kNone)
        variantsOfMaterial[material].push_back(variant);
    Json mappings;
    for (const auto& [material, variants] : variantsOfMaterial)
      mappings.push_back({{"material", material}, {"variants", variants}});
    if (!mappings.empty()) output_.set(pointer + "/extensions/KHR_materials_variants/mappings", std::move(mappings));
  }

  const Primitive& primitive_;
  bool isOnGrid_;
  const Grids& grids_;
  Output& output_;
  bool isForDraco_, isCompact_;
  std::vector<Attribute> attributes_;
};

}  // namespace

void writeMeshes(const Document& document, const Grids& grids, Output& output) {
  for (size_t index = 0; index < document.meshes.size(); ++index) {
    const Mesh& mesh = document.meshes[index];
    const std::string pointer = fmt::format("/meshes/{}", index);
    tinygltf::Mesh target;
    target.name = mesh.name;
    for (const Primitive& primitive : mesh.primitives)
      target.primitives.push_back(PrimitiveWriter(primitive,
                                                  index < grids.positionsOfMesh.size() && grids.positionsOfMesh[index],
                                                  grids, output)
                                      .write(fmt::format("{}/primitives/{}", pointer, target.primitives.size())));
    Json extras = Json::parse(mesh.extras, nullptr, false);
    if (extras.is_discarded()) extras = Json::object();
    const bool hasNames =
        extras.is_object() && std::ranges::any_of(mesh.morphs, [](const Morph& morph) { return !morph.name.empty(); });
    for (const Morph& morph : mesh.morphs) {
      target.weights.push_back(shortest(morph.restWeight));
      if (hasNames) extras["targetNames"].push_back(morph.name);
    }
    if (!extras.empty()) output.set(pointer + "/extras", std::move(extras));
    output.model.meshes.push_back(std::move(target));
  }
}

}  // namespace meshkiln::gltf_out
