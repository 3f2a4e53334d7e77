// A VMD holds no skeleton. This one has the bones that dances are made for, with usual proportions and arms in an A.
#include "pipeline/import/mmd/model.hpp"

namespace meshkiln::mmd {
namespace {

int addBone(Model& model, std::string name, int parent, vec3f position) {
  model.bones.push_back({std::move(name), position, parent});
  return static_cast<int>(model.bones.size() - 1);
}

/// `x` is 1 on the left.
void addArm(Model& model, const std::string& side, float x, int chest) {
  const vec3f shoulder = {1.1f * x, 15.6f, 0.3f}, down = {0.8f * x, -0.6f, 0};
  const int collar = addBone(model, side + "肩", addBone(model, side + "肩P", chest, {0.25f * x, 15.8f, 0.3f}),
                             {0.25f * x, 15.8f, 0.3f});
  const int cancel = addBone(model, side + "肩C", collar, shoulder);
  model.bones[cancel].append = {collar - 1, -1, true};
  int bone = cancel;
  for (const auto& [name, reach] :
       {std::pair("腕", 0.0f), {"腕捩", 1.5f}, {"ひじ", 2.8f}, {"手捩", 4.1f}, {"手首", 5.3f}}) {
    bone = addBone(model, side + name, bone, shoulder + down * reach);
    if (std::string_view(name).ends_with("捩")) model.bones[bone].fixedAxis = down;
  }
  float depth = -0.45f;
  for (const std::string finger : {"親指", "人指", "中指", "薬指", "小指"}) {
    const bool isThumb = finger == "親指";
    int joint = bone;
    float reach = isThumb ? 5.5f : 6.2f;
    for (const char* number : isThumb ? std::array{"０", "１", "２"} : std::array{"１", "２", "３"}) {
      joint = addBone(model, side + finger + number, joint, shoulder + down * reach + vec3f{0, 0, depth});
      reach += 0.3f;
    }
    depth += 0.2f;
  }
}

void addLeg(Model& model, const std::string& side, float x, int hips, int root) {
  constexpr AngleLimits kKnee{{-g3::kPi, 0, 0}, {-g3::kPi / 360, 0, 0}};
  const vec3f anklePlace = {0.95f * x, 1.2f, 0.3f}, toePlace = {0.95f * x, 0, -1.6f};
  const int thigh = addBone(model, side + "足", hips, {0.9f * x, 10.8f, 0}),
            knee = addBone(model, side + "ひざ", thigh, {0.93f * x, 6.1f, -0.05f});
  const int ankle = addBone(model, side + "足首", knee, anklePlace),
            toe = addBone(model, side + "つま先", ankle, toePlace);
  addBone(model, side + "足先EX", ankle, {0.95f * x, 0.4f, -0.9f});
  const int legGoal = addBone(model, side + "足ＩＫ",
                              addBone(model, side + "足IK親", root, {anklePlace.x, 0, anklePlace.z}), anklePlace);
  const int toeGoal = addBone(model, side + "つま先ＩＫ", legGoal, toePlace);
  model.chains.push_back({legGoal, ankle, 100, 2, {{knee, kKnee}, {thigh}}, 0, legGoal});
  model.chains.push_back({toeGoal, toe, 3, 4, {{ankle}}, 0, toeGoal});
}

}  // namespace

Model standardSkeleton(std::vector<Expression>& expressions) {
  Model model{"vmd"};
  const int root = addBone(model, "全ての親", kNone, {});
  const int waist =
      addBone(model, "腰", addBone(model, "グルーブ", addBone(model, "センター", root, {0, 8, 0}), {0, 8.2f, 0}),
              {0, 11.5f, 0.3f});
  const int hips = addBone(model, "下半身", waist, {0, 12.4f, 0});
  const int chest = addBone(model, "上半身2", addBone(model, "上半身", waist, {0, 12.4f, 0}), {0, 13.6f, 0});
  addBone(model, "両目", addBone(model, "頭", addBone(model, "首", chest, {0, 16.2f, 0.2f}), {0, 17, 0.1f}),
          {0, 19, 0});
  for (const auto& [side, x] : {std::pair("左", 1.0f), {"右", -1.0f}}) {
    addArm(model, side, x, chest);
    addLeg(model, side, x, hips, root);
  }
  for (const auto& [morph, expression] : {std::pair("あ", "aa"),
                                          {"い", "ih"},
                                          {"う", "ou"},
                                          {"え", "ee"},
                                          {"お", "oh"},
                                          {"まばたき", "blink"},
                                          {"ウィンク", "blinkLeft"},
                                          {"ウィンク右", "blinkRight"},
                                          {"笑い", "happy"},
                                          {"怒り", "angry"},
                                          {"困る", "sad"}}) {
    const int driver = addBone(model, expression, kNone, {});
    model.morphs.push_back({morph, MorphKind::Bone, {{driver, {1 / kMetresPerUnit, 0, 0}}}});
    expressions.push_back({.name = expression, .driver = driver});
  }
  return model;
}

}  // namespace meshkiln::mmd
