// Light from all around: the built-in studio or an environment map. Directions are in view space.
#if defined(MESHKILN_LIGHT_SURROUNDINGS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_LIGHT_SURROUNDINGS_INL
#undef MESHKILN_LIGHT_SURROUNDINGS_INL
#else
#define MESHKILN_LIGHT_SURROUNDINGS_INL
#endif

#include "renderer/light/studio.hpp"
#include "renderer/light/uniforms.hpp"
#include "renderer/scene/sampling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// How the studio looks in a surface of some roughness. A softbox is a disc whose rim blurs, measured in one minus the
/// cosine, while its flux stays the same.
struct GlossLobe {
  Float roughness;
  Float steepness, start, brightness;  ///< Of a softbox.
  Float horizonSharpness, panelContrast;

  HWY_INLINE GlossLobe(const StudioRig& rig, Float perceptualRoughness) : roughness(perceptualRoughness) {
    const Float alpha = square(roughness);
    const Float blur = atMost(mulAdd(alpha, mulAdd(alpha, 5, 0.5f), splat(0.008f)), 1.9f);
    const Float core = atLeast(rig.softboxSize - blur, 0), rim = blur + rig.softboxSize;
    const Float width = rim - core, area = mulAdd(core, 1.5f, rim * 0.5f), inverseBoth = 1.0f / (width * area);
    steepness = area * inverseBoth;
    start = (rim - 1.0f) * steepness;
    brightness = width * inverseBoth;
    horizonSharpness = mulAdd(square(square(1.0f - roughness)), 9, 1);
    panelContrast = (1.0f - alpha) * (1.0f - roughness * alpha) * rig.panelContrast;
  }
};

class Surroundings {
 public:
  explicit Surroundings(const FrameUniforms& frame)
      : frame_(frame),
        environment_(frame.settings->environment.get()),
        rig_(rigOf(frame.settings->studio)),
        right_(frame.viewFromSky.column(0)),
        up_(frame.viewFromSky.column(1)),
        back_(frame.viewFromSky.column(2)),
        turned_(!(right_ == g3::vec3f{1, 0, 0} && up_ == g3::vec3f{0, 1, 0})) {
    for (size_t i = 0; i < std::size(softboxes_); ++i)
      softboxes_[i] = frame.viewFromSky.transformDir(rig_.softboxes[i].direction);
  }

  HWY_INLINE GlossLobe lobe(Float roughness) const { return {rig_, roughness}; }

  /// The radiance of a white matt surface. `key` is the share of the key light that is not shadowed.
  HWY_INLINE Vec3 diffuse(const Vec3& normal, Float key) const {
    if (environment_ != nullptr) {
      const Float blocked = (1.0f - key) * atLeast(dot(normal, splat(frame_.keyDirection)), 0);
      return atLeast(lookUp(environment_->diffuse, normal, splat(0.0f)) - splat(environment_->keyDiffuse) * blocked, 0);
    }
    Float sum = dome(turned_ ? dot(normal, splat(up_)) : normal.y);
    HWY_UNROLL(3)
    for (size_t i = 0; i < std::size(softboxes_); ++i) {
      // A wide light wraps a little past the terminator: the cosine's corner is rounded over the light's radius.
      constexpr float kWrap = 0.3f;
      const Float cosine = dot(normal, splat(softboxes_[i]));
      const Float lit = hn::Max(cosine, square(clamp(cosine + kWrap, 0, 2 * kWrap)) * (1 / (4 * kWrap)));
      sum = mulAdd(i == 0 ? lit * key : lit, rig_.softboxes[i].strength, sum);
    }
    return gray(sum);
  }

  /// The mean radiance over a GGX lobe around `reflection`.
  HWY_INLINE Vec3 specular(const Vec3& reflection, const GlossLobe& lobe, Float key) const {
    if (environment_ != nullptr) {
      const Vec3 radiance =
          lookUp(environment_->specular, reflection, lobe.roughness * (Environment::kRoughnessLevels - 1.0f));
      if (frame_.shadow == nullptr) return radiance;
      const Float towardsKey = smoothstep(mulAdd(dot(reflection, splat(frame_.keyDirection)), 2, -0.8f));
      return radiance * hn::NegMulAdd(towardsKey * 0.8f, 1.0f - key, splat(1.0f));
    }
    Float boxes = splat(0.0f);
    HWY_UNROLL(3)
    for (size_t i = 0; i < std::size(softboxes_); ++i) {
      const Float t = saturate(mulAdd(dot(reflection, splat(softboxes_[i])), lobe.steepness, lobe.start));
      boxes = mulAdd(square(t) * (i == 0 ? t * key : t), rig_.softboxes[i].strength, boxes);
    }
    // Three bright panels and three dark ones, by the cosine of three times the azimuth. That adds no diffuse light.
    const auto [x, y, z] =
        turned_ ? Vec3{dot(reflection, splat(right_)), dot(reflection, splat(up_)), dot(reflection, splat(back_))}
                : reflection;
    const Float panel = clamp(x * mulAdd(square(z), -3, square(x)) * mulAdd(lobe.horizonSharpness, 0.2f, 0.8f), -1, 1);
    const Float room = dome(clamp(y * lobe.horizonSharpness, -1, 1));
    return gray(mulAdd(boxes, lobe.brightness, mulAdd(room * panel, lobe.panelContrast, room)));
  }

  /// The radiance in one direction.
  HWY_INLINE Vec3 sharp(const Vec3& direction) const {
    if (environment_ == nullptr) return specular(direction, lobe(splat(0.0f)), splat(1.0f));
    Vec3 radiance;
    sampleSky(environment_->panorama, environment_->scale,
              panoramaPlace(transformDirection(frame_.skyFromView, direction)), splat(0.0f), radiance);
    return radiance;
  }

  /// The mean radiance over a sheen lobe, which is too wide for the studio's shapes to show.
  HWY_INLINE Vec3 sheen(const Vec3& normal, const Vec3& reflection, Float roughness, Float key) const {
    if (environment_ == nullptr) return diffuse(normal, key);
    return lookUp(environment_->sheen, reflection, roughness * (Environment::kRoughnessLevels - 1.0f));
  }

 private:
  HWY_INLINE Float dome(Float height) const {
    return mulAdd(height, (rig_.domeRadiance - rig_.floorRadiance) / 2, (rig_.domeRadiance + rig_.floorRadiance) / 2);
  }

  HWY_INLINE Vec3 lookUp(const MipChain& chain, const Vec3& direction, Float lod) const {
    Vec3 radiance;
    sampleSky(chain, environment_->scale, octahedralPlace(transformDirection(frame_.skyFromView, direction)), lod,
              radiance);
    return radiance;
  }

  const FrameUniforms& frame_;
  const Environment* environment_;
  const StudioRig& rig_;
  g3::vec3f right_, up_, back_;
  bool turned_;  ///< Whether those differ from the view's own axes.
  g3::vec3f softboxes_[3];
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
