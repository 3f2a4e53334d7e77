#include <draco/compression/expert_encode.h>

#include <algorithm>

#include "pipeline/export/gltf/output.hpp"

namespace meshkiln::gltf_out {
namespace {

draco::GeometryAttribute::Type kindOf(const std::string& name) {
  using Kind = draco::GeometryAttribute;
  if (name == "POSITION") return Kind::POSITION;
  if (name == "NORMAL") return Kind::NORMAL;
  return name.starts_with("TEXCOORD_") ? Kind::TEX_COORD : name.starts_with("COLOR_") ? Kind::COLOR : Kind::GENERIC;
}

/// 0 keeps floats whole.
int bitsFor(const Attribute& attribute, const Quantization& quantization) {
  constexpr int kDirectionBits = 10, kFractionBits = 12;
  const std::string& name = attribute.layout.use;
  if (name == "POSITION") return std::clamp(static_cast<int>(std::ceil(-std::log2(quantization.positionError))), 6, 24);
  if (name == "NORMAL" || name == "TANGENT") return std::max(quantization.normalBits, kDirectionBits);
  if (name.starts_with('_')) return 0;
  const auto [low, high] = std::ranges::minmax(attribute.numbers);
  return std::min(kFractionBits + static_cast<int>(std::ceil(std::log2(std::clamp(high - low, 1.0f, 1e9f)))), 24);
}

int addAttribute(const Attribute& source, draco::Mesh& mesh) {
  const Layout& layout = source.layout;
  const draco::DataType type = layout.component == Component::F32  ? draco::DT_FLOAT32
                               : layout.component == Component::U8 ? draco::DT_UINT8
                                                                   : draco::DT_UINT16;
  draco::GeometryAttribute format;
  format.Init(kindOf(layout.use), nullptr, static_cast<uint8_t>(layout.width), type, false,
              static_cast<int64_t>(layout.width) * draco::DataTypeLength(type), 0);
  const int id = mesh.AddAttribute(format, true, mesh.num_points());
  const auto store = [&]<class Number>(Number) {
    for (uint32_t vertex = 0; vertex < mesh.num_points(); ++vertex) {
      std::array<Number, 4> element{};
      for (size_t i = 0; i < layout.width; ++i)
        element[i] = static_cast<Number>(source.numbers[vertex * layout.width + i]);
      mesh.attribute(id)->SetAttributeValue(draco::AttributeValueIndex(vertex), element.data());
    }
  };
  type == draco::DT_FLOAT32 ? store(float{}) : type == draco::DT_UINT8 ? store(uint8_t{}) : store(uint16_t{});
  return id;
}

}  // namespace

void writeDraco(const Primitive& primitive, std::span<const Attribute> attributes, const std::string& pointer,
                tinygltf::Primitive& target, Output& output) {
  draco::Mesh mesh;
  mesh.set_num_points(static_cast<uint32_t>(primitive.positions.size()));
  for (size_t i = 0; i < primitive.indices.size(); i += 3)
    mesh.AddFace({draco::PointIndex(primitive.indices[i]), draco::PointIndex(primitive.indices[i + 1]),
                  draco::PointIndex(primitive.indices[i + 2])});
  Json ids;
  for (const Attribute& attribute : attributes) ids[attribute.layout.use] = addAttribute(attribute, mesh);

  draco::ExpertEncoder encoder(mesh);
  for (const Attribute& attribute : attributes)
    if (const int bits = bitsFor(attribute, output.settings.quantization.value_or(Quantization()));
        bits > 0 && attribute.layout.component == Component::F32)
      encoder.SetAttributeQuantization(ids[attribute.layout.use], bits);
  encoder.SetTrackEncodedProperties(true);
  // Morph targets lie outside the compressed data, and need the vertices in their order.
  if (!primitive.targets.empty()) encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
  draco::EncoderBuffer buffer;
  if (const draco::Status status = encoder.EncodeToBuffer(&buffer); !status.ok())
    throw Error(Fault::Asset, {.pointer = pointer,
                               .message = "Draco cannot compress the primitive: " + status.error_msg_string(),
                               .remedy = "Use --compress meshopt"});

  const size_t vertices = encoder.num_encoded_points();
  target.indices = output.addBareAccessor({Part::Indices, "", vertices <= UINT16_MAX ? Component::U16 : Component::U32},
                                          3 * encoder.num_encoded_faces());
  for (const auto& [layout, numbers] : attributes)
    target.attributes[layout.use] =
        output.addBareAccessor(layout, vertices, layout.use == "POSITION" ? numbers : std::span<const float>());
  output.set(
      pointer + "/extensions/KHR_draco_mesh_compression",
      {{"bufferView", output.addFile(Part::Vertices, asBytes({buffer.data(), buffer.size()}))}, {"attributes", ids}});
  output.use("KHR_draco_mesh_compression", true);
}

}  // namespace meshkiln::gltf_out
