// Morphs and skins the draws of a list, once for all sweeps over a frame.
#pragma once

#include "meshkiln/renderer/draw_list.hpp"
#include "renderer/simd/width.hpp"

namespace meshkiln::render {

constexpr g3::vec3f xyzOf(const g3::vec4f& v) { return {v.x, v.y, v.z}; }
constexpr g3::vec4f withW(g3::vec3f v, float w) { return {v.x, v.y, v.z, w}; }

/// A draw whose vertices are posed.
struct PosedDraw {
  const Draw* source = nullptr;
  const g3::vec4f* positions = nullptr;
  const g3::vec4f* normals = nullptr;   ///< May be null for points.
  const g3::vec4f* tangents = nullptr;  ///< May be null.
  const g3::vec4f* colors = nullptr;    ///< May be null.
  Box bounds;                           ///< Of `positions`; empty if it is not known.
  bool mirrored = false;                ///< Front faces wind clockwise.
  const Cluster* clusters = nullptr;    ///< Of `positions`. May be null.
};

/// With `Positions`, the draws can be measured but not drawn.
enum class PoseDetail : uint8_t { All, Positions };

class PosedScene {
 public:
  /// The list must outlive the results.
  void pose(const DrawList& list, PoseDetail detail = PoseDetail::All);

  std::span<const PosedDraw> draws() const { return draws_; }
  std::vector<float> extents(std::span<const g3::vec3f> directions) const;
  Box bounds() const;

 private:
  std::vector<PosedDraw> draws_;
  Buffer<g3::vec4f> vertices_;
  Buffer<Cluster> clusters_;
};

/// Arrays of the vertices that skinning changes. `tangents` may be null, and with them `normals`.
template <class Vector>
struct SkinnedArrays {
  Vector *positions, *normals, *tangents;
};

/// Skins `count` vertices from `first` on, which is a multiple of kMaxLanes. `to` may be `from`, and has room to write
/// on to the next such multiple.
void skinVertices(const Geometry& geometry, const g3::mat4f* joints, SkinnedArrays<const g3::vec4f> from,
                  SkinnedArrays<g3::vec4f> to, size_t first, size_t count);

/// The largest dot product of `direction` with one of `positions`.
float extentAlong(std::span<const g3::vec4f> positions, g3::vec3f direction);

}  // namespace meshkiln::render
