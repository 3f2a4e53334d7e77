#include "tasks/options/world_file.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

Easing easingNamed(const std::string& name) {
  return easingAt(std::ranges::find(easingNames(), name) - easingNames().begin());
}

std::unique_ptr<Stage> worldOf(const std::string& json) {
  const SettingsFile file((sourceDir() / "samples/job.json").string(), json, 1);
  return stageWorld(readWorld(file, file.root()), {}, {}, {});
}

render::DrawList drawsAt(const Stage& stage, double seconds) {
  render::DrawList list;
  stage.addTo(list, seconds);
  return list;
}

MATCHER_P3(NearPoint, x, y, z, "") { return g3::length(arg - g3::vec3f{float(x), float(y), float(z)}) < 1e-4f; }

TEST(Easing, MatchesThePublishedCurves) {
  EXPECT_NEAR(easingNamed("out-back")(0.5), 1.0876975, 1e-7);
  EXPECT_NEAR(easingNamed("in-out-back")(0.25), -0.0996818, 1e-7);
  EXPECT_NEAR(easingNamed("in-out-cubic")(0.25), 0.0625, 1e-12);
  EXPECT_NEAR(easingNamed("out-bounce")(0.5), 0.765625, 1e-12);
  EXPECT_NEAR(easingNamed("out-elastic")(0.5), 1.015625, 1e-12);
  for (const std::string& name : easingNames()) {
    EXPECT_NEAR(easingNamed(name)(1e-7), 0, 2e-3) << name;
    EXPECT_NEAR(easingNamed(name)(1 - 1e-7), 1, 2e-3) << name;
  }
}

TEST(World, AnActorFollowsTheEquationsOfMotionWhileItLives) {
  const auto world = worldOf(R"({"duration": 9, "actors": [{"shape": "cube", "birth": 1, "lifetime": 3, "scale": 2,
    "position": [1, 0, 0], "velocity": [0, 5, 0], "acceleration": [0, -2, 1], "grow": {"duration": 0.5, "easing": "out-back"},
    "rotation": {"axis": [0, 0, 3], "angle": 10, "velocity": 30, "acceleration": 10}}]})");
  EXPECT_TRUE(drawsAt(*world, 0.99).draws.empty());
  EXPECT_TRUE(drawsAt(*world, 4).draws.empty());
  EXPECT_NEAR(g3::length(drawsAt(*world, 1.25).draws.at(0).worldFromLocal.column(0)), 2 * 1.0876975, 1e-5);
  const g3::mat4f placed = drawsAt(*world, 3).draws.at(0).worldFromLocal;
  EXPECT_THAT(placed.column(3), NearPoint(1, 6, 2));
  EXPECT_THAT(placed.column(0), NearPoint(0, 2, 0));
}

TEST(World, AnEmittersActorsKeepTheirRandomValuesFromFrameToFrame) {
  const std::string emitter = R"("emitters": [{"interval": 0.25, "actor": {"shape": "tetrahedron", "lifetime": 1,
    "position": {"min": [2, 0, 0], "max": [3, 0, 0]}}}]})";
  const auto world = worldOf(R"({"duration": 99, )" + emitter);
  const render::DrawList late = drawsAt(*world, 50.3), early = drawsAt(*world, 50.1);
  ASSERT_EQ(early.draws.size(), 4u);
  EXPECT_EQ(early.draws[1].worldFromLocal, late.draws.at(0).worldFromLocal);
  EXPECT_EQ(early.draws[1].objectId, late.draws[0].objectId);
  EXPECT_NE(early.draws[0].worldFromLocal, early.draws[1].worldFromLocal);
  for (const render::Draw& draw : early.draws) EXPECT_NEAR(draw.worldFromLocal.column(3).x, 2.5, 0.5);
  EXPECT_NE(drawsAt(*worldOf(R"({"duration": 99, "seed": 1, )" + emitter), 50.1).draws.at(0).worldFromLocal,
            early.draws[0].worldFromLocal);
}

TEST(World, NodeOverridesTurnAndHideOnlyTheNamedPart) {
  const auto windmill = [](const std::string& nodes) {
    return worldOf(R"({"duration": 9, "actors": [{"model": "windmill.glb", "nodes": )" + nodes + "}]}");
  };
  const auto spinning = windmill(R"({"Blades": {"spin": {"axis": [0, 0, 1], "velocity": 90}}})"),
             bare = windmill(R"({"Blades": {"hide": true}})");
  const render::DrawList before = drawsAt(*spinning, 0), after = drawsAt(*spinning, 1);
  size_t turned = 0;
  for (size_t i = 0; i < before.draws.size(); ++i)
    turned += before.draws[i].worldFromLocal == after.draws[i].worldFromLocal ? 0 : 1;
  EXPECT_GT(turned, 0u);
  EXPECT_EQ(drawsAt(*bare, 0).draws.size(), before.draws.size() - turned);
}

TEST(World, AClipLoopsAtItsSpeedAndOffset) {
  EXPECT_FLOAT_EQ((Playback{.speed = 2, .offset = 0.25f}.secondsAt(1, 2)), 0.25f);
  EXPECT_FLOAT_EQ((Playback{.speed = -1}.secondsAt(0.5, 2)), 1.5f);
  EXPECT_FLOAT_EQ((Playback{.loop = false}.secondsAt(5, 2)), 5);
}

TEST(World, TheCameraEasesBetweenKeysAndHoldsAtTheEnds) {
  const auto world = worldOf(R"({"duration": 9, "actors": [{"shape": "plane"}],
    "camera": [{"time": 1, "eye": [0, 0, 4]}, {"time": 3, "eye": [8, 0, 4], "easing": "in-quad"}]})");
  const auto eyeAt = [&](double seconds) { return world->cameraAt(seconds).value().worldFromCamera.column(3); };
  EXPECT_THAT(eyeAt(0), NearPoint(0, 0, 4));
  EXPECT_THAT(eyeAt(2), NearPoint(2, 0, 4));
  EXPECT_THAT(eyeAt(7), NearPoint(8, 0, 4));
}

TEST(World, TakesAnActorTypeOfOnesOwn) {
  struct Firefly : Actor {
    void draw(render::DrawList& list, double age, uint32_t) const override {
      list.lights.push_back({{.intensity = float(age)}, g3::mat4f::identity()});
    }
  };
  World world(9);
  world.add(Emitter{.interval = 2, .count = 2, .longestStay = HUGE_VAL, .spawn = [](Random&, uint32_t) {
                      return std::make_unique<Firefly>();
                    }});
  const render::DrawList list = drawsAt(world, 7);
  ASSERT_EQ(list.lights.size(), 2u);
  EXPECT_EQ(list.lights[1].light.intensity, 5);
}

TEST(World, BuiltInShapesFaceOutwards) {
  for (const BuiltInShape shape : {BuiltInShape::Tetrahedron, BuiltInShape::Cube, BuiltInShape::Sphere}) {
    const Primitive mesh = makeShape(shape, {}).meshes[0].primitives[0];
    double volume = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3)
      volume += g3::dot(mesh.positions[mesh.indices[i]],
                        g3::cross(mesh.positions[mesh.indices[i + 1]], mesh.positions[mesh.indices[i + 2]])) /
                6;
    EXPECT_NEAR(volume,
                shape == BuiltInShape::Cube     ? 1
                : shape == BuiltInShape::Sphere ? g3::kPi / 6
                                                : std::sqrt(2) / 12,
                0.005);
  }
}

}  // namespace
}  // namespace meshkiln::test
