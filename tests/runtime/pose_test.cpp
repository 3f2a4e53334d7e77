#include <cmath>

#include "pipeline/bake/bake.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "tests/support/support.hpp"

namespace meshkiln {
namespace {

void expectNear(vec3f actual, vec3f expected) {
  EXPECT_LT(length(actual - expected), 1e-5f) << actual.x << ' ' << actual.y << ' ' << actual.z;
}

/// Node 1 is the parent of node 0, which stands one unit along x.
Document arm(std::vector<Track> tracks) {
  Document document{.scenes = {{.roots = {1}}}, .nodes = {{.name = "Hand"}, {.name = "Shoulder", .children = {0}}}};
  document.nodes[0].transform.translation = {1, 0, 0};
  document.clips.push_back({"Move", 3, std::move(tracks)});
  return document;
}

vec3f handAt(const Document& document, float seconds) {
  return HostPose(bake(document).model(), 0, seconds).world[0].column(3);
}

TEST(Pose, InterpolatesAsGltfDoesAndHoldsAtTheEnds) {
  const Document linear = arm({{0, TrackTarget::Translation, Interpolation::Linear, {1, 3}, {2, 0, 0, 6, 0, 0}}});
  expectNear(handAt(linear, -1), {2, 0, 0});
  expectNear(handAt(linear, 1.5f), {3, 0, 0});
  expectNear(handAt(linear, 9), {6, 0, 0});

  const Document step = arm({{0, TrackTarget::Translation, Interpolation::Step, {1, 3}, {2, 0, 0, 6, 0, 0}}});
  expectNear(handAt(step, 2.99f), {2, 0, 0});
  expectNear(handAt(step, 3), {6, 0, 0});

  // x = t^3 has slopes of 3 and 27 at these keys, and a Hermite spline reproduces a cubic.
  const Document cubic = arm({{0,
                               TrackTarget::Translation,
                               Interpolation::Cubic,
                               {1, 3},
                               {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}}});
  expectNear(handAt(cubic, 1.5f), {3.375f, 0, 0});
}

TEST(Pose, TurnsAtConstantSpeedAlongTheShorterArc) {
  const quatf end = quatf::rotation(3, {0, 0, 1});
  const Document document =
      arm({{1, TrackTarget::Rotation, Interpolation::Linear, {0, 3}, {0, 0, 0, 1, 0, 0, -end.z, -end.w}}});
  for (const float angle : {0.1f, 0.7f, 1.5f, 2.9f})
    expectNear(handAt(document, angle), {std::cos(angle), std::sin(angle), 0});
}

TEST(Pose, BlendsWhatOnlyOneClipMovesWithTheRestPose) {
  Document document = arm({{0, TrackTarget::Translation, Interpolation::Step, {0}, {5, 0, 0}}});
  const quatf turn = quatf::rotation(2, {0, 0, 1});
  document.clips.push_back({"Turn", 0, {{1, TrackTarget::Rotation, Interpolation::Step, {0}, {0, 0, turn.z, turn.w}}}});
  const BakedModel baked = bake(document);
  HostPose first(baked.model(), 0), second(baked.model(), 1);
  g3::blendPose(baked.model(), first.view(), second.view(), 0.25f);
  g3::updateWorld(baked.model(), first.view());
  expectNear(first.world[0].column(3), vec3f{std::cos(0.5f), std::sin(0.5f), 0} * 4);
}

TEST(Pose, MorphsThenSkinsAndIgnoresTheSkinnedNodesOwnTransform) {
  Document document = arm({{0, TrackTarget::Translation, Interpolation::Step, {0}, {1, 4, 0}},
                           {2, TrackTarget::MorphWeights, Interpolation::Linear, {0, 2}, {0, 1}}});
  document.nodes.push_back({.transform = {.translation = {100, 0, 0}}, .mesh = 0, .skin = 0});
  document.scenes[0].roots.push_back(2);
  document.skins.push_back({"", {1, 0}, {mat4f::identity(), mat4f::translation(-1, 0, 0)}});
  const Primitive points{.topology = Topology::Points,
                         .indices = {0, 1},
                         .positions = {{0, 0, 0}, {1, 0, 0}},
                         .influences = 2,
                         .joints = {0, 1, 0, 1},
                         .weights = {1, 0, 0.75f, 0.25f},
                         .targets = {{.vertices = {1}, .positions = {{0, 0, 6}}}}};
  document.meshes.push_back({"", {points}, {{"Lift"}}});
  std::vector<vec3f> posed;
  forEachPosedPrimitive(bake(document).model(), 0, 0, 1, [&](const g3::PosedPrimitive& primitive) {
    posed = {primitive.position(0), primitive.vertex(1).position};
  });
  ASSERT_EQ(posed.size(), 2u);
  expectNear(posed[0], {0, 0, 0});
  expectNear(posed[1], {1, 1, 3});
}

}  // namespace
}  // namespace meshkiln
