// What a shader is given: a vector of fragments, and the interpolated values that it asks them for.

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Bits for the vertex attributes and the maps that a shader reads. Positions are always there.
struct Needs {
  static constexpr uint32_t kNormal = 1, kUv = 2, kSecondUv = 4, kColor = 8;
  static constexpr uint32_t kTangent = 16;    ///< For the material's normal map; it implies the three first.
  static constexpr uint32_t kOnlyAlpha = 32;  ///< Of the base-colour map.
  static constexpr uint32_t map(g3::MapRole role) { return 64u << static_cast<int>(role); }
};

/// Shading one vector from start to end would be one long chain of waits. So each step runs over a strip of this many
/// vectors, whose chains the processor can overlap.
inline constexpr int kStripVectors = 16;

inline constexpr int kCoreMaps = 5;  ///< The first roles of g3::MapRole.

struct TexCoords {
  Float u, v;
  Float uPerX, vPerX, uPerY, vPerY;  ///< For a step of one pixel.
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
    for (int lane = 0; lane < kLanes; ++lane) {
      const size_t triangle = batch.triangles[std::min(firstSlot + lane, batch.triangleCount - 1)]->index;
      for (int corner = 0; corner < 3; ++corner) vertices_[corner][lane] = indices[triangle * 3 + corner];
    }
  }

  HWY_INLINE void load(const Viewport& viewport, const Batch& batch, uint32_t needs) {
    const Geometry& geometry = *draw_.source->geometry;
    const Corners local = corners(draw_.positions);
    const Vec3 origin = transformPoint(draw_.viewFromLocal, local.first.xyz);
    const Vec3 edge1 = exactDirection(local.to1.xyz), edge2 = exactDirection(local.to2.xyz);
    put(TriangleTable::kPosition, origin, edge1, edge2);
    putWeights(viewport, batch, origin, edge1, edge2);
    if ((needs & Needs::kColor) != 0) put(TriangleTable::kColor, corners(draw_.colors));
    if ((needs & Needs::kSecondUv) != 0) {
      const Corners uv = corners(geometry.secondUvs.data());
      put(TriangleTable::kSecondUv, uv.first.xyz.x, uv.to1.xyz.x, uv.to2.xyz.x);
      put(TriangleTable::kSecondUv + 3, uv.first.xyz.y, uv.to1.xyz.y, uv.to2.xyz.y);
    }
    if ((needs & (Needs::kNormal | Needs::kUv)) == 0) return;

    const Corners normals = corners(draw_.normals);
    put(TriangleTable::kUv, local.first.w, local.to1.w, local.to2.w);
    put(TriangleTable::kUv + 3, normals.first.w, normals.to1.w, normals.to2.w);
    if ((needs & Needs::kNormal) == 0) return;

    // A back face takes the opposite of its whole tangent frame.
    const Vec3 winding = cross(edge1, edge2);
    const Float towardsEye = viewport.orthographic ? winding.z : hn::Neg(dot(winding, origin));
    const Vec3 face = winding * hn::CopySign(splat(1.0f), towardsEye);
    Float side = splat(1.0f);
    if (draw_.keepBack && geometry.shape == Shape::Triangles)
      side = hn::CopySign(side, draw_.mirrored ? hn::Neg(towardsEye) : towardsEye);
    if (geometry.hasNormals)
      putDirections(TriangleTable::kNormal, g3::normalMatrix(draw_.viewFromLocal), normals, side);
    else
      put(TriangleTable::kNormal, normalize(face), gray(0), gray(0));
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

  const PassDraw& draw_;
  TriangleTable& table_;
  int firstSlot_;
  uint32_t vertices_[3][kLanes];
};

/// Drops from `needs` what the draw does not have, and returns the rest.
HWY_NOINLINE uint32_t loadTriangles(const Viewport& viewport, const Batch& batch, uint32_t needs,
                                    TriangleTable& table) {
  if ((needs & Needs::kTangent) != 0) needs |= Needs::kNormal | Needs::kUv | Needs::kSecondUv;
  if ((needs & Needs::kSecondUv) != 0) needs |= Needs::kUv;
  if (batch.draw->colors == nullptr) needs &= ~Needs::kColor;
  if (batch.draw->source->geometry->secondUvs.empty()) needs &= ~Needs::kSecondUv;
  for (int slot = 0; slot < batch.triangleCount; slot += kLanes)
    TriangleLoader(batch, slot, table).load(viewport, batch, needs);
  return needs;
}

/// The unit vector from what a pixel sees to the eye. `x` and `y` are pixels from the frame's top left corner.
HWY_INLINE Vec3 towardsEye(const Viewport& viewport, Float x, Float y) {
  if (viewport.orthographic) return splat(g3::vec3f{0, 0, 1});
  return normalize({(static_cast<float>(viewport.width) / 2 - x) * (1 / viewport.scaleX),
                    (y - static_cast<float>(viewport.height) / 2) * (1 / viewport.scaleY), splat(1.0f)});
}

/// Values are those at the pixel's centre, in view space.
class Fragments {
 public:
  /// The vector from fragment `first` on. `texels` will hold a value for each core map in `loaded`.
  HWY_INLINE void locate(const Viewport& viewport, const Batch& batch, int first, const TriangleTable& table,
                         uint32_t loaded, const Vec4* texels) {
    viewport_ = &viewport;
    batch_ = &batch;
    loaded_ = loaded;
    texels_ = texels;
    const Int fragments = load(batch.fragments + first);
    // Where every lane's slot lies in one aligned vector of the table, loading that one is faster.
    const auto lowest = static_cast<int32_t>(Fragment::slot(batch.fragments[first]));
    const auto highest = static_cast<int32_t>(Fragment::slot(batch.fragments[first + kLanes - 1]));
    const int32_t firstSlot = std::max(lowest & -kLanes, highest - (kLanes - 1));
    column_ = table.rows[0] + firstSlot;
    slots_ = hn::IndicesFromVec(kFloats, hn::ShiftRight<Fragment::kSlotShift>(fragments) - splat(firstSlot));
    x_ = toFloat(fragments & splat(kTileSide - 1));
    y_ = toFloat(hn::ShiftRight<kTileBits>(fragments) & splat(kTileSide - 1));
    const Float divisor = plane(TriangleTable::kDivisor);
    inverseDivisor_ = hn::IfThenElseZero(hn::Abs(divisor) > splat(1e-36f), 1.0f / divisor);
    // The centre may lie outside the triangle. The limits keep an edge-on one from extrapolating wildly.
    weight1_ = clamp(plane(TriangleTable::kWeight1) * inverseDivisor_, -1, 2);
    weight2_ = clamp(plane(TriangleTable::kWeight2) * inverseDivisor_, -1, 2);
  }

  HWY_INLINE Vec3 position() const { return interpolate3(TriangleTable::kPosition); }
  HWY_INLINE Float depth() const { return hn::Neg(interpolate(TriangleTable::kPosition + 6)); }

  HWY_INLINE Vec3 towardsEye() const {
    return HWY_NAMESPACE::towardsEye(*viewport_, x_ + (static_cast<float>(batch_->tileX) + 0.5f),
                                     y_ + (static_cast<float>(batch_->tileY) + 0.5f));
  }

  /// Unit length, on the side that is seen.
  HWY_INLINE Vec3 normal() const { return normalize(interpolate3(TriangleTable::kNormal)); }

  /// Unit length and at right angles to `normal`; w is the sign of the bitangent.
  HWY_INLINE Vec4 tangent(const Vec3& normal) const {
    const Vec3 tangent = interpolate3(TriangleTable::kTangent);
    return {normalize(mulAdd(normal, hn::Neg(dot(normal, tangent)), tangent)), row(TriangleTable::kBitangentSign)};
  }

  /// Whether the map has been looked up already.
  HWY_INLINE bool hasTexel(g3::MapRole role) const {
    return static_cast<int>(role) < kCoreMaps && (loaded_ & Needs::map(role)) != 0;
  }
  HWY_INLINE const Vec4& texel(g3::MapRole role) const { return texels_[static_cast<int>(role) * kStripVectors]; }

  HWY_INLINE bool hasColor() const { return (loaded_ & Needs::kColor) != 0; }
  HWY_INLINE Vec4 color() const {
    return {atLeast(interpolate3(TriangleTable::kColor), 0), saturate(interpolate(TriangleTable::kColor + 9))};
  }

  /// The first set stands in for a missing second one.
  HWY_INLINE TexCoords uv(int set) const {
    const int at = set == 1 && (loaded_ & Needs::kSecondUv) != 0 ? TriangleTable::kSecondUv : TriangleTable::kUv;
    const Float u1 = row(at + 1), u2 = row(at + 2), v1 = row(at + 4), v2 = row(at + 5);
    const Float x1 = weightStep(1, 0), x2 = weightStep(2, 0), y1 = weightStep(1, 1), y2 = weightStep(2, 1);
    return {row(at) + (u1 * weight1_ + u2 * weight2_),
            row(at + 3) + (v1 * weight1_ + v2 * weight2_),
            u1 * x1 + u2 * x2,
            v1 * x1 + v2 * x2,
            u1 * y1 + u2 * y2,
            v1 * y1 + v2 * y2};
  }

  /// Barycentric weights of the three corners.
  HWY_INLINE Vec3 weights() const { return {1.0f - weight1_ - weight2_, weight1_, weight2_}; }

  /// Not normalised.
  HWY_INLINE Vec3 cornerNormal(int corner) const { return atCorner(TriangleTable::kNormal, corner); }
  HWY_INLINE Vec3 cornerPosition(int corner) const { return atCorner(TriangleTable::kPosition, corner); }

  /// To the frame's nearest edge, as a share of its shorter side.
  HWY_INLINE Float frameDistance() const {
    const Float x = x_ + static_cast<float>(batch_->tileX), y = y_ + static_cast<float>(batch_->tileY);
    const Float pixels = hn::Min(hn::Min(x, static_cast<float>(viewport_->width - 1) - x),
                                 hn::Min(y, static_cast<float>(viewport_->height - 1) - y));
    return pixels * (1 / static_cast<float>(std::min(viewport_->width, viewport_->height)));
  }

  /// To the triangle's nearest edge, in pixels.
  HWY_INLINE Float edgeDistance() const {
    const Float x1 = weightStep(1, 0), x2 = weightStep(2, 0), y1 = weightStep(1, 1), y2 = weightStep(2, 1);
    const auto distance = [](Float weight, Float perX, Float perY)
                              HWY_ATTR { return hn::Abs(weight) / hn::Sqrt(square(perX) + square(perY) + 1e-30f); };
    return smallest({distance(weights().x, x1 + x2, y1 + y2), distance(weight1_, x1, y1), distance(weight2_, x2, y2)});
  }

 private:
  HWY_INLINE Float row(int index) const {
    return hn::TableLookupLanes(load(column_ + index * TriangleTable::kRowLength), slots_);
  }
  HWY_INLINE Float plane(int at) const { return (row(at) * x_ + row(at + 1) * y_) + row(at + 2); }
  HWY_INLINE Float interpolate(int at) const {
    return mulAdd(row(at + 2), weight2_, mulAdd(row(at + 1), weight1_, row(at)));
  }
  HWY_INLINE Vec3 interpolate3(int at) const { return {interpolate(at), interpolate(at + 3), interpolate(at + 6)}; }
  HWY_INLINE Vec3 atCorner(int at, int corner) const {
    const Vec3 first{row(at), row(at + 3), row(at + 6)};
    return corner == 0 ? first : first + Vec3{row(at + corner), row(at + 3 + corner), row(at + 6 + corner)};
  }

  /// The change of corner 1's or 2's weight over one pixel along x (axis 0) or y (axis 1).
  HWY_INLINE Float weightStep(int corner, int axis) const {
    const Float slope = row((corner == 1 ? TriangleTable::kWeight1 : TriangleTable::kWeight2) + axis);
    return (slope - (corner == 1 ? weight1_ : weight2_) * row(TriangleTable::kDivisor + axis)) * inverseDivisor_;
  }

  const Viewport* viewport_;
  const Batch* batch_;
  const Vec4* texels_;
  uint32_t loaded_;
  const float* column_;  ///< The first lane's slot in the table's first row.
  decltype(hn::IndicesFromVec(kFloats, Int())) slots_;
  Float x_, y_;  ///< The pixel within its tile.
  Float inverseDivisor_, weight1_, weight2_;
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
