// The steps from a graph of FBX objects to a Document.
#pragma once

#include <tuple>

#include "pipeline/import/common/classic_material.hpp"
#include "pipeline/import/common/repair.hpp"
#include "pipeline/import/fbx/rig.hpp"

namespace meshkiln::fbx {

/// Collects the materials that meshes use, and their images.
class MaterialTable {
 public:
  explicit MaterialTable(const Graph& graph) : graph_(graph) {}

  /// The model's material slots, or one plain material if it has none.
  std::vector<int> slotsOf(const Object& model, const Record& geometry);

  std::vector<ClassicMaterial> materials;
  std::vector<EncodedImage> images;
  /// For each material, the geometry's uv layers that stand behind its two uv sets.
  std::vector<std::array<size_t, 2>> uvLayers;

 private:
  ClassicSurface convert(const Object& material);
  TextureMap mapOf(const Object* texture);
  int imageOf(const Object& texture);

  const Graph& graph_;
  std::vector<std::string_view> uvNames_;  ///< Of the geometry at hand.
  std::map<std::tuple<const Object*, const Object*, std::vector<std::string_view>>, int> indices_;
  std::map<std::string, int> imageIndices_;
};

/// A mesh's triangles. Skins and shapes address its control points, from which several vertices may stem.
struct Surfaces {
  size_t controlPoints = 0;
  std::vector<Primitive> primitives;
  std::vector<std::vector<uint32_t>> pointOfVertex;  ///< For each primitive.
};

Surfaces readSurfaces(const Graph& graph, const Record& geometry, std::span<const int> materialSlots,
                      const MaterialTable& materials, const std::string& pointer);

/// One slider. Each of its shapes is a morph, and it fades from one to the next.
struct BlendChannel {
  const Object* owner;
  std::string_view property;  ///< In percent.
  std::vector<float> stops;   ///< Where each shape is whole, in percent, ascending.

  Value percent(const Take* take) const;
  /// Appends a weight for each shape.
  void addWeights(float percent, std::vector<float>& weights) const;
};

/// Adds morphs to `mesh`, and their targets to the primitives.
std::vector<BlendChannel> addShapes(const Graph& graph, const Object& geometry, Surfaces& surfaces, Mesh& mesh);

/// A joint is a Model, or null for the mesh's own node.
struct Binding {
  std::vector<const Object*> joints;
  std::vector<mat4f> jointFromModel;
};

/// Adds weights to the primitives. The result is empty if the geometry has no skin.
Binding addWeights(const Graph& graph, const Object& geometry, Surfaces& surfaces, const std::string& pointer);

struct MorphedNode {
  int node;
  std::vector<BlendChannel> channels;
};

/// A node that takes its visibility from a model's animated property.
struct ShownNode {
  int node;
  const Object* model;
};

/// Gives the node a child that holds the model's camera or light, if it has one. Lengths become metres.
void addCameraOrLight(const Graph& graph, const Object& model, int node, float metresInUnit, Document& document);

/// Samples the take densely enough for linear tracks to follow it. Needs the document's nodes and meshes.
Clip bakeTake(const Take& take, const Rig& rig, std::span<const MorphedNode> morphed, std::span<const ShownNode> shown,
              const Document& document, float modelSize, ImportContext& context);

}  // namespace meshkiln::fbx
