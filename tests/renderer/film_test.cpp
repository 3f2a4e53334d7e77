// The planes of the film against closed forms.
#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {

namespace {

using Planes = OnEachInstructionSet;
INSTANTIATE_TEST_SUITE_P(Sets, Planes, bestAndScalar(), nameOfSet);

TEST_P(Planes, HoldTheSurfaceAtEachPixelsCentre) {
  scene.settings = {.width = 70, .height = 66};
  scene.camera.worldFromCamera = g3::mat4f::translation(5, 0, 0);
  Draw& floor = scene.addQuad({{{-40, -1, -1}, {40, -1, -1}, {40, -1, -9}, {-40, -1, -9}}},
                              {.baseColor = {0.2f, 0.4f, 0.6f, 1}}, "pbr");
  floor.objectId = 6;
  floor.materialId = 2;
  for (const int supersample : {1, 2}) {
    scene.settings.supersample = supersample;
    const size_t count = size_t{70} * 66;
    std::vector<Rgba8> color(count);
    std::vector<float> depth(count, -1);
    std::vector<g3::vec3f> normal(count), position(count), albedo(count);
    std::vector<uint32_t> object(count), material(count);
    std::vector<uint8_t> coverage(count, 1);
    Renderer().render(scene.list, scene.camera, scene.settings,
                      Film{color, {}, depth, {}, normal, position, albedo, object, material, coverage});
    EXPECT_TRUE(std::ranges::equal(color, scene.draw().pixels));
    for (size_t y = 0; y < 66; ++y) {
      const size_t at = y * 70 + 69;
      const double wanted = 33 / (double(y) + 0.5 - 33);
      const bool seen = wanted >= 1 && wanted <= 9;
      ASSERT_NEAR(depth[at], seen ? wanted : 0, 1e-4) << y;
      ASSERT_EQ(std::tuple(coverage[at], object[at], material[at]),
                std::tuple(seen ? 255 : 0, seen ? 7u : 0u, seen ? 3u : 0u));
      ASSERT_NEAR(position[at].x, seen ? 5 + 34.5 / 33 * wanted : 0, 1e-3);
      ASSERT_NEAR(normal[at].y, seen ? 1 : 0, 1e-5);
      ASSERT_EQ(albedo[at].z, seen ? 0.6f : 0);
    }
  }
}

TEST_P(Planes, AreTheSameWithAndWithoutTheColour) {
  scene.add(ballAt({0, 0, -6}, 96), kMatt, "pbr");
  scene.addQuad({{{-9, 2.29f, -5}, {9, 2.29f, -5}, {9, 2.25f, -5}, {-9, 2.25f, -5}}}, {.doubleSided = true});
  const Plane<float> alone = scene.drawPlane(&Film::depth);
  Image image = scene.draw();
  Plane<float> together = alone;
  Renderer().render(scene.list, scene.camera, scene.settings, Film{.color = image.pixels, .depth = together.pixels});
  EXPECT_TRUE(alone == together);
  EXPECT_NEAR(alone.at(3, 17), 5, 1e-4) << "a strip that lies between the four samples covers the centre";
}

TEST_P(Planes, CountGlassAndVeilsButNeitherFogNorTheGround) {
  scene.addQuad({{{-2, -1, -2}, {0, -1, -2}, {0, 1, -2}, {-2, 1, -2}}}, {.metallic = 0, .transmission = 1}, "pbr");
  scene.addQuad({{{0, -1, -3}, {3, -1, -3}, {3, 1, -3}, {0, 1, -3}}},
                {.baseColor = {1, 1, 1, 0.1f}, .alphaMode = g3::AlphaMode::Blend});
  scene.settings.fog = {0, 1};
  scene.settings.ground = scene.settings.rgb565 = true;
  Image image = scene.draw();
  std::vector<float> depth(image.pixels.size());
  Renderer().render(scene.list, scene.camera, scene.settings, Film{.color = image.pixels, .depth = depth});
  EXPECT_FLOAT_EQ(depth[32 * 64 + 20], 2);
  EXPECT_FLOAT_EQ(depth[32 * 64 + 44], 3);
  EXPECT_EQ(depth[46 * 64 + 36], 0);
}

TEST_P(Planes, LinearLightIsNotClippedAndBlendsLinearly) {
  scene.settings.environment = evenLight(0);
  scene.settings.exposure = 2;
  scene.addWall(2, 1, {.baseColor = {0, 0, 0, 1}, .emissive = {3, 2, 1}}, "pbr");
  scene.addWall(1, 1, {.baseColor = {0, 0, 0, 0.25f}, .alphaMode = g3::AlphaMode::Blend}, "pbr");
  const Plane<g3::vec4f> light = scene.drawPlane(&Film::linear);
  EXPECT_NEAR(light.at(30, 32).x, 4.5, 1e-4);
  EXPECT_NEAR(light.at(30, 32).w, 1, 1e-6);
  EXPECT_NEAR(light.at(2, 30).w, 0.25, 1e-6);
}

TEST(Film, APlaneOfAnotherSizeIsRefused) {
  const TestScene scene;
  std::vector<float> depth(63);
  EXPECT_THROW(Renderer().render(scene.list, scene.camera, scene.settings, Film{.depth = depth}),
               std::invalid_argument);
}

TEST_P(Planes, EdgesInkOutlinesAndCreasesButNotFlatFaces) {
  scene.addQuad({{{-1, -1, -3}, {0, -1, -2}, {0, 1, -2}, {-1, 1, -3}}}, {});
  scene.addQuad({{{0, -1, -2}, {1, -1, -3}, {1, 1, -3}, {0, 1, -2}}}, {});
  scene.settings.edges = true;
  const Image image = scene.draw();
  EXPECT_LT(image.at(32, 32).r, 170);
  EXPECT_LT(image.at(41, 32).r + image.at(42, 32).r, 400);
  EXPECT_EQ(image.at(37, 32), (Rgba8{255, 255, 255, 255}));
  EXPECT_EQ(image.at(50, 32).a, 0);
}

}  // namespace

}  // namespace meshkiln::render
