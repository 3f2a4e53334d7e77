// Linear depth along the view's axis: 65535 at the front of the scene's bounding sphere, 1 at its back.

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::depth {

struct Shader {
  static constexpr ShadingMode kMode{
      .name = "depth", .summary = "linear depth in 16 bits, nearest brightest", .exact = true, .gray16 = true};

  const ShaderUniforms& uniforms;

  uint32_t needs() const { return 0; }

  HWY_INLINE Vec4 operator()(const Fragments& fragments) const {
    const FrameUniforms& frame = uniforms.frame;
    const Float nearness = (frame.farthestDepth - fragments.depth()) * (1 / (frame.farthestDepth - frame.nearestDepth));
    return {gray(clamp(nearness, 1.0f / 65535, 1)), splat(1.0f)};
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::depth
HWY_AFTER_NAMESPACE();
