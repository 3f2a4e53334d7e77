#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

using Inspection = SquareTest;

TEST_F(Inspection, ShowsEveryParameterThatIsNotAtItsDefault) {
  nlohmann::json model = nlohmann::json::parse(slidingSquare(
      R"({"extensions": {"KHR_materials_iridescence": {"iridescenceFactor": 0.25}, "KHR_materials_sheen": {"sheenColorFactor": [1, 0.5, 0]}}})"));
  model["extensionsUsed"] = {"KHR_materials_iridescence", "KHR_materials_sheen"};
  dir.write("square.gltf", model.dump());
  EXPECT_THAT(succeed("meshkiln inspect square.gltf"),
              testing::AllOf(HasSubstr("iridescence 0.25"), HasSubstr("sheenColor (1, 0.5, 0)"),
                             Not(HasSubstr("clearcoat")), Not(HasSubstr("Humanoid"))));
}

TEST_F(Inspection, ShowsTheHumanoidOfACorpusCharacter) {
  SKIP_WITHOUT_CORPUS();
  const std::string facts = succeed("meshkiln inspect --format json " + (corpusDir() / "gltf/CesiumMan.glb").string());
  EXPECT_TRUE(matchesSchema(facts, "inspect"));
  EXPECT_EQ(nlohmann::json::parse(facts)["humanoid"]["bones"]["leftUpperLeg"], "leg_joint_L_1");
}

}  // namespace
}  // namespace meshkiln::test
