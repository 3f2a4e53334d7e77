// Static scenes as plain aggregates that can be written by hand. Members are named as in ShapoGFX;
// those with which a generated header leads on to its Model come last.
#pragma once

#include <cstdint>

#include "meshkiln/geometry.hpp"
#include "meshkiln/model.hpp"

namespace meshkiln::g3 {

/// 0xAARRGGBB.
using Color = uint32_t;
inline constexpr Color VERTEX_WHITE = 0xFFFFFFFFu;

struct Vertex {
  vec3f position;
  vec3f normal;
  vec2f uv;
  Color color;
};

struct PackedVertex {
  int16_t position[3];  ///< Times VertexBuffer::scale, plus VertexBuffer::bias.
  int16_t uv[2];        ///< In 1024ths.
  int8_t normal[3];     ///< In 127ths.
  uint8_t color[3];     ///< Red first.
};

struct FixedVertex {
  int32_t position[3];  ///< In 65536ths.
  int16_t normal[3];    ///< In 32768ths.
  int16_t uv[2];        ///< In 1024ths.
  Color color;
};

/// The first pointer that is not null holds the vertices. vertexOf() reads them all.
struct VertexBuffer {
  uint16_t vertexCount;
  const Vertex* vertices;
  const PackedVertex* packed = nullptr;
  const FixedVertex* fixed = nullptr;
  vec3f scale = {1, 1, 1};
  vec3f bias = {0, 0, 0};
  const Model* model = nullptr;
  uint32_t primitive = 0;  ///< In Model::primitives.
};

enum class BlendMode : uint8_t { NONE, ALPHA, ADD };

namespace MaterialFlags {
inline constexpr uint32_t TEXTURE = 1;
inline constexpr uint32_t ENV_MAP = 2;  ///< The texture is looked up by the view-space normal.
inline constexpr uint32_t DOUBLE_SIDED = 4;
inline constexpr uint32_t VERTEX_COLOR = 8;
/// The material's and its vertices' colours are sRGB levels, as ShapoGFX's are, and not linear light.
inline constexpr uint32_t DISPLAY_COLORS = 1u << 31;
}  // namespace MaterialFlags

struct Material {
  colorf diffuse;
  colorf ambient;
  const Texture* texture;
  BlendMode blendMode;
  uint32_t flags;
  const Model* model = nullptr;  ///< If set, it holds the full material, of which the above is a summary.
  int32_t index = kAbsent;       ///< In Model::materials.
};

enum class PrimitiveType : uint8_t { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN, POINTS, LINES, LINE_STRIP, LINE_LOOP };

struct Primitive {
  PrimitiveType type;
  const VertexBuffer* vertexBuffer;
  uint16_t indexCount;
  const uint16_t* indices;   ///< Null in a header made with --pack-indices on. forEachElement() reads either kind.
  const Material* material;  ///< If null, the one given to setMaterial().
};

struct Mesh {
  const Primitive* primitives;
  uint16_t primitiveCount;
};

struct Node {
  const char* name;  ///< May be null.
  mat4f transform;   ///< Parent from node.
  const Mesh* mesh;  ///< May be null.
  const Node* const* children;
  uint16_t childCount;
  const Model* model = nullptr;
  int32_t index = kAbsent;  ///< In Model::nodes, and so in a Pose.
};

struct Scene {
  const Node* const* roots;
  uint16_t rootCount;
};

/// Column-major, however the node's header stores it.
constexpr mat4f transformOf(const Node& node) {
  const bool rowMajor = node.model != nullptr && (node.model->conventions & kRowMajor) != 0;
  return rowMajor ? transpose(node.transform) : node.transform;
}

inline Color packColor(colorf color) {
  const auto level = [](float value) {
    return static_cast<Color>(std::lround((value < 1 ? value > 0 ? value : 0 : 1) * 255));
  };
  return level(color.a) << 24 | level(color.r) << 16 | level(color.g) << 8 | level(color.b);
}

/// What a geometry lacks is zero, or white.
inline Vertex vertexOf(const Geometry& geometry, uint32_t index) {
  return {geometry.position(index), geometry.normals ? geometry.normal(index) : vec3f{},
          geometry.uvs[0] ? geometry.uv(0, index) : vec2f{},
          geometry.colors ? packColor(geometry.color(index)) : VERTEX_WHITE};
}

/// The vertex as stored, before any morph or skin.
inline Vertex vertexOf(const VertexBuffer& buffer, uint32_t index) {
  const auto vec3 = [](const auto* v) {
    return vec3f{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
  };
  const auto uv = [](const int16_t* v) {
    return vec2f{static_cast<float>(v[0]), static_cast<float>(v[1])} * (1.0f / 1024);
  };
  if (buffer.vertices != nullptr) return buffer.vertices[index];
  if (buffer.packed != nullptr) {
    const PackedVertex& vertex = buffer.packed[index];
    return {vec3(vertex.position) * buffer.scale + buffer.bias, vec3(vertex.normal) / 127, uv(vertex.uv),
            0xFF000000u | Color{vertex.color[0]} << 16 | Color{vertex.color[1]} << 8 | vertex.color[2]};
  }
  if (buffer.fixed != nullptr) {
    const FixedVertex& vertex = buffer.fixed[index];
    return {vec3(vertex.position) / 65536, vec3(vertex.normal) / 32768, uv(vertex.uv), vertex.color};
  }
  return vertexOf(geometryOf(*buffer.model, buffer.model->primitives[buffer.primitive]), index);
}

constexpr Topology topologyOf(PrimitiveType type) {
  return type < PrimitiveType::POINTS    ? Topology::Triangles
         : type == PrimitiveType::POINTS ? Topology::Points
                                         : Topology::Lines;
}

/// Calls `visit(const uint16_t* corners)` with the 3, 2 or 1 indices of each triangle, line or point, with strips,
/// fans and loops unrolled. Returns the number that it left out because an index is past the vertices.
template <class Visit>
int forEachElement(const Primitive& primitive, Visit&& visit) {
  const VertexBuffer* buffer = primitive.vertexBuffer;
  if (buffer == nullptr || (primitive.indices == nullptr && buffer->model == nullptr)) return 0;
  const StreamView indices = primitive.indices != nullptr
                                 ? StreamView{primitive.indices, {0, 1, Encoding::Uint16}}
                                 : buffer->model->view(buffer->model->primitives[buffer->primitive].indices);
  const PrimitiveType type = primitive.type;
  const auto size = static_cast<uint32_t>(topologyOf(type));
  const uint32_t advance = type == PrimitiveType::TRIANGLES || type == PrimitiveType::LINES ? size : 1;
  const uint32_t count = primitive.indexCount;
  const uint32_t end = count + (type == PrimitiveType::LINE_LOOP && count > 2 ? 1 : 0);
  int dropped = 0;
  for (uint32_t first = 0; first + size <= end; first += advance) {
    uint32_t at[3] = {first, first + 1 == count ? 0 : first + 1, first + 2};
    if (type == PrimitiveType::TRIANGLE_FAN) at[0] = 0;
    if (type == PrimitiveType::TRIANGLE_STRIP && first % 2 == 1) {
      at[0] = first + 1;
      at[1] = first;
    }
    uint16_t corners[3] = {};
    bool inRange = true;
    for (uint32_t i = 0; i < size; ++i) {
      corners[i] = static_cast<uint16_t>(indices.integer(at[i]));
      inRange = inRange && corners[i] < buffer->vertexCount;
    }
    if (inRange) {
      visit(static_cast<const uint16_t*>(corners));
    } else {
      ++dropped;
    }
  }
  return dropped;
}

}  // namespace meshkiln::g3
