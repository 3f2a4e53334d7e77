// The picture shows the model, whatever else the file holds.
#include "base/encode/png.hpp"
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

class Framing : public SquareTest {
 protected:
  /// The share of the picture's width that the model takes. `messages` gets the warnings.
  double widthOf(const std::string& model, const std::string& options = "--view front") {
    messages = fail(0, "meshkiln render --size 64 -o a.png " + model + ' ' + options);
    const Covered covered = Covered().add(image("a.png"));
    return (covered.right - covered.left + 1) / 64.0;
  }

  /// The square, and a second node that draws it in a second material.
  void addNode(const std::string& node, const std::string& material) const {
    nlohmann::json model = nlohmann::json::parse(slidingSquare("{}," + material));
    model["meshes"].push_back(model["meshes"][0]);
    model["meshes"][1]["primitives"][0]["material"] = 1;
    model["nodes"].push_back(nlohmann::json::parse(node));
    model["scenes"][0]["nodes"].push_back(2);
    dir.write("square.gltf", model.dump());
  }

  std::string messages;
};

TEST_F(Framing, PartsThatCannotBeSeenAreNotFitted) {
  addNode(R"({"mesh": 1, "translation": [0, -100, 0], "scale": [0, 0, 0]})", "{}");
  EXPECT_GT(widthOf("square.gltf"), 0.9);
  addNode(R"({"mesh": 1, "scale": [40, 40, 1]})",
          R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}})");
  EXPECT_GT(widthOf("square.gltf"), 0.9);
  EXPECT_EQ(messages, "");
  EXPECT_LT(widthOf("square.gltf", "--view front --framing all"), 0.1);
}

TEST_F(Framing, APartThatGrowsFromNothingIsFittedOnceItShows) {
  addNode(R"({"mesh": 1, "translation": [20, 0, 0], "scale": [0, 0, 0]})", "{}");
  nlohmann::json model = json("square.gltf");
  model["animations"][0]["channels"][0]["target"] = {{"node", 2}, {"path", "scale"}};
  dir.write("square.gltf", model.dump());
  const float fullSize[] = {1, 1, 1};
  dir.write("square.bin", slidingSquareData().replace(68, 12, reinterpret_cast<const char*>(fullSize), 12));
  widthOf("square.gltf", "--view front --time 1");
  EXPECT_EQ(image("a.png").at(32, 32).a, 0);
}

TEST_F(Framing, AClearPlaneCountsOnlyWhereItsTextureShows) {
  Plane<Rgba8> shadow;
  shadow.resize(40, 40);
  std::ranges::fill(shadow.pixels, Rgba8{});
  for (const int i : {0, 1, 2, 3}) shadow.at(19 + i % 2, 19 + i / 2).a = 200;
  dir.write("shadow.png", encodePng(shadow));
  addNode(R"({"mesh": 1, "scale": [40, 40, 1], "translation": [0, 0, -0.1]})",
          R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  nlohmann::json model = json("square.gltf");
  model.update(nlohmann::json::parse(R"({"images": [{"uri": "shadow.png"}], "textures": [{"source": 0}]})"));
  model["buffers"].push_back({{"uri", "uv.bin"}, {"byteLength", 32}});
  model["bufferViews"].push_back({{"buffer", 1}, {"byteLength", 32}});
  model["accessors"].push_back({{"bufferView", 3}, {"componentType", 5126}, {"count", 4}, {"type", "VEC2"}});
  model["meshes"][1]["primitives"][0]["attributes"]["TEXCOORD_0"] = 3;
  const float uvs[] = {0, 1, 1, 1, 0, 0, 1, 0};
  dir.write("uv.bin", {reinterpret_cast<const char*>(uvs), sizeof uvs});
  dir.write("square.gltf", model.dump());
  EXPECT_THAT(widthOf("square.gltf"), testing::AllOf(testing::Gt(0.7), testing::Lt(1)));
}

TEST_F(Framing, StrayPointsAreLeftOutWithAWord) {
  std::string cloud =
      "ply\nformat ascii 1.0\nelement vertex 402\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
  for (int i = 0; i < 400; ++i) cloud += std::to_string(i % 20) + ' ' + std::to_string(i / 20) + " 0\n";
  dir.write("cloud.ply", cloud + "5000 0 0\n0 -9000 3\n");
  EXPECT_GT(widthOf("cloud.ply"), 0.85);
  EXPECT_THAT(messages, HasSubstr("2 stray points"));
  dir.write("crumb.obj", objSquare(0, 0, 0, 1) + objSquare(500, 0, 0, 0.001));
  EXPECT_GT(widthOf("crumb.obj"), 0.9);
}

TEST_F(Framing, FarPartsOfSomeSizeStayInAndASpeckIsNamed) {
  dir.write("pair.obj", objSquare(0, 0, 0, 1) + objSquare(100, 0, 0, 1));
  EXPECT_GT(widthOf("pair.obj"), 0.9);
  EXPECT_THAT(fail(0, "meshkiln render pair.obj --size 256 -o a.png"),
              testing::AllOf(HasSubstr("RENDER_SPECK"), Not(HasSubstr("stray"))));
}

TEST_F(Framing, AModelsCameraShowsItsWholeWidthInANarrowerFrame) {
  nlohmann::json model = json("square.gltf");
  model["cameras"][0]["orthographic"]["xmag"] = 2;
  dir.write("square.gltf", model.dump());
  EXPECT_EQ(widthOf("square.gltf", "--camera 0"), 0.25);
}

TEST_F(Framing, SurveyCoordinatesKeepTheirPrecision) {
  dir.write("near.obj", objSquare(0.125, 0.0625, 0, 0.75));
  dir.write("far.obj", objSquare(451000.125, 5411000.0625, 0, 0.75));
  succeed(
      "meshkiln render near.obj --size 64 --eye 0.3,0.2,2 --look-at 0.4,0.4,0 -o near.png && meshkiln render far.obj "
      "--size 64 "
      "--eye 451000.3,5411000.2,2 --look-at 451000.4,5411000.4,0 -o far.png --write-cameras t.json && meshkiln diff "
      "near.png far.png");
  EXPECT_NEAR(json("t.json")["frames"][0]["transform_matrix"][1][3].get<double>(), 5411000.2, 1e-5);
}

TEST_F(Framing, TheSkeletonShowsWithAMeshOrWithout) {
  succeed(
      "meshkiln render creature.glb --size 48 -o plain.png && meshkiln render creature.glb --size 48 --skeleton -o "
      "bones.png");
  EXPECT_NE(image("plain.png"), image("bones.png"));
  dir.write("arm.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Shoulder", "children": [1]}, {"name": "Hand", "translation": [1, 0, 0]}]})");
  EXPECT_THAT(fail(1, "meshkiln render arm.gltf -o a.png"), HasSubstr("--skeleton"));
  EXPECT_GT(widthOf("arm.gltf", "--view front --skeleton"), 0.85);
}

}  // namespace
}  // namespace meshkiln::test
