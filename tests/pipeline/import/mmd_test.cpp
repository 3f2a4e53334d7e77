#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "base/text/unicode.hpp"
#include "pipeline/bake/bake.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/import/common/context.hpp"
#include "tests/pipeline/import/mmd_files.hpp"
#include "tests/support/random_document.hpp"

namespace meshkiln::test {
namespace {

/// Back from our axes and metres.
vec3f inMmdUnits(vec3f point) { return vec3f{point.x, point.y, -point.z} / 0.08f; }

/// A model with its motions, of which the first is played.
struct Dancer {
  BakedModel baked;
  const g3::Model& model = baked.model();

  Dancer(const fs::path& path, std::vector<fs::path> motions, int ikIterations = 0)
      : baked(bake(load(path, {.motions = std::move(motions), .ikIterations = ikIterations}))) {}

  static Document load(const fs::path& path, ImportSettings settings) {
    settings.allowMissingTextures = true;
    ImportContext context(path, settings, {.pixels = false});
    return runImport(context).value();
  }

  int frames() const { return static_cast<int>(std::lround(model.clips[0].duration * 30)); }
  HostPose pose(float frame) const { return HostPose(model, 0, frame / 30); }
  vec3f at(const HostPose& posed, const std::string& bone) const {
    return inMmdUnits(posed.world.at(model.find(model.nodes, bone.c_str())).column(3));
  }
};

Dancer legsDoing(const std::vector<VmdKeys>& motions, const std::string& model = legsPmx()) {
  const ScratchDir scratch;
  std::vector<fs::path> files;
  for (const VmdKeys& keys : motions)
    files.push_back(scratch.write(std::to_string(files.size()) + ".VMD", vmdOf(keys)));
  return {scratch.write("legs.pmx", model), files};
}

void expectAt(vec3f actual, vec3f expected, float tolerance = 1e-3f) {
  EXPECT_LT(length(actual - expected), tolerance) << actual.x << ' ' << actual.y << ' ' << actual.z;
}

/// Each ankle is at its goal if the leg is long enough, and each knee is before the line from hip to ankle.
void expectSoundLegs(const Dancer& dancer, const HostPose& pose, float tolerance) {
  for (const std::string side : {"左", "右"}) {
    const vec3f hip = dancer.at(pose, side + "足"), knee = dancer.at(pose, side + "ひざ");
    const vec3f ankle = dancer.at(pose, side + "足首"), goal = dancer.at(pose, side + "足ＩＫ");
    const float beyondReach = std::max(0.0f, length(goal - hip) - length(knee - hip) - length(ankle - knee));
    EXPECT_LT(length(ankle - goal), beyondReach + tolerance);
    const int joint = dancer.model.find(dancer.model.nodes, (side + "ひざ").c_str());
    EXPECT_LT(dot(cross(knee - hip, ankle - knee), inMmdUnits(pose.world[joint].column(0))), 0)
        << "the knee points back";
    const quatf bend = pose.local[joint].rotation;
    EXPECT_LT(std::hypot(bend.y, bend.z), 1e-4f);
  }
}

/// Each foot stands for 20 frames, then takes 20 to swing 6 units ahead, while the hips move on evenly.
VmdKeys generatedWalk() {
  VmdKeys walk;
  for (uint32_t frame = 0; frame <= 120; frame += 10) {
    const auto tenth = static_cast<float>(frame) / 10;
    walk.bones.push_back({"センター", frame, {0, frame % 20 == 0 ? -1.5f : -1.2f, -1.5f * tenth}});
    for (const uint32_t late : {0, 20}) {
      const uint32_t phase = (frame + late) % 40, strides = (frame + late) / 40;
      const float ahead = static_cast<float>(6 * strides + (phase == 30 ? 3 : 0)) + (late == 0 ? 1.5f : -1.5f);
      walk.bones.push_back({late == 0 ? "左足ＩＫ" : "右足ＩＫ", frame, {0, phase == 30 ? 1.2f : 0, -ahead}});
    }
  }
  return walk;
}

void expectPlantedFeet(const Dancer& dancer) {
  ASSERT_EQ(dancer.frames(), 120);
  for (int halfFrame = 0; halfFrame <= 240; ++halfFrame) {
    SCOPED_TRACE(halfFrame);
    const HostPose pose = dancer.pose(static_cast<float>(halfFrame) / 2);
    expectSoundLegs(dancer, pose, 0.05f);
    const char* standing = halfFrame % 80 < 40 ? "左足首" : "右足首";
    const int landed = halfFrame / 40 * 20;
    expectAt(dancer.at(pose, standing), dancer.at(dancer.pose(static_cast<float>(landed)), standing), 0.05f);
  }
  EXPECT_NEAR(dancer.at(dancer.pose(120), "左足首").z - dancer.at(dancer.pose(0), "左足首").z, -18, 0.05f);
}

TEST(Mmd, AGeneratedWalkKeepsItsFeetPlanted) {
  for (const std::string& model : {legsPmx(), legsPmd()}) expectPlantedFeet(legsDoing({generatedWalk()}, model));
}

TEST(Mmd, ASquatPutsTheKneeWhereTheCosineRuleDoesUntilIkIsSwitchedOff) {
  const Dancer dancer = legsDoing({{.bones = {{"センター", 0, {0, -3, 0}}}, .ikSwitches = {{"左足ＩＫ", 5, 0}}}});
  const float forwards = std::sqrt(4.5f * 4.5f + 0.01f - 9);
  expectAt(dancer.at(dancer.pose(4), "左ひざ"), {1, 4, -forwards});
  expectAt(dancer.at(dancer.pose(5), "左足首"), {1, -2, 0});
  expectAt(dancer.at(dancer.pose(5), "右足首"), {-1, 1, 0});
  const HostPose pose = dancer.pose(0);
  EXPECT_NEAR(std::asin(pose.local[9].rotation.x), -0.5f * std::asin(pose.local[2].rotation.x), 1e-5f)
      << "append follows IK";
}

TEST(Mmd, CurvesComeFromTheLaterKeyAndNamesMayBeCutMidCharacter) {
  EXPECT_EQ(fromCp932("\x8D\xB6\x82\xD0\x82"), "左ひ");
  EXPECT_EQ(fromUtf16(std::string("\xE6\x5D"
                                  "a\0",
                                  4)),
            "左a");
  const std::string name = "腕捩りの先の補助ボーン";
  // With these inner points x = t^3 and y = 1 - (1 - t)^3, so an eighth of the time goes seven eighths of the way.
  const Dancer dancer =
      legsDoing({{.bones = {{name, 8, {8, 8, 8}, quatf::rotation(0.8f, {0, 1, 0}), {0, 127, 0, 127}}, {name, 0}}}});
  const HostPose pose = dancer.pose(1);
  expectAt(dancer.at(pose, name), {1, 7, 1});
  expectAt(inMmdUnits(pose.world[10].transformDir({0.08f, 0, 0})), {std::cos(0.1f), 0, -std::sin(0.1f)});
}

TEST(Mmd, GroupsDriveVertexAndBoneMorphsAndFacesFaceForwards) {
  const Dancer dancer = legsDoing({{.morphs = {{"両方", 0, 0}, {"両方", 10, 1}}, .ikSwitches = {{"左足ＩＫ", 0, 0}}}});
  expectAt(dancer.at(dancer.pose(5), "影"), {0, 2, 0});
  const std::vector<Element> expected = {{vec3f{0, 5, 1} * 0.08f, vec3f{2, 5, 1} * 0.08f, vec3f{1, 6, 1.5f} * 0.08f}};
  EXPECT_TRUE(sameElements(expected, posedElements(dancer.model, 0, 5 / 30.0f), 1e-5f));
  const Dancer pmd = legsDoing({{.morphs = {{"あ", 0, 0.25f}}, .ikSwitches = {{"左足ＩＫ", 0, 0}}}}, legsPmd());
  EXPECT_TRUE(sameElements(expected, posedElements(pmd.model, 0, 0), 1e-5f));
}

TEST(Mmd, SdefKeepsTheKneesThickness) {
  const Dancer dancer =
      legsDoing({{.bones = {{"左ひざ", 0, {}, quatf::rotation(-2, {1, 0, 0})}}, .ikSwitches = {{"左足ＩＫ", 0, 0}}}});
  // In MMD's axes, with w0 = 0.25 on the thigh, which stays still.
  const vec3f knee{1, 5.5f, -0.1f}, centre{1, 5.5f, 0}, middle{1, 4.75f, 0};
  const mat4f shin = mat4f::translation(knee) * mat4f::rotation(-2, {1, 0, 0}) * mat4f::translation(-knee);
  const vec3f expected = mat4f::rotation(-1.5f, {1, 0, 0}).transformDir(vec3f{0, 5, -1} - centre) +
                         (centre + (vec3f{1, 7, 0} - middle) / 2) * 0.25f +
                         shin.transformPoint(centre + (vec3f{1, 4, 0} - middle) / 2) * 0.75f;
  expectAt(inMmdUnits(posedElements(dancer.model, 0, 0)[0][0]), expected);
}

TEST(Mmd, ACameraFileJoinsTheDanceAndCutsAndZooms) {
  const VmdKeys camera{.camera = {{0, -40, {0, 10, 0}, {}, 30},
                                  {10, -20, {0, 10, 0}, {}, 50},
                                  {11, -10, {0, 5, 0}, {0, g3::kPi / 2, 0}, 20}}};
  const Dancer dancer = legsDoing({generatedWalk(), camera, generatedWalk()});
  ASSERT_EQ(dancer.model.clips.size(), 2u);
  const int node = dancer.model.find(dancer.model.nodes, "Camera");
  expectAt(dancer.at(dancer.pose(5), "Camera"), {0, 10, -30});
  expectAt(dancer.at(dancer.pose(10.9f), "Camera"), {0, 10, -20});
  expectAt(dancer.at(dancer.pose(11), "Camera"), {10, 5, 0});
  expectAt(dancer.pose(11).world[node].column(2), {1, 0, 0});
  EXPECT_NEAR(g3::lensAt(dancer.model, node, 0, 5 / 30.0f).fovY, 40 * g3::kPi / 180, 1e-5f);
}

TEST(Mmd, DrawsItsTextureTimesTheLitColourPlusTheSphereMap) {
  const ScratchDir scratch;
  const std::string tga("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0", 18);
  scratch.write("SKIN.TGA", tga + "\xFF\xFF\x80");
  scratch.write("shine.spa", tga + std::string("\x40\0\0", 3));
  const RunResult run = runMeshkiln({"render", scratch.write("legs.pmd", legsPmd()), "-o", "-", "--format", "rgba",
                                     "--size", "63x63", "--eye", "0.08,0.43,0.4", "--look-at", "0.08,0.43,0"});
  ASSERT_EQ(run.out.size(), 63u * 63 * 4) << run.err;
  const auto* middle = reinterpret_cast<const uint8_t*>(&run.out[run.out.size() / 2 - 2]);
  EXPECT_NEAR(middle[0], 0x80, 2);
  EXPECT_NEAR(middle[1], 0, 2);
  EXPECT_NEAR(middle[2], 0x40, 2);
}

TEST(Mmd, EveryTruncationAndAnyDamageIsRefusedOrSound) {
  const ImportSettings settings{.allowMissingTextures = true};
  for (const std::string& whole : {legsPmx(), legsPmd()}) {
    for (size_t size = 0; size < whole.size(); ++size) {
      ImportContext cut("cut.pmx", settings, {}), damaged("damaged.pmx", settings, {});
      ASSERT_FALSE(runImport(asBytes(whole).first(size), cut)) << size;
      EXPECT_EQ(cut.findings.firstRefusal()->code, Code::MODEL_INVALID);
      std::string changed = whole;
      changed[size] = size % 2 == 0 ? '\x7F' : '\x05';
      const bool loaded = runImport(asBytes(changed), damaged).has_value();
      EXPECT_EQ(loaded, damaged.findings.firstRefusal() == nullptr);
    }
  }
  const ScratchDir scratch;
  const std::string vmd = vmdOf({{{"センター", 1}}, {{"あ", 1, 1}}, {{1}}, {{"左足ＩＫ", 0, 0}}});
  size_t accepted = 0;
  for (size_t size = 0; size < vmd.size(); ++size) {
    const ImportSettings moving{.motions = {scratch.write("cut.vmd", vmd.substr(0, size))}};
    ImportContext context("legs.pmx", moving, {});
    accepted += runImport(asBytes(legsPmx()), context).has_value();
  }
  EXPECT_EQ(accepted, 5u) << "an older file ends after any of the first five sections";
}

TEST(Mmd, RefusesAForeignOrEndlessMotionByName) {
  const ScratchDir scratch;
  const fs::path model = scratch.write("legs.pmx", legsPmx());
  const std::pair<VmdKeys, const char*> cases[] = {{{.bones = {{"尻尾", 1, {1, 0, 0}}}}, "\"dance\" has keys for none"},
                                                   {{.bones = {{"センター", UINT32_MAX}}}, "LIMIT_EXCEEDED"}};
  for (const auto& [keys, message] : cases) {
    const RunResult run = runMeshkiln({"inspect", model, "--motion", scratch.write("dance.vmd", vmdOf(keys))});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, testing::HasSubstr(message));
  }
}

/// Distances for the feet and for the knees.
void expectGenesFilesAgree(const char* motion, int ikIterations, float feet, float knees) {
  const fs::path folder = corpusDir() / "mmd";
  const Dancer pmx(folder / "Gene/Gene_light.pmx", {folder / motion}, ikIterations),
      pmd(folder / "Gene/Gene_light.pmd", {folder / motion}, ikIterations);
  for (int frame = 0; frame <= pmx.frames(); ++frame) {
    SCOPED_TRACE(motion + std::to_string(frame));
    const HostPose first = pmx.pose(static_cast<float>(frame)), second = pmd.pose(static_cast<float>(frame));
    expectSoundLegs(pmx, first, feet);
    expectSoundLegs(pmd, second, 0.08f);
    for (const char* bone : {"頭", "両目", "左手首", "右ひじ", "右人指３", "左足", "横クローク5End"})
      expectAt(pmd.at(second, bone), pmx.at(first, bone), 0.05f);
    for (const char* bone : {"左足首", "右足首", "左足先"}) expectAt(pmd.at(second, bone), pmx.at(first, bone), feet);
    for (const char* bone : {"左ひざ", "右ひざ"}) expectAt(pmd.at(second, bone), pmx.at(first, bone), knees);
  }
}

TEST(Mmd, GenesPmdAndPmxAgreeAndKeepTheirLegsSound) {
  SKIP_WITHOUT_CORPUS();
  // The PMX lets a knee straighten 10 degrees more, and its 40 iterations can leave a nearly straight leg there.
  for (const char* motion : {"motions/mei_call.vmd", "motions/mei_surprise_normal.vmd", "Gene/motion/35_Afraid.vmd"}) {
    expectGenesFilesAgree(motion, 0, 0.35f, 1);
    expectGenesFilesAgree(motion, 256, 0.08f, 0.7f);
  }
  const ScratchDir scratch;
  expectPlantedFeet({corpusDir() / "mmd/Gene/Gene_light.pmx", {scratch.write("walk.vmd", vmdOf(generatedWalk()))}});
}

TEST(Mmd, BonesAgreeWithBabylonMmd) {
  SKIP_WITHOUT_CORPUS();
  std::ifstream rows(sourceDir() / "tests/fixtures/mmd/babylon_poses.txt");
  std::map<std::string, Dancer> dancers;
  float worst = 0;
  for (std::string row; std::getline(rows, row);) {
    std::istringstream fields(row);
    std::string model, motion;
    float frame = 0;
    fields >> model >> motion >> frame;
    const Dancer& dancer =
        dancers.try_emplace(model + motion, corpusDir() / "mmd" / model, std::vector{corpusDir() / "mmd" / motion})
            .first->second;
    const HostPose pose = dancer.pose(frame);
    for (const int32_t bone : dancer.model.links[dancer.model.skins[0].joints]) {
      vec3f expected{};
      ASSERT_TRUE(fields >> expected.x >> expected.y >> expected.z);
      const float distance = length(inMmdUnits(pose.world[bone].column(3)) - expected);
      EXPECT_LT(distance, 0.1f) << model << ' ' << motion << ' ' << frame << ' '
                                << dancer.model.nameOf(dancer.model.nodes[bone]);
      worst = std::max(worst, distance);
    }
  }
  EXPECT_EQ(dancers.size(), 7u);
  RecordProperty("worstDistance", std::to_string(worst));
}

}  // namespace
}  // namespace meshkiln::test
