// A glTF file on its way out.
#pragma once

#include <tiny_gltf.h>

#include <nlohmann/json.hpp>

#include <map>
#include <set>

#include "pipeline/export/export.hpp"

namespace meshkiln::gltf_out {

using Json = nlohmann::json;

enum class Component : uint16_t { I8 = 5120, U8, I16, U16, U32 = 5125, F32 };

/// What accessors must share to lie in one view. Like data compresses best together.
struct Layout {
  Part part;
  std::string use;  ///< Such as "POSITION" or "rotation".
  Component component = Component::F32;
  size_t width = 1;
  bool isNormalized = false;
  /// For meshopt, with the bits that it keeps: "OCTAHEDRAL", "QUATERNION" or "EXPONENTIAL".
  std::string_view filter;
  int filterBits = 0;

  bool isPerVertex() const {
    return (part == Part::Vertices || part == Part::Skinning || part == Part::Morphs) && !use.starts_with("sparse") &&
           width <= 4;
  }
  size_t stride() const;
};

class Output {
 public:
  explicit Output(const GltfSettings& gltfSettings) : settings(gltfSettings) {}

  const GltfSettings& settings;
  tinygltf::Model model;
  std::set<std::string> approximated;  ///< In words.

  bool usesMeshopt() const { return settings.compression == MeshCompression::Meshopt; }
  void use(const std::string& extension, bool isRequired = false);
  /// Sets a value that tinygltf has no member for, or would not write as it is.
  void set(const std::string& pointer, Json value) { additions_.emplace_back(pointer, std::move(value)); }
  /// `text` is JSON, or empty for none.
  void setExtras(const std::string& owner, const std::string& text);

  /// Equal data gets one accessor. Numbers for a normalized layout are fractions.
  int addAccessor(const Layout& layout, std::span<const float> numbers, bool hasBounds = false);
  int addIndices(std::span<const uint32_t> indices, size_t vertexCount, bool areTriangles);
  /// `count` elements, which are 0 but for those at `places`.
  int addSparseAccessor(const Layout& layout, size_t count, std::span<const uint32_t> places,
                        std::span<const float> numbers, bool hasBounds);
  /// One whose data lies elsewhere.
  int addBareAccessor(const Layout& layout, size_t count, std::span<const float> bounded = {});
  /// A view of bytes that are stored as they are.
  int addFile(Part part, Bytes bytes);

  Emitted finish();

 private:
  struct View {
    Layout layout;
    std::string bytes;
  };

  /// Returns the view, and the offset in it.
  std::pair<int, size_t> append(const Layout& layout, const std::string& bytes);
  std::string joinViews(ModelSizes& sizes);

  std::vector<View> views_;
  std::map<std::pair<std::string, size_t>, int> viewsByUse_;
  std::map<std::pair<std::string, std::string>, int> accessorsByData_;
  std::vector<std::pair<std::string, Json>> additions_;
  size_t unpackedBytes_ = 0;
};

/// The double with the fewest digits that reads back as `value`.
double shortest(float value);
std::vector<double> shortest(std::span<const float> values);

template <class Vector>
std::span<const float> floatsOf(const std::vector<Vector>& vectors) {
  return {reinterpret_cast<const float*>(vectors.data()), vectors.size() * sizeof(Vector) / sizeof(float)};
}

/// What holds whole numbers after quantizeToGrids().
struct Grids {
  std::vector<bool> positionsOfMesh;
  std::array<bool, 2> uvSets{};
};

/// Rewrites what glTF's rules forbid, with the same look where that is possible.
void conform(Document& document, Output& output);
/// Moves positions and uvs onto grids, and gives nodes, skins and maps the way back.
Grids quantizeToGrids(Document& document, const Quantization& quantization);
/// Gives the node's mesh to a new child, with its morph tracks, and returns that child.
int moveMeshToChild(Document& document, int node);

void writeMaterials(const Document& document, Output& output);
void writeMeshes(const Document& document, const Grids& grids, Output& output);
void writeClips(const Document& document, Output& output);

struct Attribute {
  Layout layout;  ///< Its `use` is the attribute's name.
  std::vector<float> numbers;
};

/// Gives `target` its attributes and indices as KHR_draco_mesh_compression. `pointer` leads to it.
void writeDraco(const Primitive& primitive, std::span<const Attribute> attributes, const std::string& pointer,
                tinygltf::Primitive& target, Output& output);

}  // namespace meshkiln::gltf_out
