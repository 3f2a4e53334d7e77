#include "renderer/trace/embree.hpp"

#include <dlfcn.h>

#include <stdexcept>

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln::render {

namespace {

Embree loadEmbree() {
  const std::string file = "libembree" + std::to_string(RTC_VERSION_MAJOR) + ".so." + std::to_string(RTC_VERSION_MAJOR);
  void* const library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(std::string("Embree cannot be loaded: ") + dlerror());
  const auto find = [&](const char* name) {
    void* const function = dlsym(library, name);
    if (function == nullptr) throw std::runtime_error(file + " has no " + name);
    return function;
  };
  Embree embree;
#define MESHKILN_FIND(name) embree.name = reinterpret_cast<decltype(embree.name)>(find(#name));
  MESHKILN_EMBREE_FUNCTIONS(MESHKILN_FIND)
#undef MESHKILN_FIND
  embree.device = embree.rtcNewDevice(nullptr);
  if (embree.device == nullptr) throw std::runtime_error("Embree cannot run on this processor");
  return embree;
}

}  // namespace

const Embree& Embree::get() {
  static const Embree embree = loadEmbree();
  return embree;
}

void Embree::check() const {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) throw std::runtime_error("Embree failed with error " + std::to_string(error));
}

#if RTC_VERSION_MAJOR >= 4
void Embree::intersect(RTCScene scene, EmbreeContext& context, RTCRayHit& ray) const {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  rtcInitRayQueryContext(&context);
  arguments.context = &context;
  rtcIntersect1(scene, &ray, &arguments);
}

void Embree::occlude(RTCScene scene, EmbreeContext& context, RTCRay& ray) const {
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  rtcInitRayQueryContext(&context);
  arguments.context = &context;
  rtcOccluded1(scene, &ray, &arguments);
}
#else
void Embree::intersect(RTCScene scene, EmbreeContext& context, RTCRayHit& ray) const {
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &ray);
}

void Embree::occlude(RTCScene scene, EmbreeContext& context, RTCRay& ray) const {
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene, &context, &ray);
}
#endif

void loadTracer() { Embree::get(); }

}  // namespace meshkiln::render
