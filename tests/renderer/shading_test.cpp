// Shading against closed forms.
#include "meshkiln/renderer/compare.hpp"
#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {
namespace {

using Shading = OnEachInstructionSet;
INSTANTIATE_TEST_SUITE_P(Sets, Shading, bestAndScalar(), nameOfSet);

TEST_P(Shading, TexelsComeOutAsTheyWentIn) {
  const auto texel = [](int x, int y) { return Rgba8{uint8_t(x * 4 + y % 4), uint8_t(255 - x), uint8_t(y), 255}; };
  scene.addWall(1, 1, {});
  scene.addTexture(64, 64, texel);
  const Image image = scene.draw();
  for (int y = 0; y < 64; ++y)
    for (int x = 0; x < 64; ++x) ASSERT_EQ(image.at(x, y), texel(x, y));
}

TEST_P(Shading, TexturesFollowPerspective) {
  scene.addQuad({{{-9, -1, -1}, {9, -1, -1}, {9, -1, -9}, {-9, -1, -9}}}, {});
  scene.addTexture(1, 256, [](int, int y) { return Rgba8{uint8_t(y), 0, 0, 255}; });
  const Image image = scene.draw();
  for (int y = 40; y < 62; ++y) {
    const double depth = 32 / (y + 0.5 - 32);
    EXPECT_NEAR(image.at(32, y).r, (9 - depth) / 8 * 256 - 0.5, 1.5) << y;
  }
}

TEST_P(Shading, WrapModesDecideWhatLiesPastTheEdge) {
  const std::pair<g3::Wrap, std::array<int, 4>> cases[] = {{g3::Wrap::Repeat, {0, 255, 0, 255}},
                                                           {g3::Wrap::Clamp, {0, 255, 255, 255}},
                                                           {g3::Wrap::Mirror, {0, 255, 255, 0}}};
  for (const auto& [wrap, stripes] : cases) {
    scene = {};
    scene.addWall(1, 1, {});
    g3::Sampling& sampling = scene.addTexture(
        2, 1, [](int x, int) { return grayOf(x); }, wrap);
    sampling.uvTransform[0] = 2;
    sampling.magnify = g3::Filter::Nearest;
    const Image image = scene.draw();
    for (int x = 0; x < 64; ++x) ASSERT_EQ(image.at(x, 9).r, stripes[x / 16]) << x;
  }
}

TEST_P(Shading, ADistantCheckerAveragesToHalfItsLight) {
  scene.addWall(1, 1, {});
  scene.addTexture(500, 500, [](int x, int y) { return grayOf((x + y) % 2); });
  for (const Rgba8 pixel : scene.draw().pixels) ASSERT_THAT(pixel, NearColor(grayOf(0.5), 9));
}

TEST_P(Shading, WhiteThingsVanishInAWhiteFurnace) {
  const std::shared_ptr<const Environment> furnace = evenLight(0.6f);
  for (const float metallic : {0.0f, 1.0f}) {
    for (const float roughness : {0.0f, 0.3f, 0.6f, 1.0f}) {
      for (const float layers : {0.0f, 1.0f}) {
        scene = {};
        scene.settings.environment = furnace;
        scene.settings.background.environment = true;
        scene.add(ballAt({0, 0, -2}),
                  {.metallic = metallic,
                   .roughness = roughness,
                   .clearcoat = layers,
                   .sheenColor = {layers, layers, layers},
                   .sheenRoughness = 0.5f},
                  "pbr");
        for (const Rgba8 pixel : scene.draw().pixels)
          ASSERT_THAT(pixel, NearColor(grayOf(0.6), 1)) << metallic << ' ' << roughness << ' ' << layers;
      }
    }
  }
}

TEST_P(Shading, APointLightFallsOffWithTheSquareAndTheCosine) {
  scene.settings.environment = evenLight(0);
  scene.addWall(2, 2, kMatt, "pbr");
  scene.list.lights.push_back({{.intensity = 12}, g3::mat4f::identity()});
  const Image image = scene.draw();
  for (int x = 0; x < 64; x += 3) {
    const double distance = std::hypot((x + 0.5 - 32) / 16, 0.5 / 16, 2.0);
    EXPECT_THAT(image.at(x, 32), NearColor(grayOf(0.5 / g3::kPi * 12 * (2 / distance) / (distance * distance)), 1))
        << x;
  }
}

TEST_P(Shading, SmoothPlasticReflectsWhatItsIndexOfRefractionSays) {
  scene.settings.environment = evenLight(1);
  scene.addWall(2, 2, {.baseColor = {0, 0, 0, 1}, .metallic = 0, .roughness = 0, .ior = 2}, "pbr");
  EXPECT_THAT(scene.draw().at(32, 32), NearColor(grayOf(1.0 / 9), 3));
}

TEST_P(Shading, GlassAbsorbsByBeersLaw) {
  scene.settings.environment = evenLight(0);
  scene.addWall(4, 4, {.unlit = true}, "pbr");
  scene.addWall(2, 2,
                {.metallic = 0,
                 .roughness = 0,
                 .ior = 1,
                 .transmission = 1,
                 .thickness = 1,
                 .attenuationDistance = 0.5f,
                 .attenuationColor = {1, 0.5f, 0.8f}},
                "pbr");
  EXPECT_THAT(scene.draw().at(32, 32), NearColor(Rgba8{255, srgbByte(0.25), srgbByte(0.64), 255}, 2));
}

TEST_P(Shading, ToneMapsAndExposureFollowTheirFormulas) {
  scene.settings.environment = evenLight(0);
  scene.addWall(1, 1, {.baseColor = {0, 0, 0, 1}, .emissive = {0.25f, 0.25f, 0.25f}}, "pbr");
  const auto shown = [&](ToneMap toneMap, float exposure) {
    scene.settings.toneMap = toneMap;
    scene.settings.exposure = exposure;
    return scene.draw().at(9, 9);
  };
  EXPECT_THAT(shown(ToneMap::None, 2), NearColor(grayOf(0.5), 1));
  EXPECT_THAT(shown(ToneMap::Neutral, 2), NearColor(grayOf(0.46), 1));
  EXPECT_THAT(shown(ToneMap::Neutral, 8), NearColor(grayOf(1 - 0.24 * 0.24 / (1.96 + 0.24 - 0.76)), 1));
  EXPECT_THAT(shown(ToneMap::Aces, 2),
              NearColor(grayOf(0.3 * (2.51 * 0.3 + 0.03) / (0.3 * (2.43 * 0.3 + 0.59) + 0.14)), 1));
}

TEST_P(Shading, FogIsLinearInDepthInEveryMode) {
  scene.settings.fog = {1, 5};
  for (const ShadingMode& mode : shadingModes()) {
    scene.list = {};
    scene.addWall(4, 4, {}, mode.name);
    EXPECT_EQ(scene.draw().at(3, 60).a, 64) << mode.name;
  }
}

TEST_P(Shading, DepthIsLinearInSixteenBits) {
  scene.settings.bounds = {{0, 0, -9}, {0, 0, -1}};
  scene.addWall(3, 3, {}, "depth");
  EXPECT_EQ(scene.draw().at(5, 50), (Rgba8{191, 191, 191, 255}));
  std::vector<uint16_t> nearness(size_t{64} * 64);
  Renderer().render(scene.list, scene.camera, scene.settings, Film{.nearness = nearness});
  EXPECT_NEAR(nearness[50 * 64 + 5], 65535 * 0.75, 1);
}

TEST_P(Shading, AConvexShapeHasNoShadowAcneAtAnyAngle) {
  scene.settings = {.width = 128, .height = 128};
  Draw& wall = scene.addQuad({{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}}, kMatt, "pbr");
  for (int degrees = -80; degrees <= 40; degrees += 20) {
    wall.worldFromLocal = g3::mat4f::translation(0, 0, -2) *
                          g3::mat4f::rotation(float(degrees) * g3::kPi / 180, g3::normalize(g3::vec3f{1, 0.9f, 0}));
    scene.settings.shadows = false;
    const Image plain = scene.draw();
    scene.settings.shadows = true;
    const Image shadowed = scene.draw();
    for (size_t i = 0; i < plain.pixels.size(); ++i)
      ASSERT_THAT(shadowed.pixels[i], NearColor(plain.pixels[i], 2)) << degrees;
  }
}

TEST_P(Shading, AShadowFallsAwayFromTheSun) {
  std::vector<g3::vec3f> sky(size_t{128} * 64);
  sky[16 * 128 + 96] = {300, 300, 300};  // Towards +Z, 45 degrees up.
  scene.settings = {.width = 64,
                    .height = 64,
                    .environment = std::make_shared<Environment>(makeEnvironment(sky, 128, 64)),
                    .lightsFollowCamera = false};
  scene.camera.lens = {.orthographic = true, .halfHeight = 4, .zNear = 0, .zFar = 9};
  scene.addWall(4, 4, kMatt, "pbr");
  scene.addWall(2, 0.5f, kMatt, "pbr");
  const Image image = scene.draw();
  // The square is 2 m before the wall, so its shadow lies 2 m, or 16 pixels, lower.
  EXPECT_GT(image.at(32, 16).r, 40);
  EXPECT_LT(image.at(32, 48).r, image.at(32, 16).r / 4);
  EXPECT_EQ(image.at(32, 58), image.at(32, 16));
}

TEST_P(Shading, TheGroundIsOnlyItsShadow) {
  scene.add(ballAt({0, 0, 0}), kMatt, "pbr");
  scene.camera = Camera::lookingAt({0, 2, 5}, {0, 0, 0}, {});
  scene.settings.shadows = true;
  const Image floating = scene.draw();
  scene.settings.ground = true;
  const Image grounded = scene.draw();
  int shadowPixels = 0;
  for (size_t i = 0; i < floating.pixels.size(); ++i) {
    ASSERT_TRUE(floating.pixels[i].a < 255 || grounded.pixels[i] == floating.pixels[i]);
    if (floating.pixels[i].a > 0 || grounded.pixels[i].a == 0) continue;
    ++shadowPixels;
    ASSERT_THAT(grounded.pixels[i], NearColor(Rgba8{0, 0, 0, 0}, 220));
  }
  EXPECT_GT(shadowPixels, 20);
}

TEST(Compare, PsnrFollowsItsDefinition) {
  Image a, b;
  a.resize(16, 16);
  std::ranges::fill(a.pixels, Rgba8{100, 100, 100, 255});
  b = a;
  EXPECT_EQ(compareImages(a, b).psnr(), INFINITY);
  EXPECT_DOUBLE_EQ(compareImages(a, b).ssim(), 1);
  std::ranges::fill(b.pixels, Rgba8{110, 110, 110, 255});
  EXPECT_NEAR(compareImages(a, b).psnr(), 20 * std::log10(25.5), 1e-6);
  EXPECT_NEAR(compareImages(a, b).ssim(), (2 * 100 * 110 + 6.5025) / (100 * 100 + 110 * 110 + 6.5025), 1e-4);
}

}  // namespace
}  // namespace meshkiln::render
