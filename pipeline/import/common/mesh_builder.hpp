// Primitives from faces whose corners name each attribute on its own.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "pipeline/import/common/vertex_pools.hpp"

namespace meshkiln {

/// Indices into VertexPools.
struct Corner {
  static constexpr uint32_t kAbsent = UINT32_MAX;
  /// Plus a smoothing group's number: the normal is the average of that group's faces at the position.
  static constexpr uint32_t kSmoothed = 1u << 31;

  uint32_t position = 0, uv = kAbsent, normal = kAbsent, color = kAbsent;

  bool operator==(const Corner&) const = default;
};

class MeshBuilder {
 public:
  /// The pools may grow meanwhile.
  explicit MeshBuilder(const VertexPools& pools) : pools_(pools) {}

  /// A point, a line or a polygon, whose positions are in the pools already. Meshes are numbered by the caller.
  void addFace(int mesh, int material, std::span<const Corner> corners);

  struct Part {
    int mesh;
    Primitive primitive;
    std::vector<uint32_t> sources;  ///< Each vertex's place among the pools' positions.
  };

  /// In the order of their first faces. A uv, normal or colour that the pools lack counts as absent.
  std::vector<Part> finish();

 private:
  struct Vertex {
    Corner corner;
    uint32_t part, index;
    uint32_t earlier;  ///< The vertex before it that has the same position.
  };
  using PartKey = std::tuple<int, int, Topology, bool>;  ///< Mesh, material, topology, and whether it has normals.

  uint32_t indexOf(const Corner& corner);
  void fillAttributes();
  void smoothNormals();

  const VertexPools& pools_;
  std::vector<Part> parts_;
  std::vector<uint32_t> vertexCounts_;
  std::map<PartKey, uint32_t> partsByKey_;
  std::optional<PartKey> key_;
  uint32_t part_ = 0;
  std::deque<Vertex> vertices_;
  std::vector<uint32_t> latestAtPosition_;
  std::vector<uint32_t> ring_, triangles_;
  std::vector<vec3f> outline_;
};

/// Polygons over pools that are all indexed alike, and what a file says of each face or corner besides.
struct FaceList {
  std::vector<uint32_t> corners;
  std::vector<uint32_t> sizes;  ///< Empty while every face is a triangle.
  std::vector<colorf> colors;   ///< Empty, or for each face.
  std::vector<vec2f> uvs;       ///< Empty, or for each corner.
  std::vector<int> materials;   ///< Empty, or for each face.
  size_t count = 0;

  /// Makes a face of the last `size` corners.
  void endFace(size_t size) {
    if (size != 3 || !sizes.empty()) {
      sizes.resize(count, 3);
      sizes.push_back(static_cast<uint32_t>(size));
    }
    ++count;
  }
};

/// Without faces, the positions are points. Faces that name a vertex which does not exist are reported and left out.
/// The material is 0 where the faces name none.
Mesh meshOf(VertexPools pools, FaceList faces, ImportContext& context);

/// Adds a root node of scene 0 that draws the mesh, unless it is empty.
void addMeshNode(Document& document, Mesh mesh, vec3f origin);

/// For a file with no materials: grey, or white under vertex colours.
Material plainMaterial(bool hasVertexColors);

}  // namespace meshkiln
