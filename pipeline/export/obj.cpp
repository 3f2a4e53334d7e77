#include <fmt/format.h>

#include <algorithm>

#include "pipeline/bake/host_pose.hpp"
#include "pipeline/emit/emit.hpp"

namespace meshkiln {
namespace {

class ObjWriter {
 public:
  std::string text = "# Posed by meshkiln: world space, metres, +Y up\n";

  void add(const g3::PosedPrimitive& posed) {
    if (posed.node != node_) startObject(*posed.model, posed.node);
    const g3::Geometry& geometry = posed.geometry;
    const auto corners = static_cast<uint32_t>(geometry.topology);
    std::vector<size_t> ordinals(geometry.vertexCount);  // From 1; 0 until the vertex is written.
    size_t written = 0;
    for (uint32_t i = 0; i < geometry.indexCount; ++i) {
      if (ordinals[geometry.index(i)] != 0) continue;
      ordinals[geometry.index(i)] = ++written;
      addVertex(posed, geometry.index(i));
    }
    const bool reversed = corners == 3 && posed.mirrored();
    for (uint32_t first = 0; first < geometry.indexCount; first += corners) {
      text += corners == 3 ? 'f' : corners == 2 ? 'l' : 'p';
      for (uint32_t i = 0; i < corners; ++i)
        addCorner(geometry, ordinals[geometry.index(first + (reversed ? 2 - i : i))]);
      text += '\n';
    }
    positions_ += written;
    uvs_ += geometry.uvs[0] ? written : 0;
    normals_ += geometry.normals ? written : 0;
  }

 private:
  void startObject(const g3::Model& model, uint32_t node) {
    std::string name = model.nameOf(model.nodes[node]);
    std::ranges::replace_if(
        name, [](unsigned char c) { return c <= ' ' || c == '\\' || c == '#'; }, '_');
    text += fmt::format("o {}\n", name.empty() ? fmt::format("node{}", node) : name);
    node_ = node;
  }

  void addVertex(const g3::PosedPrimitive& posed, uint32_t index) {
    const auto [position, normal, tangent] = posed.vertex(index);
    text += fmt::format("v {} {} {}\n", position.x, position.y, position.z);
    if (posed.geometry.normals) text += fmt::format("vn {} {} {}\n", normal.x, normal.y, normal.z);
    if (!posed.geometry.uvs[0]) return;
    const vec2f uv = posed.geometry.uv(0, index);
    text += fmt::format("vt {} {}\n", uv.x, 1 - uv.y);
  }

  void addCorner(const g3::Geometry& geometry, size_t ordinal) {
    text.append(" ").append(std::to_string(positions_ + ordinal));
    if (geometry.topology != Topology::Triangles) return;
    if (geometry.uvs[0]) text.append("/").append(std::to_string(uvs_ + ordinal));
    if (geometry.normals) text.append(geometry.uvs[0] ? "/" : "//").append(std::to_string(normals_ + ordinal));
  }

  uint32_t node_ = UINT32_MAX;
  size_t positions_ = 0, uvs_ = 0, normals_ = 0;  ///< Written for earlier primitives.
};

}  // namespace

std::string emitObj(const g3::Model& model) {
  ObjWriter writer;
  forEachPosedPrimitive(model, model.defaultScene, kNone, 0,
                        [&](const g3::PosedPrimitive& posed) { writer.add(posed); });
  return std::move(writer.text);
}

}  // namespace meshkiln
