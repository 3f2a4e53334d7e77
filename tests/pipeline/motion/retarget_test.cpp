#include "pipeline/import/import.hpp"
#include "pipeline/motion/bind_motion.hpp"
#include "pipeline/motion/humanoid.hpp"
#include "tests/pipeline/motion/figures.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

/// A Mixamo figure that squats with its feet still, and bends an arm.
Document squatting() {
  Document motion = figureOf({kMixamoNames});
  motion.sources = {"squat.fbx"};
  Clip& clip = motion.clips.emplace_back(Clip{"squat", 1, {turning(3, {0, 0, 1}, 0.7f), turning(4, {0, 1, 0}, -1.2f)}});
  for (const int thigh : {6, 12})
    clip.tracks.insert(clip.tracks.end(), {turning(thigh, {1, 0, 0}, -0.8f), turning(thigh + 1, {1, 0, 0}, 1.6f),
                                           turning(thigh + 2, {1, 0, 0}, -0.8f)});
  Track& sinking = clip.tracks.emplace_back(Track{0});
  for (const float time : frameTimes(1, 60)) {
    sinking.times.push_back(time);
    sinking.values.insert(sinking.values.end(), {0, 0.08f + 0.9f * std::cos(0.8f * time), 0});
  }
  return motion;
}

/// In degrees, over both arms and legs and the whole clip.
float meanLimbError(const Document& motion, const Clip& source, const Document& model, const Clip& clip) {
  const Humanoid from = findHumanoid(motion), to = findHumanoid(model);
  NodePoses expected(motion), actual(model);
  float sum = 0, count = 0;
  for (const float time : frameTimes(source.duration, 10)) {
    expected.sample(source, time);
    actual.sample(clip, time);
    for (const size_t side : kSides) {
      for (const size_t bone : {kUpperArm + side, kLowerArm + side, kUpperLeg + side, kLowerLeg + side}) {
        const auto direction = [&](const NodePoses& poses, const Humanoid& body) {
          return normalize(poses.position(body.nodes[bone + 1]) - poses.position(body.nodes[bone]));
        };
        sum += std::acos(std::min(dot(direction(expected, from), direction(actual, to)), 1.0f));
        ++count;
      }
    }
  }
  return sum / count * 180 / g3::kPi;
}

TEST(Retarget, LimbsFollowAndFeetStayOnOtherAxesPosesAndProportions) {
  const Document motion = squatting();
  for (const auto& names : {kUnrealNames, kNoNames}) {
    Document model = figureOf({names, 0.2f, 0.17f, 0.8f, normalize(quatf{1, 2, 3, 4})});
    EXPECT_EQ(findHumanoid(model).foundBy, names == kNoNames ? "shape" : "names");
    ImportContext context("model.glb", {}, {});
    const Clip clip = bindMotion(motion, model, context).at(0);
    EXPECT_LT(meanLimbError(motion, motion.clips[0], model, clip), 1);
    NodePoses poses(model);
    const vec3f ankle = poses.position(8);
    poses.sample(clip, 1);
    EXPECT_LT(length(poses.position(8) - ankle), 0.002f);
    EXPECT_NEAR(poses.position(0).y, 0.08f + 0.4f * std::cos(0.8f), 0.002f);
  }
}

TEST(Retarget, AMatchingSkeletonGetsTheClipAsItIs) {
  const Document motion = squatting();
  Document model = figureOf({kMixamoNames});
  ImportContext context("model.glb", {}, {});
  const Clip clip = bindMotion(motion, model, context).at(0);
  EXPECT_TRUE(std::ranges::equal(clip.tracks, motion.clips[0].tracks, {}, &Track::values, &Track::values));
}

TEST(Retarget, WhatIsNoHumanoidIsRefusedWithItsMissingJoints) {
  Document stump = figureOf({kUnrealNames});
  stump.nodes[1].children = {2};
  for (const int arm : {3, 4, 5, 9, 10, 11}) stump.nodes[arm] = {};
  ImportContext context("model.glb", {}, {});
  EXPECT_THROW(bindMotion(squatting(), stump, context), ImportRefused);
  EXPECT_THAT(context.findings.firstRefusal()->message,
              testing::HasSubstr("leftUpperArm, leftLowerArm, leftHand, rightUpperArm"));
}

TEST(Retarget, AMapCorrectsTheJoints) {
  const ScratchDir scratch;
  const Document motion = squatting();
  Document model = figureOf({kUnrealNames});
  const fs::path swapped = scratch.write(
      "map.json",
      R"({"model": {"leftUpperArm": "Right_upperarm", "leftLowerArm": "Right_lowerarm", "leftHand": "Right_hand",
      "rightUpperArm": "Left_upperarm", "rightLowerArm": "Left_lowerarm", "rightHand": "Left_hand"}})");
  ImportContext context("model.glb", {.boneMap = swapped}, {});
  const Clip clip = bindMotion(motion, model, context).at(0);
  const auto keysOf = [&](int node) { return std::ranges::find(clip.tracks, node, &Track::node)->times.size(); };
  EXPECT_GT(keysOf(9), 30u) << "the right arm takes the left one's keys";
  ImportContext mistaken("model.glb", {.boneMap = scratch.write("bad.json", R"({"model": {"hips": "nothing"}})")}, {});
  EXPECT_THROW(bindMotion(motion, model, mistaken), Error);
}

TEST(Retarget, CorpusCharactersPlayTheKnightsClips) {
  SKIP_WITHOUT_CORPUS();
  Document knight = importModel(corpusDir() / "gltf/KayKitKnight.glb", {.texturesWanted = 0}, {});
  for (const char* name :
       {"fbx/maya_kenney_character_7700_binary.fbx", "gltf/CesiumMan.glb", "mmd/Gene/Gene_light.pmx"}) {
    const Document model = importModel(corpusDir() / name, {.texturesWanted = 0, .motions = {knight.sources[0]}}, {});
    float sum = 0;
    for (size_t i = 0; i < knight.clips.size(); ++i)
      sum += meanLimbError(knight, knight.clips[i], model, model.clips.at(i));
    EXPECT_LT(sum / static_cast<float>(knight.clips.size()), 10) << name;
  }
  const ImportSettings dancing{.texturesWanted = 0, .motions = {corpusDir() / "mmd/motions/mei_call.vmd"}};
  const Document gene = importModel(corpusDir() / "mmd/Gene/Gene_light.pmx", dancing, {});
  knight = importModel(knight.sources[0], dancing, {});
  EXPECT_LT(meanLimbError(gene, gene.clips.at(0), knight, knight.clips.at(0)), 10);
  EXPECT_THROW(importModel(corpusDir() / "gltf/Fox.glb", dancing, {}), Error);
}

}  // namespace
}  // namespace meshkiln::test
