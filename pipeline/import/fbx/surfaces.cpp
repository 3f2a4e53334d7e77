// Polygons and their layers of attributes become indexed triangles, one primitive a material.
#include <fmt/core.h>

#include <algorithm>

#include "pipeline/import/common/polygon.hpp"
#include "pipeline/import/fbx/convert.hpp"

namespace meshkiln::fbx {
namespace {

struct Corner {
  size_t index;  ///< Among all polygons' corners.
  size_t point;
  size_t polygon;
};

/// A layer of values that belong to corners, control points, polygons or the whole mesh.
class Attribute {
 public:
  Attribute() = default;
  Attribute(const Graph& graph, const Record& layer, std::string_view values, std::string_view indices, size_t width)
      : values_(graph.array(layer[values])), width_(width) {
    const std::string_view mapping = layer["MappingInformationType"].text();
    if (mapping == "ByPolygonVertex") by_ = &Corner::index;
    if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") by_ = &Corner::point;
    if (mapping == "ByPolygon") by_ = &Corner::polygon;
    if (by_ == nullptr && mapping != "AllSame") values_.clear();
    if (layer["ReferenceInformationType"].text().starts_with("Index")) indices_ = graph.array(layer[indices]);
  }

  explicit operator bool() const { return !values_.empty(); }

  /// `fallback` stands for the -1 that marks a corner without a value, and for what is out of range.
  vec4f at(const Corner& corner, vec4f fallback = {}) {
    size_t slot = by_ == nullptr ? 0 : corner.*by_;
    if (!indices_.empty()) {
      if (slot < indices_.size() && indices_[slot] < 0) return fallback;
      slot = slot < indices_.size() ? toIndex(indices_[slot]) : SIZE_MAX;
    }
    if (slot >= values_.size() / width_) {
      misses += values_.empty() ? 0 : 1;
      return fallback;
    }
    const auto part = [&](size_t c) { return c < width_ ? static_cast<float>(values_[slot * width_ + c]) : 0; };
    return {part(0), part(1), part(2), part(3)};
  }

  /// Whether no value has anything but its last component.
  bool isBlack() const {
    for (size_t i = 0; i < values_.size(); ++i)
      if (i % width_ + 1 < width_ && values_[i] != 0) return false;
    return true;
  }

  size_t misses = 0;

 private:
  std::vector<double> values_, indices_;
  size_t width_ = 1;
  size_t Corner::*by_ = nullptr;
};

class SurfaceReader {
 public:
  SurfaceReader(const Graph& graph, const Record& geometry, std::span<const int> slots, const MaterialTable& materials,
                const std::string& pointer)
      : graph_(graph),
        slots_(slots),
        table_(materials),
        pointer_(pointer),
        points_(graph.array(geometry["Vertices"])),
        corners_(graph.array(geometry["PolygonVertexIndex"])),
        normals_(graph, geometry["LayerElementNormal"], "Normals", "NormalsIndex", 3),
        colors_(graph, geometry["LayerElementColor"], "Colors", "ColorIndex", 4),
        materials_(graph, geometry["LayerElementMaterial"], "Materials", "", 1),
        newestOfPoint_(points_.size() / 3, kNone) {
    for (const Record& layer : geometry.children)
      if (layer.name == "LayerElementUV") uvs_.emplace_back(graph, layer, "UV", "UVIndex", 2);
    uvs_.resize(std::max<size_t>(uvs_.size(), 2));
    if (colors_.isBlack()) colors_ = {};  // Tools leave such a layer behind, and engines do not show it.
    graph.context.reserveDecoded(corners_.size() * sizeof(Vertex), pointer);
  }

  Surfaces read() {
    surfaces_.controlPoints = points_.size() / 3;
    size_t first = 0, polygon = 0;
    for (size_t i = 0; i < corners_.size(); ++i) {
      if (corners_[i] >= 0 && i + 1 < corners_.size()) continue;  // A polygon's last index is stored inverted.
      if (i + 1 - first >= 3) addPolygon(first, i + 1, polygon);
      first = i + 1;
      ++polygon;
    }
    for (Primitive& primitive : surfaces_.primitives) repairNormals(primitive);
    size_t misses = normals_.misses + colors_.misses;
    for (const Attribute& layer : uvs_) misses += layer.misses;
    if (misses > 0)
      graph_.context.findings.add(Code::DATA_SKIPPED, pointer_, "a corner's normal, colour or uv is out of range",
                                  misses);
    return std::move(surfaces_);
  }

 private:
  struct Vertex {
    vec4f normal, color, uvs[2];
    size_t primitive;
    uint32_t index;  ///< In the primitive.
    int older;       ///< The one before from the same control point.
  };

  /// Bounds the search at a point that very many faces share.
  static constexpr int kLongestSearch = 64;

  void addPolygon(size_t first, size_t end, size_t polygon) {
    const size_t slot = toIndex(materials_.at({first, 0, polygon}).x);
    const int material = slots_[slot < slots_.size() ? slot : 0];
    const auto [entry, isNew] = primitiveOfMaterial_.try_emplace(material, surfaces_.primitives.size());
    if (isNew) {
      surfaces_.primitives.push_back({.material = material});
      surfaces_.pointOfVertex.emplace_back();
    }
    ring_.clear();
    for (size_t i = first; i < end; ++i) {
      const double point = corners_[i] < 0 ? -corners_[i] - 1 : corners_[i];
      if (static_cast<size_t>(toIndex(point)) >= surfaces_.controlPoints)
        graph_.context.refuse(
            Code::MODEL_INVALID, pointer_,
            fmt::format("polygon {} names vertex {}, and there are {}", polygon, point, surfaces_.controlPoints));
      ring_.push_back(vertexAt({i, static_cast<size_t>(point), polygon}, entry->second));
    }
    Primitive& primitive = surfaces_.primitives[entry->second];
    const auto gap = [&](size_t a, size_t b) {
      return length(primitive.positions[ring_[a]] - primitive.positions[ring_[b]]);
    };
    // A quad folds along its shorter diagonal, as in the programs that write FBX. Rounding must not decide a tie.
    if (ring_.size() == 4 && gap(1, 3) < gap(0, 2) * (1 - 1e-6f)) ring_ = {ring_[1], ring_[2], ring_[3], ring_[0]};
    triangulate(ring_, primitive.positions, primitive.indices);
  }

  uint32_t vertexAt(const Corner& corner, size_t part) {
    Primitive& primitive = surfaces_.primitives[part];
    int& newest = newestOfPoint_[corner.point];
    const std::array<size_t, 2>& layers = table_.uvLayers[primitive.material];
    const Vertex vertex{normals_.at(corner),
                        colors_.at(corner, {1, 1, 1, 1}),
                        {uvs_[layers[0]].at(corner), uvs_[layers[1]].at(corner)},
                        part,
                        static_cast<uint32_t>(primitive.positions.size()),
                        newest};
    for (int at = newest, tries = 0; at != kNone && tries < kLongestSearch; at = vertices_[at].older, ++tries) {
      const Vertex& other = vertices_[at];
      if (other.primitive == part && other.normal == vertex.normal && other.color == vertex.color &&
          other.uvs[0] == vertex.uvs[0] && other.uvs[1] == vertex.uvs[1])
        return other.index;
    }
    newest = static_cast<int>(vertices_.size());
    vertices_.push_back(vertex);
    surfaces_.pointOfVertex[part].push_back(static_cast<uint32_t>(corner.point));
    const double* point = &points_[3 * corner.point];
    primitive.positions.push_back({float(point[0]), float(point[1]), float(point[2])});
    if (normals_) primitive.normals.push_back({vertex.normal.x, vertex.normal.y, vertex.normal.z});
    for (size_t set = 0; set < 2; ++set)
      if (uvs_[layers[set]]) primitive.uvs[set].push_back({vertex.uvs[set].x, 1 - vertex.uvs[set].y});
    if (colors_) {
      const vec3f color = linearFromSrgb({vertex.color.x, vertex.color.y, vertex.color.z});
      primitive.colors.push_back({color.x, color.y, color.z, vertex.color.w});
    }
    return vertex.index;
  }

  const Graph& graph_;
  std::span<const int> slots_;
  const MaterialTable& table_;
  const std::string& pointer_;
  std::vector<double> points_, corners_;
  Attribute normals_, colors_, materials_;
  std::vector<Attribute> uvs_;
  std::vector<int> newestOfPoint_;
  std::vector<Vertex> vertices_;
  std::vector<uint32_t> ring_;
  std::map<int, size_t> primitiveOfMaterial_;
  Surfaces surfaces_;
};

}  // namespace

Surfaces readSurfaces(const Graph& graph, const Record& geometry, std::span<const int> materialSlots,
                      const MaterialTable& materials, const std::string& pointer) {
  return SurfaceReader(graph, geometry, materialSlots, materials, pointer).read();
}

}  // namespace meshkiln::fbx
