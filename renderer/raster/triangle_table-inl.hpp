// The corners of a batch's triangles, laid out so that a vector of fragments finds its values with one shuffle each.
#if defined(MESHKILN_RASTER_TRIANGLE_TABLE_INL) == defined(HWY_TARGET_TOGGLE)
#include <bit>

#ifdef MESHKILN_RASTER_TRIANGLE_TABLE_INL
#undef MESHKILN_RASTER_TRIANGLE_TABLE_INL
#else
#define MESHKILN_RASTER_TRIANGLE_TABLE_INL
#endif

#include "renderer/raster/batch.hpp"
#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Bits for the vertex attributes and the maps that a shader reads. Positions are always there.
struct Needs {
  static constexpr uint32_t kNormal = 1, kUv = 2, kSecondUv = 4, kColor = 8;
  static constexpr uint32_t kTangent = 16;    ///< For the material's normal map; it implies the three first.
  static constexpr uint32_t kOnlyAlpha = 32;  ///< Of the base-colour map.
  /// The first roles of g3::MapRole, which are looked up a strip at a time. A shader looks up the rest when it asks.
  static constexpr int kCoreMaps = 5;
  static constexpr uint32_t map(g3::MapRole role) {
    return static_cast<int>(role) < kCoreMaps ? 64u << static_cast<int>(role) : 0;
  }
};

/// The triangles of a batch, in view space. A component takes three rows: its value at corner 0 and its change to
/// corners 1 and 2. A plane over the tile takes three too: its slopes in x and y and its value at the first pixel.
struct TriangleTable {
  enum Row {
    kWeight1 = 0,  // The barycentric weights are these two planes over the third.
    kWeight2 = 3,
    kDivisor = 6,
    kPosition = 9,
    kNormal = kPosition + 9,
    kUv = kNormal + 9,
    kSecondUv = kUv + 6,
    kColor = kSecondUv + 6,
    kTangent = kColor + 12,
    kBitangentSign = kTangent + 9,
    kRows,
  };

  static constexpr int kRowLength = Batch::kMaxTriangles + kLanes;

  alignas(64) float rows[kRows][kRowLength];
};

/// Fills one vector of a TriangleTable's slots.
class TriangleLoader {
 public:
  HWY_INLINE TriangleLoader(const Batch& batch, int firstSlot, TriangleTable& table)
      : draw_(*batch.draw), table_(table), firstSlot_(firstSlot) {
    const uint32_t* indices = draw_.source->geometry->indices.data();
    const bool points = draw_.source->geometry->shape == Shape::Points;  // All three corners are then the point.
    for (int lane = 0; lane < kLanes; ++lane) {
      const size_t triangle = batch.triangles[std::min(firstSlot + lane, batch.triangleCount - 1)];
      for (int corner = 0; corner < 3; ++corner)
        vertices_[corner][lane] = points ? static_cast<uint32_t>(triangle) : indices[triangle * 3 + corner];
    }
  }

  HWY_INLINE void load(const Viewport& viewport, const Batch& batch, uint32_t needs, const g3::mat4f& forNormals) {
    const Geometry& geometry = *draw_.source->geometry;
    const Corners local = corners(draw_.positions);
    const Vec3 origin = transformPoint(draw_.viewFromLocal, local.first.xyz);
    const Vec3 edge1 = exactDirection(local.to1.xyz), edge2 = exactDirection(local.to2.xyz);
    put(TriangleTable::kPosition, origin, edge1, edge2);
    Vec3 sight = viewport.orthographic ? splat(g3::vec3f{0, 0, -1}) : origin;
    if (batch.rayHits != nullptr)
      putRayWeights(batch, edge1, edge2, sight);
    else
      putWeights(viewport, batch, origin, edge1, edge2);
    if ((needs & Needs::kColor) != 0)
      put(TriangleTable::kColor, draw_.colors != nullptr ? corners(draw_.colors) : pointColors(geometry));
    if ((needs & Needs::kSecondUv) != 0) {
      const Corners uv = corners(geometry.secondUvs.data());
      put(TriangleTable::kSecondUv, uv.first.xyz.x, uv.to1.xyz.x, uv.to2.xyz.x);
      put(TriangleTable::kSecondUv + 3, uv.first.xyz.y, uv.to1.xyz.y, uv.to2.xyz.y);
    }
    if ((needs & (Needs::kNormal | Needs::kUv)) == 0) return;

    const Corners normals = corners(draw_.normals != nullptr ? draw_.normals : draw_.positions);
    put(TriangleTable::kUv, local.first.w, local.to1.w, local.to2.w);
    put(TriangleTable::kUv + 3, normals.first.w, normals.to1.w, normals.to2.w);
    if ((needs & Needs::kNormal) == 0) return;

    // A back face takes the opposite of its whole tangent frame.
    const Vec3 winding = cross(edge1, edge2);
    const Float towardsEye = hn::Neg(dot(winding, sight));
    const Vec3 face = winding * hn::CopySign(splat(1.0f), towardsEye);
    Float side = splat(1.0f);
    if (draw_.keepBack && geometry.shape == Shape::Triangles)
      side = hn::CopySign(side, draw_.mirrored ? hn::Neg(towardsEye) : towardsEye);
    if (geometry.hasNormals)
      putDirections(TriangleTable::kNormal, forNormals, normals, side);
    else
      put(TriangleTable::kNormal, geometry.shape == Shape::Points ? splat(g3::vec3f{0, 0, 1}) : normalize(face),
          gray(0), gray(0));
    if ((needs & Needs::kTangent) != 0) putTangents(edge1, edge2, face, side);
  }

 private:
  struct Corners {
    Vec4 first, to1, to2;
  };

  HWY_INLINE Corners corners(const g3::vec4f* attribute) const {
    const auto at = [&](int corner) MESHKILN_INLINE {
      return loadFours([&](int lane) MESHKILN_INLINE { return &attribute[vertices_[corner][lane]].x; });
    };
    const Vec4 first = at(0), second = at(1), third = at(2);
    return {first, {second.xyz - first.xyz, second.w - first.w}, {third.xyz - first.xyz, third.w - first.w}};
  }

  HWY_INLINE Corners pointColors(const Geometry& geometry) const {
    uint32_t words[kLanes];
    for (int lane = 0; lane < kLanes; ++lane)
      words[lane] = std::bit_cast<uint32_t>(geometry.pointColors[vertices_[0][lane]]);
    const auto channel = [&](int shift) MESHKILN_INLINE {
      return toFloat(hn::ShiftRightSame(HWY_NAMESPACE::load(words), shift) & splat(255)) * (1.0f / 255);
    };
    const Vec4 unchanging{gray(0), splat(0.0f)};
    return {{linearFromSrgb(Vec3{channel(0), channel(8), channel(16)}), channel(24)}, unchanging, unchanging};
  }

  /// Unfused, as it leads to texture coordinates.
  HWY_INLINE Vec3 exactDirection(const Vec3& v) const {
    const g3::mat4f& matrix = draw_.viewFromLocal;
    return splat(matrix.column(0)) * v.x + splat(matrix.column(1)) * v.y + splat(matrix.column(2)) * v.z;
  }

  HWY_INLINE Float get(int row) const { return HWY_NAMESPACE::load(table_.rows[row] + firstSlot_); }
  HWY_INLINE void put(int row, Float a, Float b, Float c) {
    store(a, table_.rows[row] + firstSlot_);
    store(b, table_.rows[row + 1] + firstSlot_);
    store(c, table_.rows[row + 2] + firstSlot_);
  }
  HWY_INLINE void put(int row, const Vec3& a, const Vec3& b, const Vec3& c) {
    put(row, a.x, b.x, c.x);
    put(row + 3, a.y, b.y, c.y);
    put(row + 6, a.z, b.z, c.z);
  }
  HWY_INLINE void put(int row, const Corners& values) {
    put(row, values.first.xyz, values.to1.xyz, values.to2.xyz);
    put(row + 9, values.first.w, values.to1.w, values.to2.w);
  }
  HWY_INLINE void putDirections(int row, const g3::mat4f& matrix, const Corners& values, Float side) {
    put(row, transformDirection(matrix, values.first.xyz) * side, transformDirection(matrix, values.to1.xyz) * side,
        transformDirection(matrix, values.to2.xyz) * side);
  }

  /// Barycentrics from homogeneous pixel coordinates (Olano and Greer), which need no clipped vertices.
  HWY_INLINE void putWeights(const Viewport& viewport, const Batch& batch, const Vec3& origin, const Vec3& edge1,
                             const Vec3& edge2) {
    const float centreX = static_cast<float>(viewport.width - 1) / 2 - static_cast<float>(batch.tileX);
    const float centreY = static_cast<float>(viewport.height - 1) / 2 - static_cast<float>(batch.tileY);
    const auto homogeneous = [&](const Vec3& v, float orthographicW) MESHKILN_INLINE {
      const Float w = viewport.orthographic ? splat(orthographicW) : hn::Neg(v.z);
      return Vec3{v.x * viewport.scaleX + w * centreX, w * centreY - v.y * viewport.scaleY, w};
    };
    const Vec3 first = homogeneous(origin, 1), to1 = homogeneous(edge1, 0), to2 = homogeneous(edge2, 0);
    const Vec3 weight1 = cross(to2, first), weight2 = cross(first, to1), divisor = cross(to1, to2);
    put(TriangleTable::kWeight1, weight1.x, weight1.y, weight1.z);
    put(TriangleTable::kWeight2, weight2.x, weight2.y, weight2.z);
    put(TriangleTable::kDivisor, divisor.x, divisor.y, divisor.z);
  }

  /// Planes that give a hit's weights at pixel 0, and change by the cone's width for a pixel. `sight` gets the rays.
  HWY_INLINE void putRayWeights(const Batch& batch, const Vec3& edge1, const Vec3& edge2, Vec3& sight) {
    const auto hit = [&](int lane) { return &batch.rayHits[std::min(firstSlot_ + lane, batch.triangleCount - 1)]; };
    const Vec3 weights = loadFours([&](int lane) MESHKILN_INLINE { return &hit(lane)->weights.x; }).xyz,
               area = cross(edge1, edge2);
    sight = loadFours([&](int lane) MESHKILN_INLINE { return &hit(lane)->direction.x; }).xyz;
    const Float length2 = dot(edge1, edge1) + 1e-30f, along = weights.z / hn::Sqrt(length2), zero = splat(0.0f);
    const Float across = along * length2 / hn::Sqrt(dot(area, area) + 1e-37f);
    put(TriangleTable::kWeight1, along, hn::Neg(across) * dot(edge1, edge2) / length2, weights.x);
    put(TriangleTable::kWeight2, zero, across, weights.y);
    put(TriangleTable::kDivisor, zero, zero, splat(1.0f));
  }

  /// The geometry's tangents, or else the direction in which the normal map's u grows across each triangle.
  HWY_INLINE void putTangents(const Vec3& edge1, const Vec3& edge2, const Vec3& face, Float side) {
    float* const signs = table_.rows[TriangleTable::kBitangentSign] + firstSlot_;
    if (draw_.tangents != nullptr) {
      const Corners tangents = corners(draw_.tangents);
      putDirections(TriangleTable::kTangent, draw_.viewFromLocal, tangents, side);
      store(tangents.first.w * side * (draw_.mirrored ? -1.0f : 1.0f), signs);
      return;
    }
    const Material& material = *draw_.source->material;
    const g3::Sampling& sampling =
        material.map(material.has(g3::MapRole::Normal) ? g3::MapRole::Normal : g3::MapRole::ClearcoatNormal).sampling;
    const bool second = sampling.uvSet == 1 && !draw_.source->geometry->secondUvs.empty();
    const int row = second ? TriangleTable::kSecondUv : TriangleTable::kUv;
    const auto change = [&](int axis, int corner) MESHKILN_INLINE {
      return get(row + corner) * sampling.uvTransform[axis * 3] +
             get(row + 3 + corner) * sampling.uvTransform[axis * 3 + 1];
    };
    const Float u1 = change(0, 1), u2 = change(0, 2), v1 = change(1, 1), v2 = change(1, 2);
    const Float orientation = hn::CopySign(side, (u1 * v2 - u2 * v1) * side);
    const Vec3 tangent = normalize((edge1 * v2 - edge2 * v1) * orientation);
    const Vec3 up = (edge1 * u2 - edge2 * u1) * orientation;  // v runs down the image, and a normal map's green up.
    put(TriangleTable::kTangent, tangent, gray(0), gray(0));
    store(hn::CopySign(side, dot(cross(normalize(face), tangent), up)), signs);
  }

  const SweepDraw& draw_;
  TriangleTable& table_;
  int firstSlot_;
  uint32_t vertices_[3][kLanes];
};

/// Drops from `needs` what the draw does not have, and returns the rest.
MESHKILN_OUT_OF_LINE uint32_t loadTriangles(const Viewport& viewport, const Batch& batch, uint32_t needs,
                                            TriangleTable& table) {
  if ((needs & Needs::kTangent) != 0) needs |= Needs::kNormal | Needs::kUv | Needs::kSecondUv;
  if ((needs & Needs::kSecondUv) != 0) needs |= Needs::kUv;
  if (batch.draw->colors == nullptr && batch.draw->source->geometry->pointColors.empty()) needs &= ~Needs::kColor;
  if (batch.draw->source->geometry->secondUvs.empty()) needs &= ~Needs::kSecondUv;
  const g3::mat4f forNormals = g3::normalMatrix(batch.draw->viewFromLocal);
  for (int slot = 0; slot < batch.triangleCount; slot += kLanes)
    TriangleLoader(batch, slot, table).load(viewport, batch, needs, forNormals);
  return needs;
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
