#include "staging/world/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace meshkiln {
namespace {

Primitive tetrahedron() {
  constexpr float kSide = 0.35355339f;  // Its edges are one metre long.
  return {
      .indices = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2},
      .positions = {{kSide, kSide, kSide}, {kSide, -kSide, -kSide}, {-kSide, kSide, -kSide}, {-kSide, -kSide, kSide}},
      .colors = {{1, 0.02f, 0.02f, 1}, {0.02f, 1, 0.02f, 1}, {0.02f, 0.05f, 1, 1}, {1, 0.9f, 0.02f, 1}}};
}

/// A grid whose front is the side from which u runs right and v down. `surface` gives a position and a normal.
template <class Surface>
void addPatch(Primitive& primitive, uint32_t columns, uint32_t rows, const Surface& surface) {
  const auto first = static_cast<uint32_t>(primitive.positions.size());
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      const g3::vec2f uv{float(column) / float(columns), float(row) / float(rows)};
      const auto [position, normal] = surface(uv);
      primitive.positions.push_back(position);
      primitive.normals.push_back(normal);
      primitive.uvs[0].push_back(uv);
      const uint32_t here = first + row * (columns + 1) + column, below = here + columns + 1;
      if (row < rows && column < columns)
        primitive.indices.insert(primitive.indices.end(), {here, below, here + 1, here + 1, below, below + 1});
    }
  }
}

void addSquare(Primitive& primitive, g3::vec3f normal, float offset) {
  const g3::vec3f right = normal.y != 0 ? g3::vec3f{1, 0, 0} : g3::cross({0, 1, 0}, normal),
                  down = g3::cross(right, normal);
  addPatch(primitive, 1, 1, [&](g3::vec2f uv) {
    return std::pair(normal * offset + right * (uv.x - 0.5f) + down * (uv.y - 0.5f), normal);
  });
}

Primitive primitiveOf(BuiltInShape shape) {
  if (shape == BuiltInShape::Tetrahedron) return tetrahedron();
  Primitive primitive;
  if (shape == BuiltInShape::Plane) addSquare(primitive, {0, 1, 0}, 0);
  if (shape == BuiltInShape::Cube)
    for (const g3::vec3f normal : {g3::vec3f{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
      addSquare(primitive, normal, 0.5f);
  if (shape == BuiltInShape::Sphere) {
    addPatch(primitive, 48, 24, [](g3::vec2f uv) {
      const float around = uv.x < 1 ? 2 * g3::kPi * uv.x : 0, ring = std::sin(g3::kPi * std::min(uv.y, 1 - uv.y));
      const g3::vec3f normal{ring * std::sin(around), std::cos(g3::kPi * uv.y), ring * std::cos(around)};
      return std::pair(normal * 0.5f, normal);
    });
  }
  return primitive;
}

}  // namespace

Document makeShape(BuiltInShape shape, std::optional<g3::colorf> color) {
  Primitive primitive = primitiveOf(shape);
  if (color || primitive.colors.empty())
    primitive.colors.assign(primitive.positions.size(), color.value_or(g3::colorf{0.7f, 0.7f, 0.7f, 1}));
  primitive.material = 0;
  Document document{.scenes = {{"", {0}}}};
  document.nodes.push_back({.name = std::string(kShapeNames[static_cast<size_t>(shape)]), .mesh = 0});
  document.meshes.emplace_back().primitives.push_back(std::move(primitive));
  document.materials.emplace_back().surface = {
      .metallic = 0, .roughness = 0.5f, .doubleSided = shape == BuiltInShape::Plane};
  return document;
}

}  // namespace meshkiln
