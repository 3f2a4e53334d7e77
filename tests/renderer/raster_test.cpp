#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {
namespace {

using Raster = OnEachInstructionSet;
INSTANTIATE_TEST_SUITE_P(Sets, Raster, testing::ValuesIn(supportedInstructionSets()),
                         [](const auto& set) { return set.param; });

/// One layer of this has an alpha of 102, and a second, or a gap, in any sample changes it.
constexpr g3::Appearance kVeil{.baseColor = {1, 1, 1, 0.4f}, .alphaMode = g3::AlphaMode::Blend, .doubleSided = true};

/// Two triangles for each cell of a grid of points, split along either diagonal.
Geometry gridOf(uint32_t cells, const std::function<g3::vec3f(uint32_t, uint32_t)>& point, std::mt19937& random) {
  Geometry grid;
  for (uint32_t y = 0; y <= cells; ++y) {
    for (uint32_t x = 0; x <= cells; ++x) {
      const g3::vec3f position = point(x, y);
      grid.positions.push_back({position.x, position.y, position.z, 0});
      if (x == cells || y == cells) continue;
      const uint32_t a = y * (cells + 1) + x, b = a + 1, c = b + cells + 1, d = c - 1;
      if (random() % 2 == 0)
        grid.indices.insert(grid.indices.end(), {a, b, c, a, c, d});
      else
        grid.indices.insert(grid.indices.end(), {a, b, d, b, c, d});
    }
  }
  return grid;
}

size_t pixelsWithoutAlpha(const Image& image, uint8_t alpha) {
  return std::ranges::count_if(image.pixels, [&](Rgba8 pixel) { return pixel.a != alpha; });
}

TEST_P(Raster, TrianglesThatShareEdgesCoverEachSampleOnce) {
  for (int round = 0; round < 24; ++round) {
    scene = {};
    scene.settings = {.width = 67 + round, .height = 131 - round, .samples = round % 2 == 0 ? 1 : 4};
    const uint32_t cells = 1 + round * round / 6;
    const float jitter = 0.2f, reach = round % 3 == 0 ? 3000 : 2;  // The wider grid passes the guard band.
    scene.add(gridOf(
                  cells,
                  [&](uint32_t x, uint32_t y) {
                    const auto spread = [&](uint32_t i) {
                      return ((float(i) + uniform(-jitter, jitter)) / float(cells) * 2 - 1) * reach;
                    };
                    return g3::vec3f{spread(x), spread(y), -1} * uniform(0.5f, 9);
                  },
                  random),
              kVeil);
    EXPECT_EQ(pixelsWithoutAlpha(scene.draw(), 102), 0u) << "round " << round;
  }
}

TEST_P(Raster, EdgesThroughSamplesBelongToOneTriangle) {
  for (const int samples : {1, 4}) {
    scene = {};
    scene.settings.samples = samples;
    scene.camera.lens = {.orthographic = true, .halfHeight = 32, .zNear = 0, .zFar = 2};
    // Samples lie on multiples of an eighth of a pixel, and so do these corners.
    scene.add(gridOf(
                  40,
                  [&](uint32_t x, uint32_t y) {
                    return g3::vec3f{float(x) * 2 - 40 + float(random() % 7) / 8,
                                     float(y) * 2 - 40 + float(random() % 7) / 8, -1};
                  },
                  random),
              kVeil);
    EXPECT_EQ(pixelsWithoutAlpha(scene.draw(), 102), 0u);
  }
}

TEST_P(Raster, AClosedRoomAroundTheCameraIsSeenOnceThroughEverySample) {
  for (int round = 0; round < 24; ++round) {
    scene = {};
    scene.settings = {.width = 97, .height = 71, .samples = round % 2 == 0 ? 1 : 4};
    const g3::vec3f eye{uniform(-0.95f, 0.95f), uniform(-0.95f, 0.95f), uniform(-0.95f, 0.95f)};
    scene.camera = Camera::lookingAt(eye, {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}, scene.camera.lens);
    const uint32_t cells = 1 << round % 3;
    for (int face = 0; face < 6; ++face) {
      scene.add(
          gridOf(
              cells,
              [&](uint32_t x, uint32_t y) {
                const float u = 2.0f * float(x) / float(cells) - 1, v = 2.0f * float(y) / float(cells) - 1,
                            side = face % 2 == 0 ? 1 : -1;
                return face < 2 ? g3::vec3f{side, u, v} : face < 4 ? g3::vec3f{u, side, v} : g3::vec3f{u, v, side};
              },
              random),
          kVeil);
    }
    EXPECT_EQ(pixelsWithoutAlpha(scene.draw(), 102), 0u) << "round " << round;
  }
}

TEST_P(Raster, TheNearPlaneCutsAFloorAlongOneLine) {
  scene.camera.lens.zNear = 2;
  scene.add(gridOf(
                9,
                [&](uint32_t x, uint32_t y) {
                  return g3::vec3f{float(x) * 9 - 40, -1, 8 - float(y) * 16 / 9};
                },
                random),
            kVeil);
  const Image image = scene.draw();
  // The floor, one metre down, shows from 8 m away (4 pixels below the middle) to 2 m away (16 below).
  for (int y = 0; y < 64; ++y)
    for (int x = 0; x < 64; ++x) ASSERT_EQ(image.at(x, y).a, y >= 36 && y < 48 ? 102 : 0) << x << ", " << y;
}

TEST_P(Raster, CoverageAddsUpToTheArea) {
  scene.settings = {.width = 256, .height = 256};
  scene.addQuad({{{0, -0.7f, -1}, {0.6f, 0, -1}, {0, 0.7f, -1}, {-0.6f, 0, -1}}}, {});
  double covered = 0;
  for (const Rgba8 pixel : scene.draw().pixels) {
    covered += pixel.a / 255.0;
    ASSERT_TRUE(pixel.a == 0 || pixel.r == 255) << "straight alpha has no dark fringe";
  }
  EXPECT_NEAR(covered, 2 * 0.6 * 0.7 * 128 * 128, 15);
}

TEST_P(Raster, TheNearerSurfaceWinsAndTiesGoToTheLater) {
  scene.addWall(1000, 1000, {.baseColor = {0, 0, 1, 1}});
  scene.addWall(1000, 500, {.baseColor = {0, 1, 0, 1}});
  scene.addWall(1000.01f, 2000, {.baseColor = {1, 0, 0, 1}});
  const Image image = scene.draw();
  EXPECT_EQ(image.at(2, 2), (Rgba8{0, 0, 255, 255}));
  EXPECT_EQ(image.at(32, 32), (Rgba8{0, 255, 0, 255}));
}

TEST_P(Raster, SkippingHiddenBlocksChangesNoPixel) {
  // Masked triangles are drawn in order, and a mask that passes everywhere hides nothing.
  std::vector<Image> images;
  for (const g3::AlphaMode mode : {g3::AlphaMode::Opaque, g3::AlphaMode::Mask}) {
    scene = {};
    scene.settings = {.width = 150, .height = 90};
    random.seed(1);
    for (int draw = 0; draw < 30; ++draw) {
      Geometry soup;
      const float size = draw % 10 == 0 ? 1.5f : 0.1f;
      for (uint32_t i = 0; i < 300; i += 3) {
        const g3::vec4f middle{uniform(-3, 3), uniform(-2, 2), draw % 2 == 0 ? -2 : uniform(-4, -2), 0};
        for (uint32_t corner = 0; corner < 3; ++corner) {
          soup.positions.push_back(
              middle + g3::vec4f{uniform(-1, 1), uniform(-1, 1), draw % 2 == 0 ? 0 : uniform(-1, 1), 0} * size);
          soup.indices.push_back(i + corner);
        }
      }
      scene.add(std::move(soup),
                {.baseColor = {uniform(0, 1), uniform(0, 1), 0, 0.9f}, .alphaMode = mode, .doubleSided = true});
    }
    images.push_back(scene.draw());
  }
  EXPECT_TRUE(images[0].pixels == images[1].pixels);
}

TEST_P(Raster, ClustersAndWholeBlocksChangeNoPixel) {
  // Masked triangles take neither of those paths. Each ball is there twice, so that ties are settled too.
  for (const int samples : {1, 4}) {
    std::vector<Image> images;
    for (const g3::AlphaMode mode : {g3::AlphaMode::Opaque, g3::AlphaMode::Mask}) {
      scene = {};
      scene.settings = {.width = 150, .height = 90, .samples = samples};
      for (const float depth : {2.0f, 5.0f, 20.0f}) {
        const Geometry ball = ballAt({depth * 0.3f - 1.3f, depth / 2 - 1, -depth});
        scene.add(ball, {.baseColor = {1, 0, 0, 0.9f}, .alphaMode = g3::AlphaMode::Mask, .doubleSided = true});
        scene.add(ball, {.baseColor = {0, 1, 0, 0.9f}, .alphaMode = mode, .doubleSided = depth > 3}, "normals");
      }
      scene.addQuad({{{-9, -9, -3}, {9, -9, -5}, {9, 2, -5}, {-9, 2, -3}}},
                    {.baseColor = {0, 0, 1, 0.9f}, .alphaMode = mode});
      images.push_back(scene.draw());
    }
    EXPECT_TRUE(images[0] == images[1]) << samples;
  }
}

TEST_P(Raster, APanelAMillimetreBeforeAWideWallIsWhole) {
  for (const int size : {47, 128}) {
    scene = {};
    scene.settings = {.width = size, .height = size};
    scene.camera = Camera::lookingAt({330, 120, 190}, {0, 0, 0}, {.fovY = 0.6f, .zNear = 0.4f});
    scene.addWall(-0.001f, 40, {.baseColor = {1, 0, 0, 1}});
    const Image alone = scene.draw();
    scene.addWall(0, 100, {.baseColor = {0, 0, 1, 1}});
    const Image both = scene.draw();
    for (size_t i = 0; i < both.pixels.size(); ++i) ASSERT_NEAR(both.pixels[i].r, alone.pixels[i].a, 1) << size;
  }
}

TEST_P(Raster, OfTwoFacesBackToBackTheOneThatFacesTheCameraIsSeen) {
  scene.addQuad({{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}}, {.baseColor = {1, 0, 0, 1}, .doubleSided = true});
  scene.addQuad({{{1, -1, 0}, {-1, -1, 0}, {-1, 1, 0}, {1, 1, 0}}}, {.baseColor = {0, 0, 1, 1}, .doubleSided = true});
  for (int round = 0; round < 16; ++round) {
    const bool front = round % 2 == 0;
    scene.camera =
        Camera::lookingAt({uniform(-4, 4), uniform(-4, 4), uniform(1, 4) * (front ? 1.0f : -1.0f)}, {0, 0, 0}, {});
    for (const Rgba8 pixel : scene.draw().pixels) ASSERT_EQ(front ? pixel.b : pixel.r, 0) << round;
  }
}

TEST_P(Raster, LayersThatAreHiddenByOthersAreNotShaded) {
  for (int layer = 400; layer > 0; --layer)
    scene.addWall(float(layer), float(layer),
                  {.baseColor = {layer == 1 ? 1.0f : 0.0f, layer == 2 ? 1.0f : 0.0f, layer > 2 ? 1.0f : 0.0f, 0.5f},
                   .alphaMode = g3::AlphaMode::Blend});
  Image image;
  EXPECT_LT(Renderer().render(scene.list, scene.camera, scene.settings, image).fragments, 20u * 64 * 64);
  for (const Rgba8 pixel : image.pixels) ASSERT_THAT(pixel, NearColor(Rgba8{128, 64, 64, 255}, 1));
}

TEST_P(Raster, WindingFollowsAMirroringMatrixAndTheCullingSwitch) {
  Draw& wall = scene.addWall(1, 1, {});
  const auto seen = [&] { return scene.draw().at(32, 32).a == 255; };
  wall.worldFromLocal = g3::mat4f::scaling(-1, 1, 1);
  EXPECT_TRUE(seen());
  wall.style.culling = Culling::Front;
  EXPECT_FALSE(seen());
  wall.worldFromLocal = g3::mat4f::translation(0, 0, -2) * g3::mat4f::rotation(g3::kPi, {0, 1, 0});
  EXPECT_TRUE(seen());
  wall.style.culling = Culling::ByMaterial;
  EXPECT_FALSE(seen());
}

TEST_P(Raster, CrossingGlassBlendsInEachPixelsOwnOrder) {
  const auto pane = [&](float tilt, g3::colorf color) {
    scene.addQuad({{{-9, -9, -4 + tilt}, {9, -9, -4 - tilt}, {9, 9, -4 - tilt}, {-9, 9, -4 + tilt}}},
                  {.baseColor = color, .alphaMode = g3::AlphaMode::Blend});
  };
  pane(1, {1, 0, 0, 0.5f});
  pane(-1, {0, 0, 1, 0.5f});
  scene.settings.background = {{0, 0, 0, 255}, {0, 0, 0, 255}};
  const Image image = scene.draw();
  EXPECT_THAT(image.at(20, 32), NearColor(Rgba8{128, 0, 64, 255}, 1));
  EXPECT_THAT(image.at(44, 32), NearColor(Rgba8{64, 0, 128, 255}, 1));
}

TEST_P(Raster, AMaskShowsWhatIsBehindItsHoles) {
  scene.addWall(1, 1, {.alphaMode = g3::AlphaMode::Mask});
  scene.addTexture(2, 1, [](int x, int) { return Rgba8{255, 0, 0, uint8_t(x == 0 ? 100 : 160)}; });
  scene.addWall(2, 2, {.baseColor = {0, 1, 0, 1}});
  const Image image = scene.draw();
  EXPECT_EQ(image.at(8, 32), (Rgba8{0, 255, 0, 255}));
  EXPECT_EQ(image.at(56, 32), (Rgba8{255, 0, 0, 255}));
}

TEST_P(Raster, PointsAndLinesKeepTheirWidthAtAnyDistance) {
  for (const float depth : {1.0f, 50.0f}) {
    scene = {};
    scene
        .add({.shape = Shape::Lines, .indices = {0, 1}, .positions = {{-depth, 0, -depth, 0}, {depth, 0, -depth, 0}}},
             {})
        .style.lineWidth = 2;
    scene.add({.shape = Shape::Points, .indices = {0}, .positions = {{0, depth / 2, -depth, 0}}}, {}).style.lineWidth =
        2;
    EXPECT_EQ(pixelsWithoutAlpha(scene.draw(), 0), 64u * 2 + 4 * 4);
  }
}

TEST_P(Raster, DegenerateHugeAndNonFiniteTrianglesHarmNoOthers) {
  const float odd[] = {0, 1, -1, 1e-38f, 1e9f, -1e20f, 3e38f, -3e38f, INFINITY, -INFINITY, NAN};
  const auto pick = [&] { return random() % 3 == 0 ? uniform(-2, 2) : odd[random() % std::size(odd)]; };
  for (int round = 0; round < 18; ++round) {
    scene = {};
    scene.settings.shadows = true;
    Geometry soup{.shape = static_cast<Shape>(round % 3), .hasNormals = round % 2 == 0};
    for (uint32_t i = 0; i < 120; ++i) {
      soup.positions.push_back({pick(), pick(), pick(), pick()});
      soup.normals.push_back({pick(), pick(), pick(), pick()});
      soup.indices.push_back(random() % 120);
    }
    scene.add(std::move(soup), {.alphaMode = static_cast<g3::AlphaMode>(round / 3 % 3), .doubleSided = true},
              round < 9 ? "pbr" : "toon");
    scene.addTexture(
        5, 3,
        [](int x, int) {
          return Rgba8{9, 9, 9, uint8_t(60 * x)};
        },
        g3::Wrap::Repeat);
    scene.add({.shape = Shape::Points, .indices = {0}, .positions = {{0, 0, -1, 0}}}, {.baseColor = {0, 1, 0, 1}})
        .style.onTop = true;
    EXPECT_EQ(scene.draw().at(32, 32), (Rgba8{0, 255, 0, 255})) << "round " << round;
  }
}

}  // namespace
}  // namespace meshkiln::render
