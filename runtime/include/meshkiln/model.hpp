// A whole model as flat tables. Records hold indices and no pointers, so a generated header, a blob and a model
// baked in memory all use the same ones. Their layout is part of the blob format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "meshkiln/appearance.hpp"
#include "meshkiln/math.hpp"
#include "meshkiln/stream.hpp"
#include "meshkiln/texture.hpp"

namespace meshkiln::g3 {

/// Consecutive rows of a Table.
struct Range {
  uint32_t first = 0;
  uint32_t count = 0;
};

template <class Row>
struct Table {
  const Row* rows = nullptr;
  uint32_t count = 0;

  constexpr uint32_t size() const { return count; }
  constexpr bool empty() const { return count == 0; }
  constexpr const Row* begin() const { return rows; }
  constexpr const Row* end() const { return rows + count; }
  constexpr const Row& operator[](size_t index) const { return rows[index]; }
  constexpr Table operator[](Range range) const { return {rows + range.first, range.count}; }
};

/// Where a NUL-terminated UTF-8 name starts in Model::names. 0 is the empty name.
using Name = uint32_t;

struct SceneRecord {
  Name name;
  Range nodes;  ///< In Model::links: every node of the scene, depth first.
};

inline constexpr uint32_t kHiddenByAncestor = 2;

struct NodeRecord {
  Name name;
  int32_t parent;
  uint32_t rank;  ///< The node's position in Model::nodeOrder.
  int32_t mesh;
  int32_t skin;
  int32_t camera;
  int32_t light;
  int32_t matrix;        ///< In Model::matrices; if present it replaces `rest`, and no track moves the node.
  uint32_t firstWeight;  ///< Where the weights of the mesh's morphs start in Model::restWeights and in a Pose.
  uint32_t hidden;       ///< 0 if it is shown at rest, else 1; or kHiddenByAncestor, if a clip may show that ancestor.
  Transform rest;        ///< Parent from node.
};

struct MeshRecord {
  Name name;
  Range primitives;
  Range morphs;
};

struct MorphRecord {
  Name name;
  float restWeight;  ///< A node may have another in Model::restWeights.
};

/// The value is the number of indices that an element takes.
enum class Topology : uint32_t { Points = 1, Lines = 2, Triangles = 3 };

struct PrimitiveRecord {
  Topology topology;
  uint32_t vertexCount;
  uint32_t indexCount;
  uint32_t jointCount;  ///< Every joint that a vertex names is below this.
  int32_t material;     ///< If absent, a default Surface without maps.
  Stream indices;
  Range attributes;
  Range targets;           ///< None, or one for each morph of the mesh.
  Range lods;              ///< Ever coarser.
  Range variantMaterials;  ///< In Model::links: none, or the material under each variant.
};

/// Readers pass over a value that they do not know, so a new kind of attribute needs no new format version.
enum class Semantic : uint32_t {
  Position,
  Normal,   ///< 3 components, or 2 of an octahedral point.
  Tangent,  ///< As a normal, then the sign of the bitangent.
  Uv0,
  Uv1,
  Color,
  Joints,      ///< A component for each influence.
  Weights,     ///< A component for each influence, or for each but the first, which then has the rest of 1.
  SkinMethod,  ///< One component: a g3::SkinMethod. Without it every vertex is Linear.
  SkinPivot,   ///< Six components: SkinBlend::centre, then SkinBlend::spread.
  EdgeScale,   ///< One component, which multiplies the toon outline's width.
};

/// How a vertex's joints combine.
enum class SkinMethod : uint32_t {
  Linear,
  Spherical,       ///< MMD's SDEF, over the first two influences, of which the first is at least as heavy.
  DualQuaternion,  ///< MMD's QDEF.
};

struct SkinBlend {
  SkinMethod method = SkinMethod::Linear;
  vec3f centre = {0, 0, 0};  ///< For Spherical: the point that the vertex turns about, in the mesh's space.
  vec3f spread = {0, 0, 0};  ///< For Spherical: half the way from the second joint's anchor to the first one's.
};

/// One element for each vertex.
struct AttributeRecord {
  Semantic semantic;
  Stream values;
};

/// Offsets for the `count` vertices that a morph moves.
struct TargetRecord {
  uint32_t count;
  Stream vertices;  ///< Ascending.
  Stream positions;
  Stream normals;
  Stream tangents;
};

/// Fewer triangles over the same vertices.
struct LodRecord {
  float error;  ///< How far the surface may have moved, in the mesh's units.
  uint32_t indexCount;
  Stream indices;
};

struct MaterialRecord {
  Name name;
  Range maps;
  Surface surface;
};

struct MapRecord {
  MapRole role;
  int32_t texture;
  Sampling sampling;
};

struct TextureRecord {
  Name name;
  uint32_t width;
  uint32_t height;
  int32_t array;  ///< Rows have no padding.
  PixelFormat format;
};

struct SkinRecord {
  Name name;
  Range joints;          ///< In Model::links: a node for each joint.
  uint32_t firstMatrix;  ///< Where the joints' inverse bind matrices start in Model::matrices.
};

struct ClipRecord {
  Name name;
  float duration;  ///< Seconds.
  Range tracks;
};

/// FieldOfView is Lens::fovY of the node's camera.
enum class TrackTarget : uint8_t { Translation, Rotation, Scale, MorphWeights, FieldOfView };
enum class Interpolation : uint8_t { Step, Linear, Cubic };

struct TrackRecord {
  uint32_t node;
  uint32_t keyCount;
  Stream times;   ///< Seconds, ascending.
  Stream values;  ///< An element a key; three if cubic: in-tangent, value, out-tangent.
  TrackTarget target;
  Interpolation interpolation;
};

struct CameraRecord {
  Name name;
  Lens lens;
};

struct LightRecord {
  Name name;
  Light light;
};

struct VariantRecord {
  Name name;
};

/// A parameter that a Surface has no member for. Rows ascend by material.
struct ParameterRecord {
  int32_t material;
  float value[4];
  Parameter parameter;
};

/// Text for people or for a game's own code: the model's credit, or a node's glTF `extras` as JSON.
struct NoteRecord {
  int32_t node;  ///< kAbsent for the credit.
  Name text;
};

/// What a clip can change besides a node's transform and morph weights.
enum class Property : uint8_t {
  NodeVisible,        ///< Of a node: 0 hides its subtree.
  MaterialParameter,  ///< Of a material. The track's `part` is a Parameter.
  MapOffset,          ///< Of a material. Here and in the next two, `part` is a MapRole.
  MapRotation,        ///< A clip that has this or the next for a map has both.
  MapScale,
  LightColor,
  LightIntensity,
  LightRange,
  LightInnerCone,
  LightOuterCone,
  CameraFovY,
  CameraHalfHeight,
  CameraAspect,
  CameraNear,
  CameraFar,
  CameraOrthographic,
};

/// Numbers in one value.
constexpr uint32_t componentsOf(Property property, uint8_t part) {
  if (property == Property::MaterialParameter) return componentsOf(static_cast<Parameter>(part));
  if (property == Property::MapOffset || property == Property::MapScale) return 2;
  return property == Property::LightColor ? 3 : 1;
}

struct PropertyTrackRecord {
  int32_t clip;
  int32_t object;  ///< The node, material, light or camera.
  uint32_t keyCount;
  Stream times;
  Stream values;
  Property property;
  uint8_t part;
  Interpolation interpolation;
};

/// Offsets of uv set 0, for the vertices of a morph target.
struct UvTargetRecord {
  uint32_t target;  ///< In Model::targets. Rows ascend by it.
  Stream offsets;
};

/// How the numbers of a vertex field are stored. `Snorm` and `Unorm` stand for fractions, as on a GPU.
enum class FieldType : uint8_t { Float32, Float16, Snorm16, Unorm16, Uint16, Snorm8, Unorm8, Uint8 };

constexpr uint32_t bytesOf(FieldType type) { return type == FieldType::Float32 ? 4 : type < FieldType::Snorm8 ? 2 : 1; }

/// One attribute inside an interleaved vertex.
struct VertexFieldRecord {
  Semantic semantic;
  uint16_t offset;  ///< Bytes from the vertex's start.
  FieldType type;
  uint8_t components;
};

/// A primitive's vertices as a GPU takes them, in place of its attributes. If any primitive has one, each has, at its
/// own index.
struct VertexArrayRecord {
  int32_t array;
  uint32_t stride;  ///< Bytes.
  Range fields;
};

/// One mip level of a texture, largest first; or the whole file of an encoded one.
struct TextureLevelRecord {
  int32_t texture;
  uint32_t width;
  uint32_t height;
  uint32_t offset;  ///< Bytes into the texture's array.
  uint32_t bytes;
};

/// Bits of Model::conventions: how data made for another engine departs from glTF.
inline constexpr uint32_t kLeftHanded = 1;  ///< Z is mirrored, and each triangle's corners are reversed.
inline constexpr uint32_t kFlippedV = 2;    ///< v runs up from the bottom of the image.
inline constexpr uint32_t kRowMajor = 4;    ///< Stored matrices are transposed.

/// A view that owns nothing and is cheap to copy.
struct Model {
  Table<char> names;
  Table<int32_t> links;      ///< Lists of indices, for the records that need one.
  Table<int32_t> nodeOrder;  ///< Every node, depth first.
  Table<mat4f> matrices;     ///< Read them with matrix().
  Table<float> restWeights;
  Table<SceneRecord> scenes;
  Table<NodeRecord> nodes;
  Table<MeshRecord> meshes;
  Table<MorphRecord> morphs;
  Table<PrimitiveRecord> primitives;
  Table<AttributeRecord> attributes;
  Table<TargetRecord> targets;
  Table<LodRecord> lods;
  Table<MaterialRecord> materials;
  Table<MapRecord> maps;
  Table<TextureRecord> textures;
  Table<SkinRecord> skins;
  Table<ClipRecord> clips;
  Table<TrackRecord> tracks;
  Table<CameraRecord> cameras;
  Table<LightRecord> lights;
  Table<VariantRecord> variants;
  uint32_t defaultScene = 0;
  uint32_t conventions = 0;

  // Bulk data lies in numbered arrays, found by address or, in a blob, by offset.
  const void* const* arrayAddresses = nullptr;
  const uint32_t* arrayOffsets = nullptr;
  const unsigned char* blob = nullptr;

  // The tables that format version 2 added.
  Table<ParameterRecord> parameters = {};
  Table<NoteRecord> notes = {};
  Table<PropertyTrackRecord> propertyTracks = {};
  Table<UvTargetRecord> uvTargets = {};
  Table<VertexFieldRecord> vertexFields = {};
  Table<VertexArrayRecord> vertexArrays = {};
  Table<TextureLevelRecord> textureLevels = {};

  /// Null for kAbsent.
  constexpr const void* array(int32_t index) const {
    if (index == kAbsent) return nullptr;
    return blob != nullptr ? blob + arrayOffsets[index] : arrayAddresses[index];
  }

  constexpr StreamView view(const Stream& stream) const { return {array(stream.array), stream}; }

  /// Never null.
  template <class Record>
  constexpr const char* nameOf(const Record& record) const {
    return &names[record.name];
  }

  /// The first row of `table` with this name, or kAbsent.
  template <class Record>
  int32_t find(Table<Record> table, const char* name) const {
    for (uint32_t i = 0; i < table.size(); ++i)
      if (std::strcmp(nameOf(table[i]), name) == 0) return static_cast<int32_t>(i);
    return kAbsent;
  }

  /// A node's `extras`, as JSON text. Empty if it has none.
  constexpr const char* extrasOf(int32_t node) const {
    for (const NoteRecord& note : notes)
      if (note.node == node) return &names[note.text];
    return "";
  }

  /// The copyright notice of the model's source. Empty if it had none.
  constexpr const char* credit() const { return extrasOf(kAbsent); }

  /// Column-major, however it is stored.
  constexpr mat4f matrix(size_t index) const {
    return (conventions & kRowMajor) != 0 ? transpose(matrices[index]) : matrices[index];
  }

  constexpr Texture texture(size_t index) const {
    const TextureRecord& record = textures[index];
    return {record.format, static_cast<int32_t>(record.width), static_cast<int32_t>(record.height),
            minStride(record.format, record.width), array(record.array)};
  }

  /// Null if the material has no map in that role.
  constexpr const MapRecord* map(const MaterialRecord& material, MapRole role) const {
    for (const MapRecord& candidate : maps[material.maps])
      if (candidate.role == role) return &candidate;
    return nullptr;
  }

  /// The primitive's material under a variant, or its usual one for kAbsent. The result may be kAbsent.
  constexpr int32_t materialOf(const PrimitiveRecord& primitive, int32_t variant = kAbsent) const {
    if (variant == kAbsent || primitive.variantMaterials.count == 0) return primitive.material;
    return links[primitive.variantMaterials][static_cast<size_t>(variant)];
  }
};

/// Calls `visit(name, table)` for each table of format version 1, in the order of a blob's directory.
template <class AnyModel, class Visit>
constexpr void forEachFirstTable(AnyModel& model, Visit&& visit) {
  visit("names", model.names);
  visit("links", model.links);
  visit("nodeOrder", model.nodeOrder);
  visit("matrices", model.matrices);
  visit("restWeights", model.restWeights);
  visit("scenes", model.scenes);
  visit("nodes", model.nodes);
  visit("meshes", model.meshes);
  visit("morphs", model.morphs);
  visit("primitives", model.primitives);
  visit("attributes", model.attributes);
  visit("targets", model.targets);
  visit("lods", model.lods);
  visit("materials", model.materials);
  visit("maps", model.maps);
  visit("textures", model.textures);
  visit("skins", model.skins);
  visit("clips", model.clips);
  visit("tracks", model.tracks);
  visit("cameras", model.cameras);
  visit("lights", model.lights);
  visit("variants", model.variants);
}

/// The same for the tables that version 2 added.
template <class AnyModel, class Visit>
constexpr void forEachLaterTable(AnyModel& model, Visit&& visit) {
  visit("parameters", model.parameters);
  visit("notes", model.notes);
  visit("propertyTracks", model.propertyTracks);
  visit("uvTargets", model.uvTargets);
  visit("vertexFields", model.vertexFields);
  visit("vertexArrays", model.vertexArrays);
  visit("textureLevels", model.textureLevels);
}

template <class AnyModel, class Visit>
constexpr void forEachTable(AnyModel& model, Visit&& visit) {
  forEachFirstTable(model, visit);
  forEachLaterTable(model, visit);
}

/// The oldest format version that can hold the model. Files are written in it, so that older runtimes read what they
/// can.
constexpr uint32_t formatVersionOf(const Model& model) {
  bool isLater = false;
  forEachLaterTable(model, [&isLater](const char*, auto table) { isLater = isLater || !table.empty(); });
  for (const MapRecord& map : model.maps) isLater = isLater || map.role > MapRole::Toon;
  for (const TextureRecord& texture : model.textures) isLater = isLater || texture.format > PixelFormat::BC1;
  return isLater ? 2 : 1;
}

}  // namespace meshkiln::g3
