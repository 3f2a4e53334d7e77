// Embree, which is loaded when a frame is first traced: it is large, and most runs never need it.
#pragma once

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace meshkiln::render {

#define MESHKILN_EMBREE_FUNCTIONS(EACH)       \
  EACH(rtcNewDevice)                          \
  EACH(rtcGetDeviceError)                     \
  EACH(rtcNewScene)                           \
  EACH(rtcSetSceneFlags)                      \
  EACH(rtcCommitScene)                        \
  EACH(rtcReleaseScene)                       \
  EACH(rtcNewGeometry)                        \
  EACH(rtcSetNewGeometryBuffer)               \
  EACH(rtcSetGeometryIntersectFilterFunction) \
  EACH(rtcSetGeometryOccludedFilterFunction)  \
  EACH(rtcCommitGeometry) EACH(rtcAttachGeometryByID) EACH(rtcReleaseGeometry) EACH(rtcIntersect1) EACH(rtcOccluded1)

#if RTC_VERSION_MAJOR >= 4
using EmbreeContext = RTCRayQueryContext;
#else
using EmbreeContext = RTCIntersectContext;
#endif

/// Its functions and one device, which last as long as the process.
struct Embree {
#define MESHKILN_DECLARE(name) decltype(&::name) name = nullptr;
  MESHKILN_EMBREE_FUNCTIONS(MESHKILN_DECLARE)
#undef MESHKILN_DECLARE
  RTCDevice device = nullptr;

  /// Throws std::runtime_error if it cannot be loaded.
  static const Embree& get();

  /// Throws for an error that a call from this thread has left.
  void check() const;

  // Versions 3 and 4 differ in how these take their context.
  void intersect(RTCScene scene, EmbreeContext& context, RTCRayHit& ray) const;
  void occlude(RTCScene scene, EmbreeContext& context, RTCRay& ray) const;
};

}  // namespace meshkiln::render
