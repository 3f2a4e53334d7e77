// ShapoGFX 1.7's scene types, so that headers from either gltf2cpp compile against meshkiln's runtime. Any SceneWalker
// draws them. To draw on a host, also include meshkiln/graphics3d.hpp, whose class is shapoco::gfx3d::Graphics3D too.
#pragma once

#include <cstdint>

#include "shapoco/gfx2d/gfx2d.hpp"

namespace meshkiln::g3 {
class Graphics3D;
}

namespace shapoco::gfx3d {

namespace MaterialFlags = ::meshkiln::g3::MaterialFlags;

// NOLINTBEGIN(misc-unused-using-decls)
using ::meshkiln::g3::BlendMode;
using ::meshkiln::g3::colorf;
using ::meshkiln::g3::FixedVertex;
using ::meshkiln::g3::Graphics3D;
using ::meshkiln::g3::mat4f;
using ::meshkiln::g3::PackedVertex;
using ::meshkiln::g3::PixelFormat;
using ::meshkiln::g3::PrimitiveType;
using ::meshkiln::g3::Stats;
using ::meshkiln::g3::Texture;
using ::meshkiln::g3::vec2f;
using ::meshkiln::g3::vec3f;
using ::meshkiln::g3::Vertex;
using ::meshkiln::g3::VERTEX_WHITE;
using ::meshkiln::g3::VertexBuffer;
// NOLINTEND(misc-unused-using-decls)

inline constexpr uint16_t MODEL_FORMAT_VERSION = 1;

// ShapoGFX reserves `alphaCutoff`, `wrap`, `shininess` and every `flags` but a material's; nothing reads them.

struct Material {
  colorf diffuse;
  colorf ambient;
  const Texture* texture;
  BlendMode blendMode;
  uint8_t alphaCutoff = 0, wrap = 0, shininess = 0;
  uint32_t flags = 0;

  constexpr operator ::meshkiln::g3::Material() const {
    return {diffuse, ambient, texture, blendMode, flags | MaterialFlags::DISPLAY_COLORS};
  }
};

struct Primitive {
  PrimitiveType type;
  uint8_t flags;
  uint16_t indexCount;
  const VertexBuffer* vertexBuffer;
  const uint16_t* indices;
  const Material* material;
};

struct Mesh {
  const Primitive* primitives;
  uint16_t primitiveCount;
  uint16_t flags = 0;
};

struct NodeTRS {
  vec3f translation;
  float rotation[4];
  vec3f scale;
};

struct Node {
  const char* name;
  mat4f transform;
  const Mesh* mesh;
  const Node* const* children;
  uint16_t childCount;
  uint16_t flags = 0;
  const NodeTRS* trs = nullptr;  ///< What `transform` is the product of. Null for a node that was given as a matrix.
};

struct Scene {
  const Node* const* roots;
  uint16_t rootCount;
  uint16_t nodeCount = 0;
  const Node* const* nodes = nullptr;  ///< All of the model's, in its file's order.
};

using NodeVisitor = ::meshkiln::g3::VisitorOf<Node>;

}  // namespace shapoco::gfx3d
