#include "samples/make/shapes.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln::samples {

colorf rgb(uint32_t srgb) {
  const auto linear = [srgb](int shift) { return std::pow(static_cast<float>(srgb >> shift & 255) / 255, 2.2f); };
  return {linear(16), linear(8), linear(0), 1};
}

colorf mix(colorf from, colorf to, float amount) {
  return {std::lerp(from.r, to.r, amount), std::lerp(from.g, to.g, amount), std::lerp(from.b, to.b, amount), 1};
}

float ease(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

float chance(int a, int b) {
  uint32_t bits = static_cast<uint32_t>(a) * 0x9E3779B1u + static_cast<uint32_t>(b) * 0x85EBCA77u + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
  return static_cast<float>(bits >> 8) / (1 << 24);
}

vec3f around(float radians, float radius, float height) {
  return {radius * std::sin(radians), height, radius * std::cos(radians)};
}

mat4f facing(vec3f origin, vec3f direction) {
  const vec3f z = normalize(direction);
  const vec3f x = std::fabs(z.y) > 0.999f ? vec3f{1, 0, 0} : normalize(cross({0, 1, 0}, z));
  const vec3f y = normalize(cross(z, x));
  return mat4f::fromColumns(cross(y, z), y, z, origin);
}

Primitive sheet(int columns, int rows, const std::function<vec3f(float, float)>& point, vec2f repeats) {
  constexpr float kStep = 0.004f;
  Primitive result;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const float u = static_cast<float>(column) / static_cast<float>(columns);
      const float v = static_cast<float>(row) / static_cast<float>(rows);
      const float inner = std::clamp(v, kStep, 1 - kStep);  // A pole has no normal of its own.
      result.positions.push_back(point(u, v));
      result.normals.push_back(normalize(cross(normalize(point(u, inner + kStep) - point(u, inner - kStep)),
                                               normalize(point(u + kStep, inner) - point(u - kStep, inner)))));
      result.uvs[0].push_back({u * repeats.x, v * repeats.y});
      if (row == rows || column == columns) continue;
      const uint32_t top = row * (columns + 1) + column, bottom = top + columns + 1;
      result.indices.insert(result.indices.end(), {top, bottom, top + 1, top + 1, bottom, bottom + 1});
    }
  }
  return result;
}

Primitive lathe(const std::vector<vec2f>& profile, int sides, float tile) {
  const float widest = std::ranges::max(profile, {}, &vec2f::x).x;
  Primitive result;
  float travelled = 0;
  for (size_t i = 1; i < profile.size(); ++i) {
    const vec2f top = profile[i - 1], step = profile[i] - top;
    const float tiles = std::hypot(step.x, step.y) / tile;
    const auto point = [&](float u, float v) { return around(u * kTurn, top.x + step.x * v, top.y + step.y * v); };
    Primitive band = sheet(sides, 1, point, {std::ceil(widest * kTurn / tile), tiles});
    for (vec2f& uv : band.uvs[0]) uv.y += travelled;
    travelled += tiles;
    appendPrimitive(result, band);
  }
  return result;
}

Primitive box(vec3f size) {
  Primitive result;
  for (const vec3f normal : {vec3f{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
    const mat4f face = mat4f::scaling(size) * facing(normal / 2, normal);
    const auto point = [&](float u, float v) { return face.transformPoint({u - 0.5f, 0.5f - v, 0}); };
    appendPrimitive(result, sheet(1, 1, point, {length(face.column(0)), length(face.column(1))}));
  }
  return result;
}

Primitive beam(vec3f from, vec3f to, float width, float height) {
  return placed(facing((from + to) / 2, to - from) * mat4f::rotation(kTurn / 4, {1, 0, 0}),
                box({width, length(to - from), height}));
}

Primitive ellipsoid(vec3f radii, int rings) {
  return sheet(2 * rings, rings, [&](float u, float v) {
    return around(u * kTurn, std::sin(v * g3::kPi), std::cos(v * g3::kPi)) * radii;
  });
}

Primitive tube(int steps, const std::function<vec3f(float)>& path, const std::function<float(float)>& radius,
               vec3f across) {
  return sheet(10, steps, [&](float u, float t) {
    const vec3f along = normalize(path(t + 0.01f) - path(t - 0.01f)), side = normalize(cross(along, across));
    return path(t) + (side * std::cos(u * kTurn) + cross(side, along) * std::sin(u * kTurn)) * radius(t);
  });
}

Primitive faceted(Primitive primitive) {
  shapeNormals(primitive, NormalMode::Flat);
  return primitive;
}

Primitive placed(const mat4f& matrix, Primitive primitive) {
  transformPrimitive(primitive, matrix);
  return primitive;
}

void add(Mesh& mesh, int material, Primitive solid, colorf color) {
  solid.material = material;
  solid.colors.resize(solid.positions.size(), color);
  const auto found = std::ranges::find(mesh.primitives, material, &Primitive::material);
  if (found == mesh.primitives.end())
    mesh.primitives.push_back(std::move(solid));
  else
    appendPrimitive(*found, solid);
}

}  // namespace meshkiln::samples
