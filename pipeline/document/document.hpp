// The one editable model. Importers make it, passes change it and bake() freezes it.
// Conventions are glTF's: right-handed, +Y up, metres, column-major, counter-clockwise front faces.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/file/input_file.hpp"
#include "meshkiln/appearance.hpp"
#include "meshkiln/math.hpp"
#include "meshkiln/model.hpp"
#include "meshkiln/plane.hpp"
#include "pipeline/document/rigging.hpp"

namespace meshkiln {

using g3::colorf;
using g3::Interpolation;
using g3::mat4f;
using g3::quatf;
using g3::Topology;  // Importers unroll strips, fans and loops.
using g3::TrackTarget;
using g3::vec2f;
using g3::vec3f;
using g3::vec4f;

/// Without pixels where the image could only be measured.
struct Image : Plane<Rgba8> {
  std::string name;
  size_t encodedBytes = 0;       ///< Size as the source stores it.
  bool isGpuCompressed = false;  ///< KTX2, which a GPU holds at a byte a pixel or less.
  bool isDeep = false;           ///< The source has more than the 8 bits a channel that the pixels keep.
  SharedBytes file;              ///< The source's bytes, if they were asked for and the pixels have not changed since.
};

struct TextureMap {
  int image = kNone;
  g3::Sampling sampling;
};

struct Material {
  std::string name;
  g3::Appearance surface;
  std::array<TextureMap, g3::kMapRoleCount> maps;
  std::string extras;

  TextureMap& map(g3::MapRole role) { return maps[static_cast<size_t>(role)]; }
  const TextureMap& map(g3::MapRole role) const { return maps[static_cast<size_t>(role)]; }
};

/// Offsets for the vertices that the target moves. Each array of offsets is empty or as long as `vertices`.
struct MorphTarget {
  std::vector<uint32_t> vertices;  ///< Ascending.
  std::vector<vec3f> positions;
  std::vector<vec3f> normals;
  std::vector<vec3f> tangents;
  std::vector<vec2f> uvs;  ///< Of set 0.
};

/// Calls `visit` with the same array of offsets of each target, for every such array.
template <class Visit, class... Targets>
void forEachOffsetArray(Visit visit, Targets&... targets) {
  visit(targets.positions...);
  visit(targets.normals...);
  visit(targets.tangents...);
  visit(targets.uvs...);
}

/// One that nothing here draws, such as a third uv set or a glTF file's own.
struct OtherAttribute {
  std::string name;  ///< As glTF spells it.
  int components = 0;

  bool operator==(const OtherAttribute&) const = default;
};

/// Fewer triangles over the same vertices.
struct Lod {
  float error = 0;  ///< How far the surface may have moved, in the mesh's units.
  std::vector<uint32_t> indices;
};

/// Every attribute is empty or has one entry for each position.
struct Primitive {
  Topology topology = Topology::Triangles;
  std::vector<uint32_t> indices;  ///< Always present.
  std::vector<vec3f> positions;
  std::vector<vec3f> normals;   ///< Unit length. Without them triangles are shaded flat, and points and lines unlit.
  std::vector<vec4f> tangents;  ///< w is the sign of the bitangent.
  std::array<std::vector<vec2f>, 2> uvs;
  std::vector<colorf> colors;
  int influences = 0;                     ///< Entries of `joints` and `weights` for each vertex.
  std::vector<uint16_t> joints;           ///< Indices into Skin::joints.
  std::vector<float> weights;             ///< A vertex's weights sum to 1.
  std::vector<g3::SkinBlend> skinBlends;  ///< Empty where every vertex is blended linearly.
  std::vector<MorphTarget> targets;       ///< One for each of Mesh::morphs.
  int material = kNone;                   ///< kNone is glTF's default material.
  std::vector<int> variantMaterials;      ///< Empty, or the material under each of Document::variants.
  std::vector<Lod> lods;                  ///< Ever coarser.
  std::vector<float> edgeScales;          ///< They multiply the toon outline's width.
  std::vector<OtherAttribute> otherAttributes;
  std::vector<float> otherValues;  ///< For each vertex, the components of all of those.
};

struct Morph {
  std::string name;
  float restWeight = 0;
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
  std::vector<Morph> morphs;
  std::string extras;
};

/// A skinned vertex goes to sum(weight * worldFromJoint * jointFromMesh) * position; its own node's transform is
/// unused.
struct Skin {
  std::string name;
  std::vector<int> joints;           ///< Nodes.
  std::vector<mat4f> jointFromMesh;  ///< The inverse bind matrix of each joint.
};

struct Node {
  std::string name;
  g3::Transform transform;      ///< Parent from node, at rest.
  std::optional<mat4f> matrix;  ///< Replaces `transform`. No track moves such a node.
  std::vector<int> children;    ///< A node has at most one parent, and is not its own ancestor.
  int mesh = kNone;
  int skin = kNone;
  int camera = kNone;
  int light = kNone;
  std::vector<float> morphWeights;  ///< Empty, or replaces the rest weight of each of the mesh's morphs.
  bool visible = true;              ///< False hides the subtree.
  std::string extras;
  std::string humanBone;  ///< The part of a humanoid that a VRM file says it is, such as "leftFoot".

  mat4f parentFromNode() const { return matrix ? *matrix : transform.matrix(); }
};

struct Track {
  int node = kNone;
  TrackTarget target = TrackTarget::Translation;
  Interpolation interpolation = Interpolation::Linear;
  std::vector<float> times;  ///< Seconds from the clip's start, ascending, at least one.
  /// A value is 1, 3 or 4 numbers, or one for each morph. A cubic key is three values: in-tangent, value, out-tangent.
  std::vector<float> values;
};

/// As a Track, for the rest of what a clip can change.
struct PropertyTrack {
  int object = kNone;  ///< The node, material, light or camera.
  g3::Property property = g3::Property::NodeVisible;
  uint8_t part = 0;
  Interpolation interpolation = Interpolation::Linear;
  std::vector<float> times;
  std::vector<float> values;
};

struct Clip {
  std::string name;
  float duration = 0;  ///< Seconds.
  std::vector<Track> tracks;
  std::vector<PropertyTrack> properties;
  std::string extras;
};

struct Scene {
  std::string name;
  std::vector<int> roots;
  std::string extras;
};

struct Camera {
  std::string name;
  g3::Lens lens;
};

struct Light {
  std::string name;
  g3::Light light;
};

/// Names are UTF-8, and may be empty or repeated. Every `extras` is glTF's, as JSON text, or empty.
struct Document {
  std::string format;                          ///< Of the source, in lower case: "gltf", "fbx", "pmx".
  std::vector<std::filesystem::path> sources;  ///< The model file, then every side file that was read.
  std::vector<Scene> scenes;                   ///< At least one.
  int defaultScene = 0;
  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Image> images;
  std::vector<Skin> skins;
  std::vector<Clip> clips;
  std::vector<Camera> cameras;
  std::vector<Light> lights;
  std::vector<std::string> variants;
  std::string credit;  ///< The source's copyright notice.
  std::string extras;  ///< Of the whole file.
  std::string assetExtras;
  std::vector<std::string> unheld;  ///< In words, what the source has and no output can hold.
  Rigging rigging;                  ///< Used while importing, and empty after it.
};

}  // namespace meshkiln
