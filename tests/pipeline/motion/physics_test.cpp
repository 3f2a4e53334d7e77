#include "pipeline/motion/physics.hpp"

#include "pipeline/import/import.hpp"
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

TEST(Physics, APendulumSwingsWithItsClosedFormsPeriod) {
  constexpr float kUnit = 0.08f, kLength = 0.8f, kRadius = 0.2f, kAngle = 0.1f;
  const quatf tilt = {0, 0, std::sin(kAngle / 2), std::cos(kAngle / 2)};
  Document document{.nodes = {{.children = {1}}, {.transform = {.rotation = tilt}}}};
  document.rigging = {
      .bodies = {{.node = 0, .size = {kRadius, 0, 0}, .collidesWith = 0},
                 {1, {{0, -kLength, 0}}, RigidBody::Shape::Sphere, {kRadius, 0, 0}, RigidBody::Drive::Simulated}},
      .joints = {{{0, 1}, {{{}, {{0, kLength, 0}}}}, {}, {}, {-1, -1, -1}, {1, 1, 1}}},
      .bodyUnit = kUnit};
  NodePoses poses(document);
  const std::unique_ptr<Simulation> simulation = simulateBodies(document.rigging, poses);
  std::vector<int> crossings;
  for (int step = 0, side = 1; step < 600; ++step) {
    poses.rest();
    simulation->step(poses);
    if (poses.local[1].rotation.z * static_cast<float>(side) < 0) crossings.push_back(step), side = -side;
  }
  ASSERT_GE(crossings.size(), 9u);
  const float period = static_cast<float>(crossings[8] - crossings[0]) / 4 / Simulation::kStepsPerSecond;
  EXPECT_NEAR(period / (2 * g3::kPi * std::sqrt((kLength + 0.4f * kRadius * kRadius / kLength) / (98 * kUnit))), 1,
              0.02f);
}

TEST(Physics, ASpringRestsWhereStiffnessAndGravityBalanceOrOnItsCollider) {
  for (const bool isBlocked : {false, true}) {
    Document document{.nodes = {{.children = {1}}, {.children = {2}}, {.transform = {{1, 0, 0}}}},
                      .clips = {{"still", 1}}};
    document.rigging = {
        .colliders = {{0, {1, -0.6f, 0}, {1, -0.6f, 0}, 0.5f}},
        .springs = {{1, {1, 0, 0}, 4, 0.4f, 0, {0, -3, 0}, kNone, isBlocked ? std::vector{0} : std::vector<int>()}}};
    ImportContext context("model.vrm", {.physics = true}, {});
    bakePhysics(document, context);
    NodePoses poses(document);
    poses.sample(document.clips[0], 1);
    EXPECT_NEAR(
        isBlocked ? length(poses.position(2) - vec3f{1, -0.6f, 0}) : length(poses.position(2) - vec3f{0.8f, -0.6f, 0}),
        isBlocked ? 0.5f : 0, 0.01f);
  }
}

TEST(Physics, CorpusHairKeepsItsLengthStaysOutOfTheHeadAndComesToRest) {
  SKIP_WITHOUT_CORPUS();
  const fs::path gene = corpusDir() / "mmd/Gene/Gene_light.pmx";
  ImportSettings settings{.texturesWanted = 0, .motions = {corpusDir() / "mmd/motions/mei_call.vmd"}};
  std::vector<std::string> codes;
  const Document rigid = importModel(gene, settings, [&](const Diagnostic& warning) { codes.push_back(warning.code); });
  EXPECT_EQ(std::ranges::count(codes, "PHYSICS_OFF"), 1);
  settings.physics = true;
  const Document loose = importModel(gene, settings, {});
  EXPECT_TRUE(std::ranges::equal(loose.clips[0].tracks, importModel(gene, settings, {}).clips[0].tracks, {},
                                 &Track::values, &Track::values));

  const auto head = static_cast<int>(std::ranges::find(loose.nodes, "頭", &Node::name) - loose.nodes.begin());
  NodePoses still(rigid), moving(loose), start(loose);
  start.sample(loose.clips[0], 0);
  float farthest = 0;
  for (const float time : frameTimes(loose.clips[0].duration, 15)) {
    still.sample(rigid.clips[0], time);
    moving.sample(loose.clips[0], time);
    for (int node = 0; node < std::ssize(loose.nodes); ++node) {
      if (node == head || !moving.isAbove(head, node)) continue;
      farthest = std::max(farthest, length(moving.position(node) - still.position(node)));
      ASSERT_NEAR(length(moving.local[node].translation), length(still.local[node].translation), 0.01f)
          << loose.nodes[node].name;
      const auto depth = [&](const NodePoses& poses) {
        return length(poses.position(node) - poses.world[head].transformPoint({0, 0.07f, 0}));
      };
      ASSERT_GT(depth(moving), 0.8f * std::min(depth(still), 0.09f)) << loose.nodes[node].name;
      if (time > 0 && time < 0.1f) {
        EXPECT_LT(length(moving.position(node) - start.position(node)), 0.01f) << "at rest when the clip starts";
      }
    }
  }
  EXPECT_GT(farthest, 0.01f);
}

using Vrm = SquareTest;

TEST_F(Vrm, AnExpressionTintsItsMToonMaterial) {
  nlohmann::json model = json("square.gltf");
  model["extensionsUsed"] = {"VRMC_vrm", "VRMC_materials_mtoon"};
  model["materials"][0]["extensions"]["VRMC_materials_mtoon"] = {{"shadeColorFactor", {0.5, 0.25, 0}}};
  model["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"]["materialColorBinds"][0] = {
      {"material", 0}, {"type", "color"}, {"targetValue", {1, 0, 0, 1}}};
  const fs::path file = dir.write("a.gltf", model.dump());
  const g3::Appearance surface = importModel(file, {.expressions = {{"Happy", 0.5f}}}, {}).materials[0].surface;
  EXPECT_EQ(surface.baseColor.g, 0.5f);
  EXPECT_EQ(surface.shadeColor.y * surface.mtoon, 0.25f);
  EXPECT_THAT(fail(2, "meshkiln render a.gltf -o a.png --expression sad"), HasSubstr("It has happy"));
}

}  // namespace
}  // namespace meshkiln::test
