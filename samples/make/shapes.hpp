// Simple solids, and a way to gather them into a mesh.
#pragma once

#include <functional>
#include <vector>

#include "pipeline/document/document.hpp"

namespace meshkiln::samples {

inline constexpr float kTurn = 2 * g3::kPi;

/// Linear light from 0xRRGGBB.
colorf rgb(uint32_t srgb);
colorf mix(colorf from, colorf to, float amount);

/// 0 at `from` and 1 at `to`, with level ends.
float ease(float from, float to, float value);

/// A number from 0 to 1 that depends only on the arguments.
float chance(int a, int b = 0);

/// The point at this distance from +Y and this angle from +Z.
vec3f around(float radians, float radius, float height);

/// Moves the origin to `origin` and turns +Z towards `direction`.
mat4f facing(vec3f origin, vec3f direction);

/// Seen from its front, u runs to the right and v down, both from 0 to 1. A texture repeats `repeats` times over it.
Primitive sheet(int columns, int rows, const std::function<vec3f(float u, float v)>& point, vec2f repeats = {1, 1});

/// Turns a profile of (radius, height), listed from the top, about +Y. A texture is about `tile` metres square.
Primitive lathe(const std::vector<vec2f>& profile, int sides, float tile = 1);

Primitive box(vec3f size);
Primitive beam(vec3f from, vec3f to, float width, float height);
Primitive ellipsoid(vec3f radii, int rings);

/// A tube of `radius(t)` along `path(t)`, for t from 0 to 1. The path must never run along `across`.
Primitive tube(int steps, const std::function<vec3f(float)>& path, const std::function<float(float)>& radius,
               vec3f across);

Primitive faceted(Primitive primitive);
Primitive placed(const mat4f& matrix, Primitive primitive);

/// Adds a solid to the mesh's primitive of that material. The solid takes `color` unless it has its own.
void add(Mesh& mesh, int material, Primitive solid, colorf color = {1, 1, 1, 1});

}  // namespace meshkiln::samples
