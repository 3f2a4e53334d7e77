// Vectors, quaternions and matrices: right-handed, column-major, angles in radians.
#pragma once

#include <cmath>

namespace meshkiln::g3 {

inline constexpr float kPi = 3.14159265358979323846f;

struct vec2f {
  float x, y;
};

struct vec3f {
  float x, y, z;
};

struct vec4f {
  float x, y, z, w;
};

/// Linear light; `a` is straight (not premultiplied) opacity.
struct colorf {
  float r, g, b, a;
};

constexpr vec2f operator+(vec2f a, vec2f b) { return {a.x + b.x, a.y + b.y}; }
constexpr vec2f operator-(vec2f a, vec2f b) { return {a.x - b.x, a.y - b.y}; }
constexpr vec2f operator*(vec2f a, float s) { return {a.x * s, a.y * s}; }
constexpr bool operator==(vec2f a, vec2f b) { return a.x == b.x && a.y == b.y; }

constexpr vec3f operator+(vec3f a, vec3f b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr vec3f operator-(vec3f a, vec3f b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr vec3f operator-(vec3f a) { return {-a.x, -a.y, -a.z}; }
constexpr vec3f operator*(vec3f a, float s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr vec3f operator*(float s, vec3f a) { return a * s; }
constexpr vec3f operator*(vec3f a, vec3f b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr vec3f operator/(vec3f a, float s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr vec3f& operator+=(vec3f& a, vec3f b) { return a = a + b; }
constexpr bool operator==(vec3f a, vec3f b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

constexpr vec4f operator+(vec4f a, vec4f b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
constexpr vec4f operator-(vec4f a, vec4f b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
constexpr vec4f operator*(vec4f a, float s) { return {a.x * s, a.y * s, a.z * s, a.w * s}; }
constexpr bool operator==(vec4f a, vec4f b) { return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w; }
constexpr bool operator==(colorf a, colorf b) { return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a; }

constexpr float dot(vec3f a, vec3f b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr vec3f cross(vec3f a, vec3f b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr vec3f lerp(vec3f a, vec3f b, float t) { return a + (b - a) * t; }
constexpr vec3f componentMin(vec3f a, vec3f b) {
  return {a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}
constexpr vec3f componentMax(vec3f a, vec3f b) {
  return {a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}
inline float length(vec3f v) { return std::sqrt(dot(v, v)); }

/// A zero vector stays zero.
inline vec3f normalize(vec3f v) {
  const float size = length(v);
  return size > 0 ? v / size : v;
}

/// A rotation as a unit quaternion.
struct quatf {
  float x, y, z, w;

  static constexpr quatf identity() { return {0, 0, 0, 1}; }
  static quatf rotation(float radians, vec3f axis) {
    const vec3f v = normalize(axis) * std::sin(radians / 2);
    return {v.x, v.y, v.z, std::cos(radians / 2)};
  }
};

constexpr bool operator==(quatf a, quatf b) { return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w; }
constexpr float dot(quatf a, quatf b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
constexpr quatf conjugate(quatf q) { return {-q.x, -q.y, -q.z, q.w}; }

/// Rotates by `b`, then by `a`.
constexpr quatf operator*(quatf a, quatf b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

constexpr vec3f rotate(quatf q, vec3f v) {
  const vec3f axis{q.x, q.y, q.z};
  const vec3f twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}

/// A zero quaternion becomes the identity.
inline quatf normalize(quatf q) {
  const float size = std::sqrt(dot(q, q));
  return size > 0 ? quatf{q.x / size, q.y / size, q.z / size, q.w / size} : quatf::identity();
}

namespace detail {

/// sin(t * angle) / sin(angle) as a series in cos(angle) - 1 (Eberly, "A Fast and Accurate Algorithm for Computing
/// SLERP"). It needs no maths library, so every machine gets the same bits.
inline float slerpWeight(float cosine, float t) {
  float term = t, sum = t;
  for (float i = 1; i < 24 && std::fabs(term) > 1e-8f; ++i) {
    term *= (t * t - i * i) / (i * (2 * i + 1)) * (cosine - 1);
    sum += term;
  }
  return sum;
}

}  // namespace detail

/// Constant-speed interpolation along the shorter arc.
inline quatf slerp(quatf a, quatf b, float t) {
  const float cosine = std::fabs(dot(a, b));
  const float weightA = detail::slerpWeight(cosine, 1 - t);
  float weightB = detail::slerpWeight(cosine, t);
  if (dot(a, b) < 0) weightB = -weightB;
  return normalize(quatf{a.x * weightA + b.x * weightB, a.y * weightA + b.y * weightB, a.z * weightA + b.z * weightB,
                         a.w * weightA + b.w * weightB});
}

/// Element (row, column) is `m[column * 4 + row]`.
struct mat4f {
  float m[16];

  static constexpr mat4f identity() { return scaling(1, 1, 1); }
  static constexpr mat4f translation(float x, float y, float z) {
    return {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
  }
  static constexpr mat4f translation(vec3f v) { return translation(v.x, v.y, v.z); }
  static constexpr mat4f scaling(float x, float y, float z) {
    return {{x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1}};
  }
  static constexpr mat4f scaling(vec3f v) { return scaling(v.x, v.y, v.z); }
  static constexpr mat4f fromColumns(vec3f x, vec3f y, vec3f z, vec3f origin) {
    return {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
  }
  static constexpr mat4f rotation(quatf q) {
    return fromColumns({1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)},
                       {2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w)},
                       {2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)},
                       {0, 0, 0});
  }
  static mat4f rotation(float radians, vec3f axis) { return rotation(quatf::rotation(radians, axis)); }

  /// View from world, for a camera at `eye` that looks along its -Z towards `target`.
  static mat4f lookAt(vec3f eye, vec3f target, vec3f up = {0, 1, 0}) {
    const vec3f z = normalize(eye - target), x = normalize(cross(up, z)), y = cross(z, x);
    return fromColumns({x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {-dot(x, eye), -dot(y, eye), -dot(z, eye)});
  }

  /// The upper three rows of a column: 0 to 2 are the axes and 3 is the origin.
  constexpr vec3f column(int index) const { return {m[index * 4], m[index * 4 + 1], m[index * 4 + 2]}; }
  constexpr vec3f transformDir(vec3f v) const { return column(0) * v.x + column(1) * v.y + column(2) * v.z; }
  constexpr vec3f transformPoint(vec3f p) const { return transformDir(p) + column(3); }
};

constexpr mat4f operator*(const mat4f& a, const mat4f& b) {
  mat4f product{};
  for (int column = 0; column < 4; ++column)
    for (int row = 0; row < 4; ++row)
      product.m[column * 4 + row] = a.m[row] * b.m[column * 4] + a.m[4 + row] * b.m[column * 4 + 1] +
                                    a.m[8 + row] * b.m[column * 4 + 2] + a.m[12 + row] * b.m[column * 4 + 3];
  return product;
}

constexpr bool operator==(const mat4f& a, const mat4f& b) {
  for (int i = 0; i < 16; ++i)
    if (a.m[i] != b.m[i]) return false;
  return true;
}

constexpr mat4f transpose(const mat4f& a) {
  mat4f result{};
  for (int i = 0; i < 16; ++i) result.m[i] = a.m[i % 4 * 4 + i / 4];
  return result;
}

/// Of the linear part. Negative where the matrix mirrors.
constexpr float determinant(const mat4f& a) { return dot(a.column(0), cross(a.column(1), a.column(2))); }

/// Carries normals, up to a positive scale. Unlike the inverse transpose, it exists for flattened transforms too.
constexpr mat4f normalMatrix(const mat4f& a) {
  const float sign = determinant(a) < 0 ? -1.0f : 1.0f;
  return mat4f::fromColumns(cross(a.column(1), a.column(2)) * sign, cross(a.column(2), a.column(0)) * sign,
                            cross(a.column(0), a.column(1)) * sign, {0, 0, 0});
}

/// `a` must have a bottom row of 0, 0, 0, 1 and a determinant other than zero.
constexpr mat4f affineInverse(const mat4f& a) {
  const float scale = determinant(a);
  const vec3f x = cross(a.column(1), a.column(2)) / scale;
  const vec3f y = cross(a.column(2), a.column(0)) / scale;
  const vec3f z = cross(a.column(0), a.column(1)) / scale;
  const vec3f origin = a.column(3);
  return mat4f::fromColumns({x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z},
                            {-dot(x, origin), -dot(y, origin), -dot(z, origin)});
}

/// Scales, then rotates, then translates.
struct Transform {
  vec3f translation = {0, 0, 0};
  quatf rotation = quatf::identity();
  vec3f scale = {1, 1, 1};

  constexpr mat4f matrix() const {
    const mat4f axes = mat4f::rotation(rotation);
    return mat4f::fromColumns(axes.column(0) * scale.x, axes.column(1) * scale.y, axes.column(2) * scale.z,
                              translation);
  }
};

/// The translation, rotation and scale whose product is `matrix`, if it has no shear. A mirror goes to the X scale.
inline Transform decompose(const mat4f& matrix) {
  const float mirror = determinant(matrix) < 0 ? -1.0f : 1.0f;
  const vec3f scale{length(matrix.column(0)) * mirror, length(matrix.column(1)), length(matrix.column(2))};
  vec3f x = normalize(matrix.column(0)) * mirror, y = normalize(matrix.column(1)), z = normalize(matrix.column(2));
  if (scale.x == 0) x = cross(y, z);
  if (scale.y == 0) y = cross(z, x);
  if (scale.z == 0) z = cross(x, y);
  // Each candidate is the rotation times four of one of its own components; the largest is the most precise.
  const quatf candidates[] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                              {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                              {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                              {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
  quatf best = candidates[0];
  for (const quatf& candidate : candidates)
    if (dot(candidate, candidate) > dot(best, best)) best = candidate;
  return {matrix.column(3), normalize(best), scale};
}

}  // namespace meshkiln::g3
