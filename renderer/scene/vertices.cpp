// Skinning and extents. Positions use no MulAdd, so every instruction set puts a vertex in the very same place.
#include "meshkiln/rigid_blend.hpp"
#include "renderer/scene/posed_scene.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/scene/vertices.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Lanes past `last` repeat it.
HWY_INLINE Vec4 loadVertices(const g3::vec4f* values, size_t first, size_t last) {
  if (HWY_LIKELY(first + kLanes - 1 <= last))
    return loadFours([&](int lane) MESHKILN_INLINE { return &values[first + lane].x; });
  return loadFours([&](int lane) MESHKILN_INLINE { return &values[std::min(first + lane, last)].x; });
}

HWY_INLINE void storeVertices(const Vec3& xyz, Float w, g3::vec4f* to) {
  hn::StoreInterleaved4(xyz.x, xyz.y, xyz.z, w, kFloats, &to->x);
}

template <size_t kCount>
HWY_INLINE void blendJoints(std::span<const Influence, kCount> influences, const g3::mat4f* joints, g3::mat4f& blend) {
  HWY_UNROLL(2)
  for (int element = 0; element < 16; element += kLanes) {
    Float sum = splat(0.0f);
    HWY_UNROLL(4)
    for (const Influence& influence : influences)
      sum = sum + load(joints[influence.joint].m + element) * influence.weight;
    store(sum, blend.m + element);
  }
}

void skinVertices(const Geometry& geometry, const g3::mat4f* joints, SkinnedArrays<const g3::vec4f> from,
                  SkinnedArrays<g3::vec4f> to, size_t first, size_t count) {
  const auto perVertex = static_cast<size_t>(geometry.influencesPerVertex);
  const size_t last = first + count - 1;
  for (; first <= last; first += kLanes) {
    alignas(64) g3::mat4f blends[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const std::span<const Influence> influences(&geometry.influences[std::min(first + lane, last) * perVertex],
                                                  perVertex);
      // The usual count is unrolled.
      perVertex == 4 ? blendJoints(influences.first<4>(), joints, blends[lane])
                     : blendJoints(influences, joints, blends[lane]);
    }
    for (size_t lane = 0; !geometry.skinBlends.empty() && lane < kLanes && first + lane <= last; ++lane) {
      const auto influenceAt = [&](uint32_t slot) { return geometry.influences[(first + lane) * perVertex + slot]; };
      if (const g3::SkinBlend& blend = geometry.skinBlends[first + lane]; blend.method != g3::SkinMethod::Linear)
        blends[lane] = g3::blendRigidly(blend, perVertex, influenceAt, joints);
    }
    const auto column = [&](int index) MESHKILN_INLINE {
      return loadFours([&](int lane) MESHKILN_INLINE { return blends[lane].m + 4 * index; }).xyz;
    };
    const Vec3 x = column(0), y = column(1), z = column(2);

    const Vec4 position = loadVertices(from.positions, first, last);
    storeVertices(x * position.xyz.x + y * position.xyz.y + z * position.xyz.z + column(3), position.w,
                  to.positions + first);

    if (to.normals == nullptr) continue;

    // Cofactors carry normals, as in g3::normalMatrix().
    const Vec3 yz = cross(y, z);
    const Float sign = hn::CopySign(splat(1.0f), x.x * yz.x + x.y * yz.y + x.z * yz.z);
    const Vec4 normal = loadVertices(from.normals, first, last);
    const Vec3 turned = yz * normal.xyz.x + cross(z, x) * normal.xyz.y + cross(x, y) * normal.xyz.z;
    storeVertices(normalize(turned) * sign, normal.w, to.normals + first);
    if (from.tangents == nullptr) continue;
    const Vec4 tangent = loadVertices(from.tangents, first, last);
    // The sign of the bitangent stays: the draw's winding already says whether the skin mirrors.
    storeVertices(normalize(x * tangent.xyz.x + y * tangent.xyz.y + z * tangent.xyz.z), tangent.w, to.tangents + first);
  }
}

float extentAlong(std::span<const g3::vec4f> positions, g3::vec3f direction) {
  Float best = splat(-Box::kHuge);
  for (size_t first = 0; first < positions.size(); first += kLanes) {
    const Vec3 p = loadVertices(positions.data(), first, positions.size() - 1).xyz;
    const Float along = p.x * direction.x + p.y * direction.y + p.z * direction.z;
    best = hn::IfThenElse(along > best, along, best);
  }
  return hn::GetLane(hn::MaxOfLanes(kFloats, best));
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(skinVertices);
HWY_EXPORT(extentAlong);

void skinVertices(const Geometry& geometry, const g3::mat4f* joints, SkinnedArrays<const g3::vec4f> from,
                  SkinnedArrays<g3::vec4f> to, size_t first, size_t count) {
  HWY_DYNAMIC_DISPATCH(skinVertices)(geometry, joints, from, to, first, count);
}

float extentAlong(std::span<const g3::vec4f> positions, g3::vec3f direction) {
  return HWY_DYNAMIC_DISPATCH(extentAlong)(positions, direction);
}

}  // namespace meshkiln::render
#endif
