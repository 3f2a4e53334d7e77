// What a shader is given: a vector of fragments, and the interpolated values that it asks them for.
#if defined(MESHKILN_RASTER_FRAGMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#include <algorithm>

#ifdef MESHKILN_RASTER_FRAGMENTS_INL
#undef MESHKILN_RASTER_FRAGMENTS_INL
#else
#define MESHKILN_RASTER_FRAGMENTS_INL
#endif

#include "renderer/raster/triangle_table-inl.hpp"
#include "renderer/scene/sampling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Shading one vector from start to end would be one long chain of waits. So each step runs over a strip of this many
/// vectors, whose chains the processor can overlap.
inline constexpr int kStripVectors = 16;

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
  HWY_INLINE bool hasTexel(g3::MapRole role) const { return (loaded_ & Needs::map(role)) != 0; }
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

  /// The pixel within its tile.
  HWY_INLINE Int column() const { return roundToInt(x_); }
  HWY_INLINE Int row() const { return roundToInt(y_); }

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

#endif
