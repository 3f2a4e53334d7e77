#include "meshkiln/api.hpp"

#include "base/file/input_file.hpp"
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

using Api = SquareTest;

TEST_F(Api, DrawsWhatTheProgramDoesIntoTheCallersMemory) {
  dir.write("square.gltf", squareWithVariants());
  const std::string expected =
      succeed("meshkiln render square.gltf --variants all --views front,30/0 --size 10x8 --format rgba -o -");
  const std::string text = readFile(dir / "square.gltf");
  const api::Pictures pictures = api::Model::load(asBytes(text), dir / "in-memory.gltf")
                                     .pictures({{"variants", "all"}, {"views", "front,30/0"}, {"size", "10x8"}});
  ASSERT_EQ(pictures.size(), 4u);
  std::vector<uint8_t> colors(4 * 320);
  std::vector<float> normals(240);
  std::vector<api::Planes> planes;
  for (size_t i = 0; i < 4; ++i) planes.push_back({.color = std::span(colors).subspan(320 * i, 320)});
  planes[3].cameraNormal = normals;
  pictures.draw(std::span(planes).first(1));
  pictures.draw(std::span(planes).subspan(1), 1);
  EXPECT_TRUE(asText(colors) == expected);
  EXPECT_NEAR(normals[3 * 45], -0.5, 1e-3);
  EXPECT_EQ(pictures.describe(2).variant, "Leaf");
}

TEST_F(Api, EveryFaultIsAnError) {
  const api::Model model = api::Model::load(dir / "square.gltf");
  std::vector<float> depth(64);
  const api::Planes planes[] = {{.depth = depth}};
  EXPECT_THROW(model.pictures({{"sise", "8"}}), Error);
  EXPECT_THROW(model.pictures({{"eye", "0,0,1"}, {"view", "top"}}), Error);
  EXPECT_THROW(model.pictures({{"size", "9"}}).draw(planes), Error);
  EXPECT_THROW(model.pictures({{"size", "8"}}).draw(planes, 1), Error);
  EXPECT_THROW(model.pictures({{"size", "8"}, {"view", "back"}}).draw(planes), Error);
  EXPECT_THROW(api::convert(dir / "square.gltf", dir / "square.gltf"), Error);
  EXPECT_EQ(api::validate(dir.write("cut.glb", "glTF")).at(0).severity, Severity::Error);
}

}  // namespace
}  // namespace meshkiln::test
