// Studios, lamps and shadows in the rasterizer.
#include <set>

#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {

namespace {

class Light : public testing::Test {
 protected:
  /// A floor at y = 0, seen from straight above at eight pixels a metre.
  void lookDownAtFloor() {
    scene.camera =
        Camera::lookingAt({0, 9, 0}, {0, 0, 0}, {.orthographic = true, .halfHeight = 4, .zNear = 0, .zFar = 20});
    scene.addQuad({{{-4, 0, 4}, {4, 0, 4}, {4, 0, -4}, {-4, 0, -4}}}, kMatt, "pbr");
    scene.settings.environment = evenLight(0);
  }

  float lightAt(int x, int y) const { return scene.drawPlane(&Film::linear).at(x, y).x; }

  TestScene scene;
};

TEST_F(Light, EveryStudioIsNeutralAndGivesChromeDarksAndLights) {
  scene.add(ballAt({0, 0, -1.6f}), {.roughness = 0}, "pbr");
  std::set<int> centres;
  for (const Studio studio : {Studio::Neutral, Studio::Soft, Studio::Dramatic, Studio::Overhead}) {
    scene.settings.studio = studio;
    const Image image = scene.draw();
    std::vector<int> levels;
    for (const Rgba8 pixel : image.pixels) {
      ASSERT_TRUE(pixel.r == pixel.g && pixel.g == pixel.b);
      if (pixel.a == 255) levels.push_back(pixel.r);
    }
    std::ranges::sort(levels);
    EXPECT_GT(levels[levels.size() * 19 / 20] - levels[levels.size() / 20], studio == Studio::Neutral ? 180 : 100);
    centres.insert(levels[levels.size() / 2]);
  }
  EXPECT_EQ(centres.size(), 4u);
}

TEST_F(Light, TurningTheLightsIsTurningTheCameraTheOtherWay) {
  scene.add(ballAt({0, 0, 0}), {.roughness = 0.4f}, "pbr");
  scene.settings.lightsFollowCamera = false;
  scene.camera = Camera::lookingAt({-3, 0, 0}, {0, 0, 0}, {});
  const Image fromTheLeft = scene.draw();
  scene.camera = Camera::lookingAt({0, 0, 3}, {0, 0, 0}, {});
  scene.settings.lightTurn = g3::kPi / 2;
  const Image turned = scene.draw();
  for (size_t i = 0; i < turned.pixels.size(); ++i) ASSERT_THAT(turned.pixels[i], NearColor(fromTheLeft.pixels[i], 2));
}

TEST_F(Light, ALampsShadowFallsWhereSimilarTrianglesSay) {
  // The first lamp is inside the scene's sphere and needs a cube of maps; the second does not.
  for (const float height : {2.0f, 12.0f}) {
    scene = {};
    lookDownAtFloor();
    const float y = height / 2, half = 0.25f;
    scene.list.lights.push_back({{.intensity = 100}, g3::mat4f::translation(0, height, 0)});
    // Seen from above it is culled, but it still casts a shadow, twice as far out and twice as wide.
    for (const g3::vec2f at : {g3::vec2f{1.5f, 0}, {0, -1.5f}, {-0.5f, 0.5f}})
      scene.addQuad({{{at.x - half, y, at.y - half},
                      {at.x + half, y, at.y - half},
                      {at.x + half, y, at.y + half},
                      {at.x - half, y, at.y + half}}},
                    kMatt, "pbr");
    const Plane<g3::vec4f> open = scene.drawPlane(&Film::linear);
    scene.settings.shadows = true;
    const Plane<g3::vec4f> shadowed = scene.drawPlane(&Film::linear);
    for (const auto& [x, row] : {std::pair(56, 32), {32, 8}, {24, 40}})
      EXPECT_LT(shadowed.at(x, row).x, 0.05f * open.at(x, row).x) << height;
    for (const auto& [x, row] : {std::pair(8, 32), {32, 56}, {40, 24}, {48, 32}, {56, 56}})
      EXPECT_NEAR(shadowed.at(x, row).x / open.at(x, row).x, 1, 0.02) << height << ' ' << x << ' ' << row;
  }
}

TEST_F(Light, GlassCastsALightShadow) {
  lookDownAtFloor();
  scene.list.lights.push_back(
      {{.type = g3::LightType::Directional}, Camera::lookingAt({0, 0, 0}, {1, -1, 0}, {}).worldFromCamera});
  scene.addQuad({{{-3, 3, 1}, {-1, 3, 1}, {-1, 3, -1}, {-3, 3, -1}}},
                {.metallic = 0, .roughness = 0, .transmission = 1}, "pbr");
  scene.settings.shadows = true;
  EXPECT_NEAR(lightAt(40, 32) / lightAt(40, 4), 0.72, 0.08);
}

TEST_F(Light, LampsOfShortRangeAddUpAsIfEachWereAlone) {
  lookDownAtFloor();
  for (int i = 0; i < 256; ++i)
    scene.list.lights.push_back(
        {{.range = 0.3f}, g3::mat4f::translation(float(i % 16) / 2 - 3.6875f, 0.2f, float(i >> 4) / 2 - 3.6875f)});
  const Plane<g3::vec4f> light = scene.drawPlane(&Film::linear);
  const double wanted = 0.5 / g3::kPi * (1 - std::pow(0.2 / 0.3, 4)) / 0.04;
  for (int i = 0; i < 256; ++i) ASSERT_NEAR(light.at(i % 16 * 4 + 2, i / 16 * 4 + 2).x, wanted, 0.01) << i;
}

TEST_F(Light, ABlindingLampIsTamedAndAGentleOneIsLeftAlone) {
  lookDownAtFloor();
  scene.settings.tameLamps = true;
  scene.list.lights.push_back(
      {{.type = g3::LightType::Directional}, Camera::lookingAt({0, 0, 0}, {0, -1, 0}, {}).worldFromCamera});
  EXPECT_NEAR(lightAt(32, 32), 0.5 / g3::kPi, 1e-4);
  scene.list.lights[0].light.intensity = 50000;
  EXPECT_NEAR(lightAt(32, 32), 0.5 / g3::kPi * 2.4, 1e-3);
}

TEST_F(Light, AmbientOcclusionFollowsTheOpenShareOfTheSky) {
  lookDownAtFloor();
  scene.settings.environment = evenLight(1);
  scene.settings.ambientOcclusion = true;
  scene.add(ballAt({0, 1, 0}, 16), kMatt, "pbr");
  const Plane<g3::vec4f> light = scene.drawPlane(&Film::linear);
  // A ball of radius 1 at distance d and height h hides h / d^3 of the light. A quarter of that is given back.
  for (const int x : {42, 48, 60})
    EXPECT_NEAR(light.at(x, 32).x / 0.5, 1 - 0.75 / std::pow(std::hypot((x - 31.5) / 8, 1.0), 3), 0.05) << x;
}

TEST_F(Light, TheContactShadowLiesEvenlyUnderTheModelAndFadesOut) {
  scene.camera =
      Camera::lookingAt({0, 9, 0}, {0, 0, 0}, {.orthographic = true, .halfHeight = 4, .zNear = 0, .zFar = 20});
  // It is seen from behind, so only its shadow shows.
  scene.addQuad({{{0.5f, 0, 0.5f}, {1.5f, 0, 0.5f}, {1.5f, 0, 1.5f}, {0.5f, 0, 1.5f}}}, kMatt, "pbr");
  scene.settings.bounds = {{-2, 0, -2}, {2, 1, 2}};
  scene.settings.ground = scene.settings.shadows = true;
  const Image image = scene.draw();
  EXPECT_GT(image.at(40, 40).a, 150);
  for (int step = 0; step < 10; ++step) {
    EXPECT_NEAR(image.at(40 + step, 40).a, image.at(39 - step, 40).a, 2);
    EXPECT_NEAR(image.at(40, 40 + step).a, image.at(39 - step, 40).a, 2);
    EXPECT_LE(image.at(41 + step, 40).a, image.at(40 + step, 40).a);
  }
  EXPECT_EQ(image.at(20, 20).a, 0);
  EXPECT_EQ(image.at(63, 40).a, 0);
}

}  // namespace

}  // namespace meshkiln::render
