#include <fmt/core.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <random>

#include "pipeline/import/import.hpp"
#include "tests/support/posed_corners.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

class Fbx : public testing::Test {
 protected:
  static constexpr uint32_t kStep = 0x2, kLinear = 0x4, kUser = 0x408, kAuto = 0x6108, kWeighted = 0x3000408;

  void fill(const std::string& slot, const std::string& lines) { text.insert(text.find(';' + slot), lines + '\n'); }
  void set(const char* slot, const char* name, int value) {
    fill(slot, fmt::format(R"(P: "{}","","","",{})", name, value));
  }
  void set(const char* slot, const char* name, vec3f v) {
    fill(slot, fmt::format(R"(P: "{}","","","",{},{},{})", name, v.x, v.y, v.z));
  }

  /// Keys at the start, middle and end of the take, which lasts 2 s. All share `attributes`.
  void animate(int object, const char* property, const char* component, vec3f values, uint32_t flags,
               vec3f attributes = {}, int layer = 5) {
    const int node = nextId++, curve = nextId++;
    fill("OBJECTS", fmt::format(R"(AnimationCurveNode: {}, "", "" {{ }}
      AnimationCurve: {}, "", "" {{ KeyTime: *3 {{ a: 46186158000,92372316000,138558474000 }}
        KeyValueFloat: *3 {{ a: {},{},{} }} KeyAttrFlags: *1 {{ a: {} }} KeyAttrRefCount: *1 {{ a: 3 }}
        KeyAttrDataFloat: *4 {{ a: {},{},{},0 }} }})",
                                node, curve, values.x, values.y, values.z, flags, std::bit_cast<int>(attributes.x),
                                std::bit_cast<int>(attributes.y), std::bit_cast<int>(attributes.z)));
    fill("LINKS", fmt::format(R"(C: "OO",{0},{1} C: "OP",{0},{2},"{3}" C: "OP",{4},{0},"d|{5}")", node, layer, object,
                              property, curve, component));
  }

  /// `fileFromMesh` is in the file's own centimetres, with Z up.
  void expectPose(const mat4f& fileFromMesh, std::optional<double> seconds = {}) {
    std::vector<vec3f> expected;
    for (const vec3f corner : {vec3f{0, 0, 0}, vec3f{100, 0, 0}, vec3f{100, 0, 100}, vec3f{0, 0, 100}}) {
      const vec3f moved = fileFromMesh.transformPoint(corner) / 100;
      expected.push_back({moved.x, moved.z, -moved.y});
    }
    std::vector<std::string> options;
    if (seconds) options = {"--time", std::to_string(*seconds)};
    EXPECT_LT(distanceBetween(posedCorners(scratch.write("a.fbx", text), options), expected), 0.004f)
        << "at " << seconds.value_or(-1) << " s";
  }

  static mat4f turn(vec3f degrees, std::string_view order = "xyz") {
    mat4f matrix = mat4f::identity();
    for (const char name : order) {
      const vec3f axis{float(name == 'x'), float(name == 'y'), float(name == 'z')};
      matrix = mat4f::rotation(dot(degrees, axis) * g3::kPi / 180, axis) * matrix;
    }
    return matrix;
  }

  ScratchDir scratch;
  const std::string blank = readFile(sourceDir() / "tests/fixtures/formats/quad.fbx");
  std::string text = blank;
  int nextId = 10;
};

TEST_F(Fbx, FollowsTheSdksFormulaInEveryRotationOrderAtRestAndInMotion) {
  std::mt19937 random(1);
  const auto property = [&](const char* name, float low, float high) {
    std::uniform_real_distribution<float> part(low, high);
    const vec3f value{part(random), part(random), part(random)};
    set("QUAD", name, value);
    return value;
  };
  const auto move = [](vec3f v) { return mat4f::translation(v); };
  int orderIndex = 0;
  for (const char* order : {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"}) {
    text = blank;
    set("QUAD", "RotationOrder", orderIndex++);
    const vec3f t = property("Lcl Translation", -50, 50), r = property("Lcl Rotation", -180, 180);
    const vec3f s = property("Lcl Scaling", 0.5f, 1.5f), pre = property("PreRotation", -90, 90);
    const vec3f post = property("PostRotation", -90, 90), ro = property("RotationOffset", -50, 50);
    const vec3f rp = property("RotationPivot", -50, 50), so = property("ScalingOffset", -50, 50);
    const vec3f sp = property("ScalingPivot", -50, 50), gt = property("GeometricTranslation", -50, 50);
    const vec3f gr = property("GeometricRotation", -90, 90), gs = property("GeometricScaling", 0.5f, 1.5f);
    const auto formula = [&](vec3f angles, vec3f scale) {
      return move(t) * move(ro) * move(rp) * turn(pre) * turn(angles, order) * transpose(turn(post)) * move(-rp) *
             move(so) * move(sp) * mat4f::scaling(scale) * move(-sp) * move(gt) * turn(gr) * mat4f::scaling(gs);
    };
    animate(2, "Lcl Rotation", "Y", {0, 720, 0}, kLinear);
    expectPose(formula(r, s));
    expectPose(formula({r.x, 720 * 0.3f, r.z}, s), 0.3);
    animate(2, "Lcl Scaling", "X", {1, 2, -1}, kLinear);
    expectPose(formula({r.x, 720 * 0.1f, r.z}, {-0.7f, s.y, s.z}), 1.9);
  }
}

TEST_F(Fbx, EvaluatesEachKindOfCurve) {
  const auto expectX = [&](uint32_t flags, vec3f attributes, double seconds, float x) {
    text = blank;
    animate(2, "Lcl Translation", "X", {0, 100, 400}, flags, attributes);
    expectPose(mat4f::translation(x, 0, 0), seconds);
  };
  expectX(kStep, {}, 0.99, 0);
  expectX(kStep, {}, 1, 100);
  expectX(kStep | 0x100, {}, 0.01, 100);
  // Halfway, a Hermite segment is at the mean of its ends plus an eighth of the difference of its slopes.
  expectX(kUser, {240, -80, 0}, 0.5, 50 + (240 + 80) / 8.0f);
  expectX(kUser, {}, 0.25, 100 * (3 * 0.25f * 0.25f - 2 * 0.25f * 0.25f * 0.25f));
  expectX(kAuto, {}, 0.5, 50 + (0 - 200) / 8.0f);
  expectX(0x208, {0.5f, 0, 0}, 0.5, 50 + (50 - 100) / 8.0f);  // A tension of a half halves the slopes.
  // With weights of 0.9 and 0.1, the Bezier's middle is at (3 x 0.9 + 3 x 0.9 + 1) / 8 s.
  expectX(kWeighted, {0, 0, std::bit_cast<float>(9000 | 1000 << 16)}, 0.8, 50);
}

TEST_F(Fbx, InheritsAStretchInEachOfThreeWays) {
  const mat4f parent = turn({0, 0, 30}), child = turn({20, 50, 0}), offset = mat4f::translation(10, 20, 30);
  for (const int mode : {0, 1, 2}) {
    text = blank;
    set("GROUP", "Lcl Rotation", vec3f{0, 0, 30});
    set("QUAD", "Lcl Translation", vec3f{10, 20, 30});
    set("QUAD", "Lcl Rotation", vec3f{20, 50, 0});
    set("QUAD", "InheritType", mode);
    animate(1, "Lcl Scaling", "X", {1, 3, 1}, kLinear);
    const mat4f stretch = mat4f::scaling(2, 1, 1), shrink = mat4f::scaling(0.5f, 1, 1);
    const mat4f own[] = {shrink * child * stretch, child, shrink * child};
    expectPose(parent * stretch * offset * own[mode], 0.5);
  }
}

TEST_F(Fbx, AddsAWeightedLayer) {
  fill("OBJECTS", R"(AnimationLayer: 6, "AnimLayer::Top", "" { Properties70: { P: "Weight","","","",50 } })");
  fill("LINKS", R"(C: "OO",6,4)");
  animate(2, "Lcl Translation", "X", {0, 100, 0}, kLinear);
  animate(2, "Lcl Translation", "X", {0, 40, 0}, kLinear, {}, 6);
  expectPose(mat4f::translation(120, 0, 0), 1);
}

TEST_F(Fbx, SkinsLinearlyOrByDualQuaternions) {
  // Each corner is half on the group and half on a bone that is turned a right angle.
  fill("OBJECTS", R"(Model: 6, "Model::Bone", "LimbNode" { Properties70: { P: "Lcl Rotation","","","",0,0,90 } }
                     Deformer: 7, "", "Skin" {
                     ;SKIN
                     })");
  for (const int bone : {1, 6}) {
    fill("OBJECTS", fmt::format(R"(Deformer: 2{}, "", "Cluster" {{ Indexes: 0,1,2,3 Weights: 0.5,0.5,0.5,0.5
                                   Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }})",
                                bone));
    fill("LINKS", fmt::format(R"(C: "OO",2{0},7 C: "OO",{0},2{0})", bone));
  }
  fill("LINKS", R"(C: "OO",7,3)");
  expectPose(turn({0, 0, 45}) * mat4f::scaling(std::sqrt(0.5f), 1, 1));
  fill("SKIN", R"(SkinningType: "DualQuaternion")");
  expectPose(turn({0, 0, 45}));
}

TEST_F(Fbx, TakesClipsFromAFileWithoutAMesh) {
  const fs::path model = scratch.write("model.fbx", text);
  animate(1, "Lcl Translation", "Z", {0, 100, 0}, kLinear);
  text.replace(text.find("Model::Group"), 12, "Model::rig:Group");
  text.erase(text.find(R"(C: "OO",3,2)"), 11);
  const auto corners = posedCorners(model, {"--motion", scratch.write("jump.fbx", text), "--time", "1"});
  EXPECT_LT(distanceBetween(corners, {{0, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}}), 1e-5f);
}

TEST_F(Fbx, NamesWhatItCannotReadOrPose) {
  const auto outcome = [&] {
    return runMeshkiln({"convert", scratch.write("a.fbx", text), "-o", scratch / "a.obj"}).err;
  };
  fill("OBJECTS", R"(Constraint: 9, "Constraint::Aim", "Aim" { })");
  EXPECT_THAT(outcome(), testing::HasSubstr("warning: the constraint \"Aim\""));
  text.replace(text.find("0,1,2,-4"), 8, "0,1,2,-9");
  EXPECT_THAT(outcome(), testing::HasSubstr("error: polygon 0 names vertex 8"));
  fill("LINKS", R"(C: "OO",1,2)");
  EXPECT_THAT(outcome(), testing::HasSubstr("its own ancestor"));
}

TEST_F(Fbx, MatchesEveryReferencePoseOrSaysWhyNot) {
  SKIP_WITHOUT_CORPUS();
  const auto rows = nlohmann::json::parse(readFile(corpusDir() / "reference/fbx_poses.json"));
  ASSERT_GT(rows.size(), 30u);
  for (const nlohmann::json& row : rows) {
    const RunResult run = runMeshkiln({"convert", corpusDir() / row["model"], "-o", scratch / "a.obj", "--no-textures",
                                       "--allow-missing-textures", "--animation", row["animation"], "--time",
                                       std::to_string(std::fabs(row["time"].get<double>()))});
    ASSERT_EQ(run.status, 0) << run.err;
    if (row["need"] != "match" && run.err.find("dual quaternion") != std::string::npos) continue;
    std::vector<vec3f> expected = objVertices(readFile(corpusDir() / row["obj"]));
    vec3f low = vec3f{1, 1, 1} * INFINITY, high = -low;
    for (vec3f& v : expected) {
      v = (row["obj_up"] == "z" ? vec3f{v.x, v.z, -v.y} : v) * row["obj_unit_metres"].get<float>();
      low = componentMin(low, v);
      high = componentMax(high, v);
    }
    EXPECT_LT(distanceBetween(objVertices(readFile(scratch / "a.obj")), expected), 0.001f * length(high - low)) << row;
  }
}

}  // namespace
}  // namespace meshkiln::test
