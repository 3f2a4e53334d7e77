#include "renderer/trace/paths.hpp"

#include "renderer/trace/sequence.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/trace/paths.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/trace/light_choice-inl.hpp"
#include "renderer/trace/scattering-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

namespace {

/// A Vec4 in memory, so that single lanes can be read.
struct SpilledLanes {
  alignas(64) g3::vec4f fours[kLanes];

  HWY_INLINE void set(const Vec3& xyz, Float w) { storeFours({xyz, w}, fours); }
  const g3::vec4f& operator[](int lane) const { return fours[placeOfFour(lane)]; }
  g3::vec3f xyz(int lane) const { return xyzOf((*this)[lane]); }
};

/// The pairs of numbers that a bounce takes from the sequence. Those before are the camera's.
enum class Use : uint32_t { Direction = 2, Sky, LobeAndLamp, Count };

/// One bounce of all the paths that have not ended.
class Wave {
 public:
  Wave(const TraceScene& scene, std::span<Path> paths)
      : scene_(scene), frame_(scene.frame), paths_(paths), hits_(paths.size()) {}

  void run(std::span<const Ray> cameraRays) {
    for (uint32_t path = 0; path < paths_.size(); ++path) record(path, scene_.rays.seenByCamera(cameraRays[path]));
    for (; !struck_.empty(); ++bounce_) {
      std::ranges::sort(struck_);
      going_.clear();
      for (size_t first = 0; first < struck_.size();) first += shadeBatch(std::span(struck_).subspan(first));
      struck_.clear();
      escaped_.clear();
      for (const uint32_t index : going_) {
        const Path& path = paths_[index];
        const float chance = unitOfBits(mixBits(path.seed ^ mixBits(path.index << 8 | static_cast<uint32_t>(bounce_))));
        record(index, scene_.rays.nearestHit(
                          {.origin = xyzOf(path.origin), .direction = xyzOf(path.direction), .chance = chance}));
      }
      for (size_t first = 0; first < escaped_.size(); first += kLanes) addSky(std::span(escaped_).subspan(first));
    }
  }

 private:
  /// The paths in a vector. Spare lanes repeat the last.
  struct Lanes {
    Path* paths[kLanes];
    uint32_t indices[kLanes];
    int count;

    HWY_INLINE Vec4 load(g3::vec4f Path::*member) const {
      return loadFours([&](int lane) MESHKILN_INLINE { return &(paths[lane]->*member).x; });
    }

    template <class Read>
    HWY_INLINE Vec4 gather(const Read& read) const {
      g3::vec4f values[kLanes];
      for (int lane = 0; lane < kLanes; ++lane) values[lane] = read(*paths[lane], indices[lane]);
      return loadFours([&](int lane) MESHKILN_INLINE { return &values[lane].x; });
    }
  };

  /// The low half of a key is a path's index.
  template <class Key>
  Lanes lanesOf(std::span<Key> keys) const {
    Lanes lanes;
    lanes.count = static_cast<int>(std::min<size_t>(keys.size(), kLanes));
    for (int lane = 0; lane < kLanes; ++lane) {
      lanes.indices[lane] = static_cast<uint32_t>(keys[std::min(lane, lanes.count - 1)]);
      lanes.paths[lane] = &paths_[lanes.indices[lane]];
    }
    return lanes;
  }

  void record(uint32_t index, const Hit& hit) {
    if (hit.draw == Hit::kNone) return escaped_.push_back(index);
    hits_[index] = hit;
    Path& path = paths_[index];
    path.face =
        withW(hit.face * (1 / (std::fabs(hit.face.x) + std::fabs(hit.face.y) + std::fabs(hit.face.z))), hit.distance);
    path.origin.w += path.throughput.w * hit.distance;
    struck_.push_back(uint64_t{hit.draw} << 32 | index);
  }

  void addLight(Path& path, g3::vec3f light) const {
    const float brightest = std::max({light.x, light.y, light.z});
    if (!(brightest > 0 && brightest < Box::kHuge)) return;
    path.light += path.diffuseBounces > 0 && brightest > scene_.brightestBounce
                      ? light * (scene_.brightestBounce / brightest)
                      : light;
  }

  HWY_NOINLINE void addSky(std::span<uint32_t> indices) {
    const Lanes lanes = lanesOf(indices);
    const Vec4 direction = lanes.load(&Path::direction);
    const Vec4 view = lanes.gather([](const Path& path, uint32_t) { return withW(path.view, path.seesPage ? 1 : 0); });
    const Surroundings surroundings(frame_);
    const Vec3 radiance = surroundings.sharp(direction.xyz);
    const Float share = 1.0f - hn::IfThenElseZero(direction.w > splat(0.0f),
                                                  skyShare(skyProbabilityOf(scene_, direction.xyz), direction.w));
    const Float page =
        frame_.background.environment ? splat(0.0f) : view.w * (1.0f - pastThePage(dot(view.xyz, direction.xyz)));
    SpilledLanes light;
    light.set(lanes.load(&Path::throughput).xyz * radiance * (share * (1.0f - page)), page);
    for (int lane = 0; lane < lanes.count; ++lane) {
      Path& path = *lanes.paths[lane];
      addLight(path, light.xyz(lane));
      if (bounce_ == 0) path.sky.reached += path.skyAhead;
      if (light[lane].w > 0) path.uncovered = xyzOf(path.throughput) * light[lane].w;
    }
  }

  /// Shades the leading hits of `keys` that lie on one draw, and returns their number.
  HWY_NOINLINE size_t shadeBatch(std::span<uint64_t> keys) {
    const SweepDraw& draw = scene_.rays.draws()[keys[0] >> 32];
    int count = 0;
    for (; count < std::min<ptrdiff_t>(std::ssize(keys), Batch::kMaxTriangles) && keys[count] >> 32 == keys[0] >> 32;
         ++count) {
      const auto index = static_cast<uint32_t>(keys[count]);
      batch_.triangles[count] = hits_[index].triangle;
      batch_.fragments[count] = static_cast<uint32_t>(count) << Fragment::kSlotShift;
      places_[count] = {{hits_[index].weight1, hits_[index].weight2, paths_[index].origin.w, 0},
                        paths_[index].direction};
    }
    std::fill_n(batch_.fragments + count, kLanes, batch_.fragments[count - 1]);
    batch_.draw = &draw;
    batch_.triangleCount = batch_.fragmentCount = count;
    batch_.rayHits = places_;
    const Material& material = *draw.source->material;
    const ShaderUniforms uniforms{frame_, draw, material, material.appearance};
    const ExtensionUse use = MaterialLayers::useOf(material);
    StripReader reader(frame_, batch_, surfaceNeeds(uniforms, use));
    for (int first = 0; first < count;)
      for (const Fragments& fragments : reader.read(first))
        shade(uniforms, use, fragments, lanesOf(keys.first(count).subspan(std::exchange(first, first + kLanes))));
    return static_cast<size_t>(count);
  }

  /// Where rays leave a surface: far enough off it that rounding does not bring them back.
  struct Exit {
    Vec3 position, offset;

    HWY_INLINE Exit(const Vec3& at, const Vec4& face) : position(at) {
      offset = face.xyz * (mulAdd(face.w, 0.1f, largest({hn::Abs(at.x), hn::Abs(at.y), hn::Abs(at.z)})) * 0x1p-17f);
    }
    HWY_INLINE Vec3 towards(const Vec3& direction) const {
      return mulAdd(offset, hn::CopySign(splat(1.0f), dot(direction, offset)), position);
    }
  };

  HWY_NOINLINE void shade(const ShaderUniforms& uniforms, const ExtensionUse& use, const Fragments& fragments,
                          const Lanes& lanes) {
    const g3::Appearance& surface = uniforms.surface;
    const Vec4 face = lanes.load(&Path::face);
    SurfacePoint point;
    readSurface(uniforms, fragments, point);
    point.towardsEye = lanes.load(&Path::direction).xyz * -1.0f;
    bendNormal(uniforms, fragments, point);
    // A normal that a map or interpolation has turned away from the ray is turned back to just face it.
    point.normal =
        normalize(mulAdd(point.towardsEye, atLeast(0.02f - dot(point.normal, point.towardsEye), 0), point.normal));
    point.cosView = saturate(dot(point.normal, point.towardsEye));
    if (bounce_ == 0) recordFirstSurface(lanes, point, face.w);
    if (surface.unlit) return addEmission(lanes, point.baseColor);
    const Vec3 state =
        lanes.gather([&](Path& path, uint32_t index) { return enterSurface(surface, hits_[index].back, path); }).xyz;
    Vec3 throughput = lanes.load(&Path::throughput).xyz;
    if (surface.transmission > 0 && surface.thickness > 0)
      throughput = throughput * unabsorbedShare(surface, face.w * state.z);
    Scatterer scatterer;
    scatterer.read(uniforms, use, fragments, point, state.x, state.y);
    if (glows(surface)) addEmission(lanes, emissionOf(uniforms, fragments) * scatterer.emissionKept());
    const auto numbers = [&](Use first, Use second) MESHKILN_INLINE {
      return lanes.gather([&](const Path& path, uint32_t) {
        const g3::vec2f a = pairOf(path, first), b = first == second ? a : pairOf(path, second);
        return g3::vec4f{a.x, a.y, b.x, b.y};
      });
    };
    const Vec4 forLight = numbers(Use::Sky, Use::LobeAndLamp), forDirection = numbers(Use::Direction, Use::Direction);
    const Exit exit(fragments.position(), face);
    const float floor = surface.diffuseTransmission > 0 ? 0.5f : use.litFromBehind ? 0.02f : 0;
    LightChoice light;
    Vec3 value;
    Float probability;
    if (!scatterer.isAllMirrors()) {
      chooseSkyLight(scene_, point.normal, floor, forLight.xyz.x, forLight.xyz.y, light);
      scatterer.evaluate(light.direction, value, probability);
      const Float share = skyShare(light.probability, probability);
      const Vec3 diffuse =
          scatterer.diffuseAlbedo() * (atLeast(dot(point.normal, light.direction), 0) * share * kInversePi);
      castShadowRays(lanes, exit, light, throughput * value * share, bounce_ == 0 ? &diffuse : nullptr);
    }
    if (!frame_.lights.empty()) {
      chooseLamp(frame_, exit.position, point.normal, use.litFromBehind ? 0.5f : 0, forLight.w, light);
      // Only the first surface shows a lamp through itself: the shadow ray has passed any glass behind it.
      if (bounce_ == 0)
        value = scatterer.surface().underLamp(light.direction);
      else
        scatterer.evaluate(light.direction, value, probability);
      castShadowRays(lanes, exit, light, throughput * value, nullptr);
    }
    Bounce bounce;
    scatterer.draw({forLight.xyz.z, forDirection.xyz.x, forDirection.xyz.y}, bounce);
    if (bounce_ == 0) recordOpenSky(lanes, point.normal, scatterer.diffuseAlbedo(), bounce);
    goOn(lanes, exit, bounce, throughput, point.roughness);
  }

  g3::vec2f pairOf(const Path& path, Use use) const {
    return sequence_.pair(
        path.seed, static_cast<uint32_t>(bounce_) * static_cast<uint32_t>(Use::Count) + static_cast<uint32_t>(use),
        path.index);
  }

  /// Returns Scatterer's `eta` and `sharpGloss`, and 1 if the ray came from within. Dispersion leaves one colour.
  static g3::vec4f enterSurface(const g3::Appearance& surface, bool back, Path& path) {
    const float sharpGloss = path.diffuseBounces == 0 ? 1 : 0;
    if (surface.transmission <= 0 || surface.thickness <= 0) return {1, sharpGloss, 0, 0};
    constexpr float kEndlessIor = 1e4f;  // glTF writes an infinite index as 0.
    float ior = surface.ior >= 1 ? surface.ior : kEndlessIor;
    if (const float spread = dispersionSpread(surface); spread > 0) {
      if (path.channel < 0) {
        path.channel = static_cast<int>((path.seed % 3 + path.index) % 3);
        const auto kept = [&](int channel, float value) { return channel == path.channel ? 3 * value : 0; };
        path.throughput = {kept(0, path.throughput.x), kept(1, path.throughput.y), kept(2, path.throughput.z),
                           path.throughput.w};
      }
      ior += spread * static_cast<float>(path.channel - 1);
    }
    return {back ? ior : 1 / ior, sharpGloss, back ? 1.0f : 0.0f, 0};
  }

  HWY_INLINE void recordFirstSurface(const Lanes& lanes, const SurfacePoint& point, Float distance) const {
    SpilledLanes albedo, normal;
    albedo.set(point.baseColor, distance);
    normal.set(point.normal, distance);
    for (int lane = 0; lane < lanes.count; ++lane) {
      Path& path = *lanes.paths[lane];
      path.metSurface = true;
      path.albedo = albedo.xyz(lane);
      path.normal = normal.xyz(lane);
      path.distance = normal[lane].w;
    }
  }

  HWY_NOINLINE void recordOpenSky(const Lanes& lanes, const Vec3& normal, const Vec3& albedo,
                                  const Bounce& bounce) const {
    if (hn::AllTrue(kFloats, largest(albedo) == splat(0.0f))) return;
    Vec3 irradiance;
    sampleSky(scene_.sky.irradiance, scene_.sky.irradianceScale,
              octahedralPlace(transformDirection(frame_.skyFromView, normal)), splat(0.0f), irradiance);
    const Float share = (1.0f - skyShare(skyProbabilityOf(scene_, bounce.direction), bounce.probability)) *
                        atLeast(dot(normal, bounce.direction), 0) * kInversePi;
    const Float weight =
        hn::IfThenElseZero(hn::AndNot(bounce.refracted, bounce.probability > splat(0.0f)), share / bounce.probability);
    SpilledLanes exact, ahead;
    exact.set(albedo * irradiance, weight);
    ahead.set(albedo * Surroundings(frame_).sharp(bounce.direction) * weight, weight);
    for (int lane = 0; lane < lanes.count; ++lane) {
      Path& path = *lanes.paths[lane];
      path.sky.exact = exact.xyz(lane);
      path.skyAhead = ahead.xyz(lane);
      path.sky.open += path.skyAhead;
    }
  }

  HWY_NOINLINE void addEmission(const Lanes& lanes, const Vec3& radiance) const {
    SpilledLanes light;
    light.set(radiance * lanes.load(&Path::throughput).xyz, splat(0.0f));
    for (int lane = 0; lane < lanes.count; ++lane) {
      if (bounce_ == 0)
        lanes.paths[lane]->glow = light.xyz(lane);
      else
        addLight(*lanes.paths[lane], light.xyz(lane));
    }
  }

  /// `share` is what a path takes of the chosen light, and `diffuse`, unless it is null, the part for Path::sky.
  HWY_NOINLINE void castShadowRays(const Lanes& lanes, const Exit& exit, const LightChoice& choice, const Vec3& share,
                                   const Vec3* diffuse) const {
    constexpr float kUnseen = 1e-4f;  // Of exposed light: not worth a ray.
    const Vec3 radiance = share * choice.weight;
    SpilledLanes origin, direction, light, open;
    if (diffuse != nullptr) open.set(*diffuse * choice.weight, choice.distance);
    origin.set(exit.towards(choice.direction), choice.distance);
    direction.set(choice.direction, choice.distance);
    light.set(radiance, largest(radiance) * frame_.exposure);
    for (int lane = 0; lane < lanes.count; ++lane) {
      if (!(light[lane].w > kUnseen)) continue;
      const g3::vec3f passed =
          frame_.settings->shadows
              ? scene_.rays.transmittance({origin.xyz(lane), direction.xyz(lane), 0, origin[lane].w})
              : g3::vec3f{1, 1, 1};
      Path& path = *lanes.paths[lane];
      addLight(path, productOf(light.xyz(lane), passed));
      if (diffuse == nullptr) continue;
      path.sky.open = open.xyz(lane);
      path.sky.reached = productOf(open.xyz(lane), passed);
    }
  }

  /// Gives each path its next ray, unless it ends. A faint one ends by chance, and those that go on count for more.
  HWY_NOINLINE void goOn(const Lanes& lanes, const Exit& exit, const Bounce& bounce, const Vec3& throughput,
                         const Float& roughness) {
    constexpr float kDiffuseSpread = 0.1f, kSurvival = 2;
    SpilledLanes origin, direction, weight, kinds;
    origin.set(exit.towards(bounce.direction), splat(0.0f));
    direction.set(bounce.direction, bounce.probability);
    weight.set(throughput * bounce.weight,
               hn::IfThenElse(bounce.diffuse, splat(kDiffuseSpread), square(roughness) * kDiffuseSpread));
    kinds.set({hn::IfThenElseZero(bounce.diffuse, splat(1.0f)), hn::IfThenElseZero(bounce.refracted, splat(1.0f)),
               splat(0.0f)},
              splat(0.0f));
    for (int lane = 0; lane < lanes.count; ++lane) {
      Path& path = *lanes.paths[lane];
      const bool diffuse = kinds[lane].x > 0, refracted = kinds[lane].y > 0;
      const float strength = std::max({weight[lane].x, weight[lane].y, weight[lane].z});
      const float survival =
          bounce_ == 0 || (path.diffuseBounces == 0 && !diffuse) ? 1 : std::min(strength * kSurvival, 1.0f);
      const bool wasDiffuse = path.diffuseBounces > 0;
      path.diffuseBounces += diffuse ? 1 : 0;
      if (!(strength > 1e-4f && strength < Box::kHuge) || bounce_ >= scene_.mostBounces ||
          path.diffuseBounces > scene_.mostDiffuseBounces ||
          unitOfBits(mixBits(path.seed + mixBits(path.index << 8 | static_cast<uint32_t>(bounce_)))) >= survival)
        continue;
      // The shadow ray of a diffuse bounce has gone through the same glass, so the sky is still shared with it.
      const float probability = !refracted ? direction[lane].w : wasDiffuse ? path.direction.w : 0;
      path.origin = withW(origin.xyz(lane), path.origin.w);
      path.direction = withW(direction.xyz(lane), probability);
      path.throughput = withW(weight.xyz(lane) / survival, path.throughput.w + weight[lane].w);
      path.seesPage = path.seesPage && (refracted || (bounce_ > 0 && !diffuse && hits_[lanes.indices[lane]].back));
      going_.push_back(lanes.indices[lane]);
    }
  }

  const TraceScene& scene_;
  const FrameUniforms& frame_;
  const SampleSequence& sequence_ = SampleSequence::get();
  std::span<Path> paths_;
  int bounce_ = 0;
  Buffer<Hit> hits_;              ///< For each path.
  std::vector<uint64_t> struck_;  ///< A draw's index, then a path's.
  std::vector<uint32_t> escaped_, going_;
  Batch batch_;
  RayHit places_[Batch::kMaxTriangles];
};

}  // namespace

void followPaths(const TraceScene& scene, std::span<const Ray> cameraRays, std::span<Path> paths) {
  Wave(scene, paths).run(cameraRays);
}

void skyRadiance(const FrameUniforms& frame, std::span<const g3::vec3f> directions, g3::vec3f* radiance) {
  const Surroundings surroundings(frame);
  for (size_t first = 0; first < directions.size(); first += kLanes) {
    Vec3 direction;
    hn::LoadInterleaved3(kFloats, &directions[first].x, direction.x, direction.y, direction.z);
    const Vec3 light = surroundings.sharp(direction);
    hn::StoreInterleaved3(light.x, light.y, light.z, kFloats, &radiance[first].x);
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(followPaths);
HWY_EXPORT(skyRadiance);

void followPaths(const TraceScene& scene, std::span<const Ray> cameraRays, std::span<Path> paths) {
  HWY_DYNAMIC_DISPATCH(followPaths)(scene, cameraRays, paths);
}
void skyRadiance(const FrameUniforms& frame, std::span<const g3::vec3f> directions, g3::vec3f* radiance) {
  HWY_DYNAMIC_DISPATCH(skyRadiance)(frame, directions, radiance);
}

}  // namespace meshkiln::render
#endif
