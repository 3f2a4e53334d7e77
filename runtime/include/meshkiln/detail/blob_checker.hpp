// Proves that no reader of a blob's Model can leave the blob or the caller's pose memory.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "meshkiln/geometry.hpp"
#include "meshkiln/model.hpp"

namespace meshkiln::g3::detail {

/// Each overload of sound() checks one row. Tables must be known to lie inside the blob.
class BlobChecker {
 public:
  BlobChecker(const Model& model, uint32_t arrayCount, uint64_t maxValues)
      : model_(model), arrayCount_(arrayCount), valuesLeft_(maxValues) {}

  /// Whether the last check failed only because the blob stands for too many values.
  bool overBudget() const { return overBudget_; }

  template <class Row>
  bool soundTable(Table<Row> table) {
    // Numbers, attributes, targets and levels of detail are checked through the rows that refer to them.
    if constexpr (!std::is_arithmetic_v<Row> && !std::is_same_v<Row, mat4f> && !std::is_same_v<Row, AttributeRecord> &&
                  !std::is_same_v<Row, TargetRecord> && !std::is_same_v<Row, LodRecord>) {
      for (const Row& row : table)
        if (!sound(row)) return false;
    }
    return true;
  }

 private:
  template <class Row>
  static bool optionalIn(int32_t index, Table<Row> table) {
    return index == kAbsent || static_cast<uint32_t>(index) < table.size();
  }

  template <class Row>
  static bool within(Range range, Table<Row> table) {
    return uint64_t{range.first} + range.count <= table.size();
  }

  /// Reading a bool that holds anything else is undefined.
  static bool isBool(const bool& flag) { return *reinterpret_cast<const unsigned char*>(&flag) <= 1; }

  /// Rows may share arrays and a block may take no bits, so a small blob can stand for any amount of work.
  bool spend(uint64_t values) {
    overBudget_ = values > valuesLeft_;
    valuesLeft_ -= overBudget_ ? 0 : values;
    return !overBudget_;
  }

  bool named(Name name) { return name < model_.names.size() && spend(std::strlen(&model_.names[name])); }

  /// 0 if there is no such array.
  uint32_t arrayBytes(int32_t array) const {
    if (static_cast<uint32_t>(array) >= arrayCount_) return 0;
    return model_.arrayOffsets[array + 1] - model_.arrayOffsets[array];
  }

  bool linksToNodes(Range range) {
    if (!within(range, model_.links) || !spend(range.count)) return false;
    for (const int32_t node : model_.links[range])
      if (static_cast<uint32_t>(node) >= model_.nodes.size()) return false;
    return true;
  }

  bool blocksFit(const Stream& stream, uint64_t count, uint64_t bytes) const {
    if (stream.blockShift > 30) return false;
    const uint64_t blockSize = uint64_t{1} << stream.blockShift, entryWords = stream.components + 1u;
    if (((count + blockSize - 1) >> stream.blockShift) * entryWords * 4 > bytes) return false;
    const StreamView view = model_.view(stream);
    size_t word = 0;
    for (uint64_t first = 0; first < count; first += blockSize) {
      uint64_t end = view.load<uint32_t>(word++);
      if (end < 32) return false;  // The directory comes first, and readers load the word before a field.
      for (uint32_t c = 0; c < stream.components; ++c) {
        const uint32_t width = view.load<uint32_t>(word++) & kPackedWidthMask;
        if (width > kWidestPackedField) return false;
        end += width * (count - first < blockSize ? count - first : blockSize);
      }
      if (end > bytes * 8 || end > UINT32_MAX) return false;
    }
    return true;
  }

  /// Whether `count` elements of `components` numbers can be read.
  bool holds(const Stream& stream, uint64_t count, uint32_t components) {
    if (stream.array == kAbsent) return count == 0 && stream.components == 0;
    const uint64_t bytes = arrayBytes(stream.array), values = count * components;
    if (bytes == 0 || components == 0 || stream.components != components) return false;
    const bool fits =
        stream.encoding == Encoding::Packed
            ? blocksFit(stream, count, bytes)
            : stream.encoding < Encoding::Packed && values * (stream.encoding == Encoding::Uint16 ? 2 : 4) <= bytes;
    return fits && spend(values);
  }

  bool holdsIndices(const Stream& stream, uint32_t count, uint32_t components, uint32_t limit) {
    if (!holds(stream, count, components) || (count > 0 && stream.encoding == Encoding::Float32)) return false;
    const StreamView view = model_.view(stream);
    // Finding a packed component walks the ones before it.
    if (components > 4 && !spend(uint64_t{count} * components * components / 4)) return false;
    for (uint32_t i = 0; i < count; ++i)
      for (uint32_t c = 0; c < components; ++c)
        if (view.integer(i, c) >= limit) return false;
    return true;
  }

  bool soundAttribute(const AttributeRecord& attribute, const PrimitiveRecord& primitive) {
    const uint32_t components = attribute.values.components;
    const auto has = [&](uint32_t low, uint32_t high) {
      return components >= low && components <= high && holds(attribute.values, primitive.vertexCount, components);
    };
    switch (attribute.semantic) {
      case Semantic::Position:
        return has(3, 3);
      case Semantic::Normal:
        return has(2, 3);
      case Semantic::Tangent:
        return has(3, 4);
      case Semantic::Uv0:
      case Semantic::Uv1:
        return has(2, 2);
      case Semantic::Color:
        return has(4, 4);
      case Semantic::EdgeScale:
        return has(1, 1);
      case Semantic::SkinPivot:
        return has(6, 6);
      case Semantic::Joints:
        return components > 0 &&
               holdsIndices(attribute.values, primitive.vertexCount, components, primitive.jointCount);
      default:
        return has(1, UINT16_MAX);
    }
  }

  bool soundTarget(const TargetRecord& target, uint32_t vertexCount) {
    const auto offsets = [&](const Stream& stream) {
      return stream.array == kAbsent || holds(stream, target.count, 3);
    };
    return spend(16) && holdsIndices(target.vertices, target.count, 1, vertexCount) && offsets(target.positions) &&
           offsets(target.normals) && offsets(target.tangents);
  }

  bool soundVertices(const PrimitiveRecord& primitive) {
    if (!within(primitive.attributes, model_.attributes) || !within(primitive.targets, model_.targets)) return false;
    for (const AttributeRecord& attribute : model_.attributes[primitive.attributes])
      if (!spend(1) || !soundAttribute(attribute, primitive)) return false;
    for (const TargetRecord& target : model_.targets[primitive.targets])
      if (!soundTarget(target, primitive.vertexCount)) return false;
    const uint32_t joints = attributeOf(model_, primitive, Semantic::Joints).layout.components;
    const uint32_t weights = attributeOf(model_, primitive, Semantic::Weights).layout.components;
    return (weights == joints || weights + 1 == joints) &&
           (primitive.vertexCount == 0 || !model_.vertexArrays.empty() ||
            attributeOf(model_, primitive, Semantic::Position));
  }

  bool sound(const PrimitiveRecord& primitive) {
    const auto corners = static_cast<uint32_t>(primitive.topology);
    const auto elements = [&](const Stream& indices, uint32_t count) {
      return count % corners == 0 && spend(8) && holdsIndices(indices, count, 1, primitive.vertexCount);
    };
    if (corners < 1 || corners > 3 || !elements(primitive.indices, primitive.indexCount)) return false;
    if (!within(primitive.lods, model_.lods) || !within(primitive.variantMaterials, model_.links)) return false;
    for (const LodRecord& lod : model_.lods[primitive.lods])
      if (!elements(lod.indices, lod.indexCount)) return false;
    const Table<int32_t> variants = model_.links[primitive.variantMaterials];
    if ((!variants.empty() && variants.size() != model_.variants.size()) || !spend(variants.size())) return false;
    for (const int32_t material : variants)
      if (!optionalIn(material, model_.materials)) return false;
    return optionalIn(primitive.material, model_.materials) && soundVertices(primitive);
  }

  bool sound(const MeshRecord& mesh) {
    if (!named(mesh.name) || !within(mesh.primitives, model_.primitives) || !within(mesh.morphs, model_.morphs))
      return false;
    for (const PrimitiveRecord& primitive : model_.primitives[mesh.primitives])
      if (primitive.targets.count != 0 && primitive.targets.count != mesh.morphs.count) return false;
    return spend(uint64_t{mesh.primitives.count} + mesh.morphs.count);
  }

  bool soundInstance(const NodeRecord& node) {
    const MeshRecord& mesh = model_.meshes[static_cast<size_t>(node.mesh)];
    if (!within({node.firstWeight, mesh.morphs.count}, model_.restWeights) || !spend(mesh.morphs.count)) return false;
    if (node.skin == kAbsent) return true;
    if (!within(mesh.primitives, model_.primitives) || !spend(mesh.primitives.count)) return false;
    for (const PrimitiveRecord& primitive : model_.primitives[mesh.primitives])
      if (primitive.jointCount > model_.skins[static_cast<size_t>(node.skin)].joints.count) return false;
    return true;
  }

  bool sound(const NodeRecord& node) {
    const bool ordered = node.rank < model_.nodeOrder.size() &&
                         model_.nodeOrder[node.rank] == &node - model_.nodes.begin() &&
                         optionalIn(node.parent, model_.nodes) &&
                         (node.parent == kAbsent || model_.nodes[static_cast<size_t>(node.parent)].rank < node.rank);
    return ordered && named(node.name) && optionalIn(node.mesh, model_.meshes) && optionalIn(node.skin, model_.skins) &&
           optionalIn(node.camera, model_.cameras) && optionalIn(node.light, model_.lights) &&
           optionalIn(node.matrix, model_.matrices) && (node.mesh == kAbsent || soundInstance(node));
  }

  bool sound(const TrackRecord& track) {
    if (track.node >= model_.nodes.size() || track.target > TrackTarget::FieldOfView) return false;
    uint32_t width = track.target == TrackTarget::Rotation ? 4 : track.target == TrackTarget::FieldOfView ? 1 : 3;
    if (track.target == TrackTarget::MorphWeights) {
      const int32_t mesh = model_.nodes[track.node].mesh;
      width = mesh == kAbsent ? 0 : model_.meshes[static_cast<size_t>(mesh)].morphs.count;
    }
    return holdsKeys(track, width);
  }

  template <class Track>
  bool holdsKeys(const Track& track, uint32_t width) {
    if (track.keyCount == 0 || track.interpolation > Interpolation::Cubic) return false;
    return holds(track.times, track.keyCount, 1) &&
           holds(track.values, uint64_t{track.keyCount} * (track.interpolation == Interpolation::Cubic ? 3 : 1), width);
  }

  bool sound(const PropertyTrackRecord& track) {
    const Property property = track.property;
    const uint32_t objects = property == Property::NodeVisible      ? model_.nodes.size()
                             : property <= Property::MapScale       ? model_.materials.size()
                             : property <= Property::LightOuterCone ? model_.lights.size()
                                                                    : model_.cameras.size();
    return property <= Property::CameraOrthographic && static_cast<uint32_t>(track.clip) < model_.clips.size() &&
           static_cast<uint32_t>(track.object) < objects &&
           track.part < (property == Property::MaterialParameter ? kParameterCount : kMapRoleCount) &&
           holdsKeys(track, componentsOf(property, track.part));
  }

  bool sound(const ParameterRecord& record) const {
    return static_cast<uint32_t>(record.material) < model_.materials.size() &&
           static_cast<int>(record.parameter) < kParameterCount;
  }

  bool sound(const NoteRecord& note) { return optionalIn(note.node, model_.nodes) && named(note.text); }

  bool sound(const UvTargetRecord& record) {
    return record.target < model_.targets.size() && holds(record.offsets, model_.targets[record.target].count, 2);
  }

  static bool sound(const VertexFieldRecord& field) {
    return field.type <= FieldType::Uint8 && field.components >= 1 && field.components <= 4;
  }

  bool sound(const VertexArrayRecord& record) {
    const uint64_t count = model_.primitives[static_cast<size_t>(&record - model_.vertexArrays.begin())].vertexCount;
    if (!within(record.fields, model_.vertexFields) || record.stride == 0) return false;
    for (const VertexFieldRecord& field : model_.vertexFields[record.fields])
      if (!spend(1 + 4 * count) || field.offset + field.components * bytesOf(field.type) > record.stride) return false;
    return count * record.stride <= arrayBytes(record.array);
  }

  bool sound(const TextureLevelRecord& level) const {
    if (static_cast<uint32_t>(level.texture) >= model_.textures.size()) return false;
    const TextureRecord& texture = model_.textures[static_cast<size_t>(level.texture)];
    return level.width <= texture.width && level.height <= texture.height &&
           textureBytes(texture.format, level.width, level.height) <= level.bytes &&
           uint64_t{level.offset} + level.bytes <= arrayBytes(texture.array);
  }

  bool sound(const MaterialRecord& material) {
    const Surface& surface = material.surface;
    return named(material.name) && within(material.maps, model_.maps) && material.maps.count <= kMapRoleCount &&
           surface.alphaMode <= AlphaMode::Blend && surface.sphereMode <= SphereMode::Add &&
           isBool(surface.doubleSided) && isBool(surface.unlit);
  }

  bool sound(const MapRecord& map) const {
    const Sampling& sampling = map.sampling;
    return static_cast<int>(map.role) < kMapRoleCount && static_cast<uint32_t>(map.texture) < model_.textures.size() &&
           sampling.wrapU <= Wrap::Mirror && sampling.wrapV <= Wrap::Mirror && sampling.magnify <= Filter::Nearest &&
           sampling.minify <= Filter::Nearest && sampling.mip <= MipFilter::None && sampling.uvSet <= 1;
  }

  bool sound(const TextureRecord& texture) {
    return named(texture.name) && texture.format <= PixelFormat::ENCODED && arrayBytes(texture.array) > 0 &&
           texture.width - 1 < 65536 && texture.height - 1 < 65536 &&
           textureBytes(texture.format, texture.width, texture.height) <= arrayBytes(texture.array) &&
           spend(uint64_t{texture.width} * texture.height);
  }

  bool sound(const SkinRecord& skin) {
    return named(skin.name) && linksToNodes(skin.joints) &&
           within({skin.firstMatrix, skin.joints.count}, model_.matrices) && spend(uint64_t{skin.joints.count} * 16);
  }

  bool sound(const SceneRecord& scene) { return named(scene.name) && linksToNodes(scene.nodes); }
  bool sound(const ClipRecord& clip) { return named(clip.name) && within(clip.tracks, model_.tracks); }
  bool sound(const CameraRecord& camera) { return named(camera.name) && isBool(camera.lens.orthographic); }
  bool sound(const LightRecord& light) { return named(light.name) && light.light.type <= LightType::Spot; }
  bool sound(const MorphRecord& morph) { return named(morph.name); }
  bool sound(const VariantRecord& variant) { return named(variant.name); }

  const Model& model_;
  uint32_t arrayCount_;
  uint64_t valuesLeft_;
  bool overBudget_ = false;
};

/// Whether the ranges that rows hold in `member` follow one another, so that no row is reached twice.
template <class Row>
bool consecutive(Table<Row> table, Range Row::*member) {
  uint64_t next = 0;
  for (const Row& row : table) {
    if ((row.*member).first != next) return false;
    next += (row.*member).count;
  }
  return true;
}

}  // namespace meshkiln::g3::detail
