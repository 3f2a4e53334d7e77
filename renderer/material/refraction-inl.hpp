// What is seen through glass: the frame as drawn without it, shifted by refraction and blurred by roughness.
#if defined(MESHKILN_MATERIAL_REFRACTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_REFRACTION_INL
#undef MESHKILN_MATERIAL_REFRACTION_INL
#else
#define MESHKILN_MATERIAL_REFRACTION_INL
#endif

#include "renderer/material/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Linear and premultiplied. Its alpha is less than 1 where a transparent background shows.
HWY_INLINE Vec4 lightBehind(const FrameUniforms& frame, float ior, const SurfacePoint& point,
                            const SurfaceLayers& layers, const Vec3& position) {
  const float eta = ior >= 1 ? 1 / ior : 0;  // glTF writes an infinite index as 0.
  const Float cosInside = hn::Sqrt(1.0f - (1.0f - square(point.cosView)) * (eta * eta));
  const Vec3 inside = point.normal * (point.cosView * eta - cosInside) - point.towardsEye * eta;
  const Vec3 exit = mulAdd(inside, layers.thickness, position);

  const Viewport& viewport = frame.viewport;
  const Float inverseW = viewport.orthographic ? splat(1.0f) : -1.0f / atMost(exit.z, -viewport.zNear);
  const Float u = mulAdd(exit.x * inverseW, viewport.scaleX / static_cast<float>(viewport.width), 0.5f);
  const Float v = mulAdd(exit.y * inverseW, -viewport.scaleY / static_cast<float>(viewport.height), 0.5f);

  const MipChain& chain = frame.backdrop->levels;
  const Float lod =
      layers.transmissionRoughness * kBackdropLevels + backdropLevel(0, static_cast<float>(chain.heights[0]));
  TexelSum<Channels::ColorAlpha> sum;
  filterChain(chain, confine(lod, static_cast<float>(chain.levelCount - 1)), confine(u, 1), confine(v, 1),
              [&](Int texels, Float weight) MESHKILN_INLINE { sum.add(texels, weight); });
  return sum.mean(1);
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
