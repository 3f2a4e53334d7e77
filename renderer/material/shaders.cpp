// Compiles every shading mode, and the shaders that the renderer uses itself, for each instruction set.
#include "renderer/material/shaders.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/material/shaders.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/light/shadow-inl.hpp"
#include "renderer/material/extension-inl.hpp"
#include "renderer/material/planes-inl.hpp"
#include "shading_modes-inl.hpp"  // Made by CMake from the files in modes/. It defines MESHKILN_MODE_SHADERS.

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

template <class... Shaders>
struct ModeTable {
  static constexpr ShadingMode kModes[] = {Shaders::kMode...};
  static constexpr ShadeFunction kFunctions[] = {runShader<Shaders>...};
};
using Modes = ModeTable<MESHKILN_MODE_SHADERS>;

struct AlphaTestShader {
  const ShaderUniforms& uniforms;

  uint32_t needs() const {
    return uniforms.needsFor({g3::MapRole::BaseColor}) | Needs::kOnlyAlpha |
           (uniforms.draw.stippled ? Needs::kSecondUv : 0);
  }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    Float kept = hn::IfThenElseZero(uniforms.alpha(fragments) >= splat(uniforms.draw.alphaCutoff), splat(1.0f));
    if (uniforms.draw.stippled) stipple(fragments, kept);
    return {gray(0), kept};
  }

  /// Clear glass keeps one or two of the four pixels of a shadow map's texel, and so casts that share of a shadow.
  HWY_NOINLINE void stipple(const Fragments& fragments, Float& kept) const {
    using enum g3::MapRole;
    const LayerReader reader(uniforms, fragments);
    const g3::Appearance& surface = uniforms.surface;
    const Float clear = reader.red(Transmission, surface.transmission) *
                        (1.0f - reader.data(MetallicRoughness, {0, 0, surface.metallic}).z);
    const float tint = (surface.baseColor.r + surface.baseColor.g + surface.baseColor.b) / 3;
    const Int x = fragments.column() & splat(1), y = fragments.row() & splat(1);
    const Float threshold = toFloat(hn::ShiftLeft<1>(x ^ y) + y) * 0.25f;
    kept = hn::IfThenElseZero(threshold <= mulAdd(clear, -0.8f * tint, 1.0f), kept);
  }
};

struct HoldoutShader {
  const ShaderUniforms& uniforms;

  uint32_t needs() const { return 0; }
  HWY_INLINE Vec4 operator()(const Fragments&) const { return {gray(0), splat(0.0f)}; }
};

struct OutlineShader {
  const ShaderUniforms& uniforms;

  uint32_t needs() const { return 0; }
  HWY_INLINE Vec4 operator()(const Fragments&) const {
    const g3::colorf& color = uniforms.surface.outlineColor;
    return {srgbFromLinear(saturate(splat(g3::vec3f{color.r, color.g, color.b}))), splat(1.0f)};
  }
};

/// Black, and as opaque as the shadow on it is deep. Its base-colour map is the contact shadow. An environment's
/// brightest part adds its own; a studio's does not, so that the model stands in the middle of its shadow.
struct GroundShader {
  const ShaderUniforms& uniforms;

  uint32_t needs() const { return uniforms.needsFor({g3::MapRole::BaseColor}) | Needs::kOnlyAlpha; }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    constexpr float kKeyDarkness = 0.25f;
    const FrameUniforms& frame = uniforms.frame;
    Float light = 1.0f - uniforms.alpha(fragments);
    if (frame.shadow != nullptr && frame.settings->environment != nullptr)
      light =
          light * mulAdd(lightThrough(*frame.shadow, fragments.position(), gray(0)), kKeyDarkness, 1 - kKeyDarkness);
    const TexCoords uv = fragments.uv(0);
    return {gray(0), (1.0f - light) * groundFade(square(mulAdd(uv.u, 2, -1)) + square(mulAdd(uv.v, 2, -1)),
                                                 fragments.frameDistance())};
  }
};

ShadeFunction shaderOf(int mode) { return Modes::kFunctions[mode]; }
void shadeAlphaTest(const FrameUniforms& frame, Batch& batch) {
  runShader<AlphaTestShader, Overlays::None>(frame, batch);
}
void shadeOutline(const FrameUniforms& frame, Batch& batch) { runShader<OutlineShader>(frame, batch); }
void shadeGround(const FrameUniforms& frame, Batch& batch) { runShader<GroundShader>(frame, batch); }

void shadeHoldout(const FrameUniforms& frame, Batch& batch) { runShader<HoldoutShader>(frame, batch); }
void shadePlanes(const FrameUniforms& frame, Batch& batch) { writePlanes(frame, batch); }

void shadeSky(const FrameUniforms& frame, int x, int y, Batch& batch) {
  const Surroundings surroundings(frame);
  for (int first = 0; first < kTileSide; first += kLanes) {
    const Float across = toFloat(laneIndex() + splat(x + first)) + 0.5f;
    const Vec3 direction = towardsEye(frame.viewport, across, splat(static_cast<float>(y) + 0.5f)) * -1.0f;
    const Vec3 radiance = surroundings.sharp(direction);
    const Vec4 color{develop(frame, radiance), splat(1.0f)};
    if (frame.linear)
      storeLight(color, batch.light + first);
    else
      PackedLanes::pack(color).store(batch.colors + first);
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(shaderOf);
HWY_EXPORT(shadeAlphaTest);
HWY_EXPORT(shadeOutline);
HWY_EXPORT(shadeGround);
HWY_EXPORT(shadeHoldout);
HWY_EXPORT(shadePlanes);
HWY_EXPORT(shadeSky);

ShadeFunction shaderOf(int mode) { return HWY_DYNAMIC_DISPATCH(shaderOf)(mode); }
void shadeAlphaTest(const FrameUniforms& frame, Batch& batch) { HWY_DYNAMIC_DISPATCH(shadeAlphaTest)(frame, batch); }
void shadeOutline(const FrameUniforms& frame, Batch& batch) { HWY_DYNAMIC_DISPATCH(shadeOutline)(frame, batch); }
void shadeGround(const FrameUniforms& frame, Batch& batch) { HWY_DYNAMIC_DISPATCH(shadeGround)(frame, batch); }
void shadeHoldout(const FrameUniforms& frame, Batch& batch) { HWY_DYNAMIC_DISPATCH(shadeHoldout)(frame, batch); }
void shadePlanes(const FrameUniforms& frame, Batch& batch) { HWY_DYNAMIC_DISPATCH(shadePlanes)(frame, batch); }
void shadeSky(const FrameUniforms& frame, int x, int y, Batch& batch) {
  HWY_DYNAMIC_DISPATCH(shadeSky)(frame, x, y, batch);
}

std::span<const ShadingMode> shadingModes() { return HWY_NAMESPACE::Modes::kModes; }

std::optional<int> findShadingMode(std::string_view name) {
  const std::span<const ShadingMode> modes = shadingModes();
  const auto found = std::ranges::find(modes, name, &ShadingMode::name);
  return found != modes.end() ? std::optional(static_cast<int>(found - modes.begin())) : std::nullopt;
}

}  // namespace meshkiln::render
#endif
