#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {

namespace {

class Cloud : public testing::Test {
 protected:
  /// At random on a square that is 2 m wide, from `near` metres away at its bottom to `far` at its top.
  Geometry cloudOf(size_t count, float near, float far) {
    Geometry cloud{.shape = Shape::Points};
    std::uniform_real_distribution<float> unit(0, 1);
    for (size_t i = 0; i < count; ++i) {
      const float x = unit(random), y = unit(random);
      cloud.positions.push_back({2 * x - 1, 2 * y - 1, -std::lerp(near, far, y), 0});
    }
    return cloud;
  }

  TestScene scene;
  std::mt19937 random{3};
};

TEST_F(Cloud, ClosesItsSurfaceAndShowsItsStoredColours) {
  for (const size_t count : {12000, 40000}) {
    scene = {};
    scene.settings = {.width = 256, .height = 256};
    for (const auto& [depth, color] : {std::pair(1.5f, Rgba8{255, 128, 3, 255}), {1.6f, Rgba8{0, 0, 255, 255}}}) {
      Geometry cloud = cloudOf(count, depth, depth);
      cloud.pointColors.assign(count, color);
      scene.add(std::move(cloud), {}, "pbr");
    }
    const Image image = scene.draw();
    int exact = 0;
    for (int i = 0; i < 10000; ++i) exact += image.at(78 + i % 100, 78 + i / 100) == Rgba8{255, 128, 3, 255} ? 1 : 0;
    EXPECT_GT(exact, 9700) << count;
  }
}

TEST_F(Cloud, CostsNoMoreThanTwoTrianglesForAPixel) {
  scene.add(cloudOf(200000, 1, 1), {});
  Image image;
  EXPECT_LE(Renderer().render(scene.list, scene.camera, scene.settings, image).rasterized, 2u * 66 * 66);
  EXPECT_TRUE(std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; }));
}

TEST_F(Cloud, WithoutColoursIsBrighterWhereItIsNearer) {
  scene.add(cloudOf(20000, 1.2f, 3), {}, "pbr");
  const Image image = scene.draw();
  EXPECT_GT(image.at(32, 50).r, image.at(32, 24).r + 60);
}

TEST_F(Cloud, APointSizeIsInPixels) {
  scene.add({.shape = Shape::Points, .positions = {{0, 0, -7, 0}}}, {}).style.pointSize = 10;
  EXPECT_EQ(std::ranges::count(scene.draw().pixels, 255, &Rgba8::a), 100);
}

}  // namespace

}  // namespace meshkiln::render
