#include "meshkiln/rigid_blend.hpp"

#include "tests/support/support.hpp"

namespace meshkiln::g3 {
namespace {

vec3f blended(const SkinBlend& blend, const mat4f& first, const mat4f& second, float share, vec3f point) {
  const mat4f joints[] = {first, second};
  const auto influenceAt = [share](uint32_t slot) { return Influence{slot, slot == 0 ? 1 - share : share}; };
  return blendRigidly(blend, 2, influenceAt, joints).transformPoint(point);
}

TEST(RigidBlend, SphericalFollowsMmdsFormula) {
  const vec3f centre{0.1f, 2, 0}, r0{0, 1.5f, 0.1f}, r1{0.2f, 2.6f, 0}, point{0.5f, 2.1f, -0.3f}, axis{1, 2, 0};
  const mat4f first = mat4f::translation(1, 0, 0) * mat4f::rotation(0.2f, axis);
  const mat4f second = mat4f::translation(0, 3, 1) * mat4f::rotation(1.7f, axis);
  const float w1 = 0.3f, w0 = 1 - w1;
  const vec3f middle = r0 * w0 + r1 * w1;
  const vec3f expected = mat4f::rotation(0.2f + 1.5f * w1, axis).transformDir(point - centre) +
                         first.transformPoint(centre + (r0 - middle) / 2) * w0 +
                         second.transformPoint(centre + (r1 - middle) / 2) * w1;
  // Whatever scales or mirrors the whole skeleton must do the same to the result.
  for (const mat4f& placement : {mat4f::identity(), mat4f::scaling(2, 2, -2)}) {
    const vec3f actual =
        blended({SkinMethod::Spherical, centre, (r0 - r1) / 2}, placement * first, placement * second, w1, point);
    EXPECT_LT(length(actual - placement.transformPoint(expected)), 1e-5f);
  }
}

TEST(RigidBlend, DualQuaternionsTwistAboutAnAxisWithoutPinching) {
  const auto twist = [](float radians) {
    return mat4f::translation(5, radians, 0) * mat4f::rotation(radians, {0, 1, 0}) * mat4f::translation(-5, 0, 0);
  };
  const vec3f actual = blended({SkinMethod::DualQuaternion}, twist(0), twist(3), 0.5f, {6, 0, 0});
  EXPECT_LT(length(actual - twist(1.5f).transformPoint({6, 0, 0})), 1e-5f);
}

}  // namespace
}  // namespace meshkiln::g3
