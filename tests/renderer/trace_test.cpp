// The tracer against closed forms.
#include <tbb/task_arena.h>

#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {

namespace {

class Traced : public testing::Test {
 protected:
  Traced() {
    scene.settings = {.width = 16,
                      .height = 16,
                      .environment = evenLight(0.5f, EnvironmentUse::TracedOnly),
                      .trace = Trace::Fine,
                      .toneMap = ToneMap::None};
  }

  /// Over the square of pixels from `first` up to `end`.
  g3::vec4f meanLight(int first, int end) const {
    const Plane<g3::vec4f> light = scene.drawPlane(&Film::linear);
    g3::vec4f sum{};
    for (int y = first; y < end; ++y)
      for (int x = first; x < end; ++x) sum = sum + light.at(x, y);
    return sum * (1 / float((end - first) * (end - first)));
  }

  void lookDown() {
    scene.camera =
        Camera::lookingAt({0, 9, 0}, {0, 0, 0}, {.orthographic = true, .halfHeight = 4, .zNear = 0, .zFar = 20});
  }

  TestScene scene;
};

struct Lobe {
  const char* name;
  g3::Appearance surface;
  double tolerance = 0.01;
};

void PrintTo(const Lobe& lobe, std::ostream* out) { *out << lobe.name; }

class Furnace : public Traced, public testing::WithParamInterface<Lobe> {};

INSTANTIATE_TEST_SUITE_P(
    Lobes, Furnace,
    testing::Values(
        Lobe{"Diffuse", {.metallic = 0, .specular = 0}}, Lobe{"Plastic", {.metallic = 0, .roughness = 0.4f}},
        Lobe{"Mirror", {.roughness = 0}}, Lobe{"RoughMetal", {.roughness = 0.8f}},
        Lobe{"Brushed", {.roughness = 0.3f, .anisotropy = 0.6f}, 0.03},
        Lobe{"Clearcoat", {.metallic = 0, .clearcoat = 1, .clearcoatRoughness = 0.3f}},
        Lobe{"Sheen", {.metallic = 0, .sheenColor = {1, 1, 1}, .sheenRoughness = 0.6f}, 0.02},
        Lobe{"Iridescence", {.roughness = 0.3f, .iridescence = 1}},
        Lobe{"ThinGlass", {.metallic = 0, .roughness = 0, .transmission = 1}},
        Lobe{"RoughGlass", {.metallic = 0, .roughness = 0.3f, .transmission = 1, .thickness = 1}, 0.03},
        Lobe{"Dispersion", {.metallic = 0, .roughness = 0, .transmission = 1, .thickness = 1, .dispersion = 2}, 0.02},
        Lobe{"DiffuseTransmission", {.metallic = 0, .specular = 0, .diffuseTransmission = 0.9f}, 0.02}),
    [](const auto& lobe) { return std::string(lobe.param.name); });

TEST_P(Furnace, AWhiteBallVanishes) {
  scene.settings.background.environment = true;
  scene.add(ballAt({0, 0, -1.5f}), GetParam().surface, "pbr");
  const g3::vec4f mean = meanLight(4, 12);
  for (const float channel : {mean.x, mean.y, mean.z}) EXPECT_NEAR(channel, 0.5, GetParam().tolerance);
}

TEST_F(Traced, ABallShadowsAPlaneByItsSolidAngle) {
  lookDown();
  scene.settings.width = scene.settings.height = 32;
  scene.addQuad({{{-9, 0, 9}, {9, 0, 9}, {9, 0, -9}, {-9, 0, -9}}}, kMatt, "pbr");
  scene.add(ballAt({0, 1, 0}), {.baseColor = {0, 0, 0, 1}, .metallic = 0, .specular = 0}, "pbr");
  const Plane<g3::vec4f> light = scene.drawPlane(&Film::linear);
  for (const int step : {5, 7, 12}) {
    const float ring =
        light.at(16 + step, 16).x + light.at(15 - step, 16).x + light.at(16, 16 + step).x + light.at(16, 15 - step).x;
    EXPECT_NEAR(ring / 4, 0.25 * (1 - 1 / std::pow(std::hypot((step + 0.5) / 4, 1.0), 3)), 0.012) << step;
  }
}

TEST_F(Traced, ALampLightsByTheInverseSquareAndIsStoppedByAMaskButNotByItsHoles) {
  lookDown();
  scene.settings.environment = evenLight(0, EnvironmentUse::TracedOnly);
  scene.addQuad({{{-9, 0, 9}, {9, 0, 9}, {9, 0, -9}, {-9, 0, -9}}}, kMatt, "pbr");
  scene.addQuad({{{-9, 1, -9}, {9, 1, -9}, {9, 1, 9}, {-9, 1, 9}}},
                {.baseColor = {0, 0, 0, 1}, .specular = 0, .alphaMode = g3::AlphaMode::Mask}, "pbr");
  scene.addTexture(2, 1, [](int x, int) { return Rgba8{0, 0, 0, uint8_t(255 * x)}; });
  scene.list.lights.push_back({{.intensity = 40}, g3::mat4f::translation(0, 4, 0)});
  const Plane<g3::vec4f> light = scene.drawPlane(&Film::linear);
  EXPECT_NEAR(light.at(3, 8).x, 0.5 / g3::kPi * 40 * 4 / std::pow(std::hypot(2.25, 0.25, 4.0), 3), 0.005);
  EXPECT_LT(light.at(12, 8).x, 0.002);
}

TEST_F(Traced, GlassBehindGlassAbsorbsAlongTheWayAndShowsThePage) {
  scene.camera.lens.fovY = 0.01f;
  scene.settings.environment = evenLight(0, EnvironmentUse::TracedOnly);
  scene.settings.background = {{255, 255, 255, 255}, {255, 255, 255, 255}};
  const g3::Appearance glass{.metallic = 0,
                             .roughness = 0,
                             .ior = 1,
                             .transmission = 1,
                             .thickness = 1,
                             .attenuationDistance = 4,
                             .attenuationColor = {1, 0.5f, 0.25f}};
  scene.add(ballAt({0, 0, -3}), glass, "pbr");
  scene.add(ballAt({0, 0, -6}), glass, "pbr");
  const g3::vec4f mean = meanLight(0, 16);
  EXPECT_NEAR(mean.x, 1, 0.01);
  EXPECT_NEAR(mean.y, 0.5, 0.01);
  EXPECT_NEAR(mean.z, 0.25, 0.01);
}

TEST_F(Traced, AMirrorShowsWhatIsBehindTheCameraAndLinesAreDrawnOverIt) {
  scene.addWall(1, 2, {.roughness = 0}, "pbr");
  scene.addWall(-1, 9, {.baseColor = {0, 0.5f, 0, 1}, .unlit = true}, "pbr");
  scene
      .add({.shape = Shape::Lines, .indices = {0, 1}, .positions = {{-1, 0, -0.5f, 0}, {1, 0, -0.5f, 0}}},
           {.baseColor = {1, 0, 0, 1}}, "pbr")
      .style.lineWidth = 2;
  const Image image = scene.draw();
  EXPECT_THAT(image.at(8, 3), NearColor(Rgba8{0, srgbByte(0.5), 0, 255}, 2));
  EXPECT_EQ(image.at(8, 8), (Rgba8{255, 0, 0, 255}));
}

TEST_F(Traced, FollowsASkinFromFrameToFrameAndCatchesItsShadow) {
  scene.camera = Camera::lookingAt({0, 3, 6}, {0, -1, 0}, {});
  scene.settings.width = scene.settings.height = 32;
  scene.settings.trace = Trace::Fast;
  scene.settings.ground = true;
  Geometry ball = ballAt({0, 0, 0}, 12);
  ball.influencesPerVertex = 1;
  ball.influences.assign(ball.positions.size(), {0, 1});
  scene.add(std::move(ball), kMatt, "pbr").joints = {0, 1};
  Renderer renderer;
  for (const int side : {-1, 1}) {
    scene.list.jointMatrices = {g3::mat4f::translation(float(side), 0, 0)};
    Image image;
    std::vector<uint8_t> coverage(size_t{32} * 32);
    image.resize(32, 32);
    renderer.render(scene.list, scene.camera, scene.settings, Film{.color = image.pixels, .coverage = coverage});
    EXPECT_EQ(image.at(16 + 6 * side, 11).a, 255);
    EXPECT_EQ(coverage[11 * 32 + 16 + 6 * side], 255);
    EXPECT_LT(image.at(16 - 6 * side, 11).a, 20);
    EXPECT_EQ(image.at(16 + 5 * side, 18).r, 0);
    EXPECT_GT(image.at(16 + 5 * side, 18).a, 30);
  }
}

TEST_F(Traced, PixelsAreTheSameOnAnyThreadsAndFusedVectorWidth) {
  scene.settings = {.width = 40, .height = 24, .trace = Trace::Fast, .ground = true};
  scene.add(ballAt({-1, 0, -3}, 16), {.metallic = 0, .roughness = 0.3f, .clearcoat = 1}, "pbr");
  scene.add(ballAt({1, 0, -3}, 16), {.metallic = 0, .roughness = 0, .transmission = 1, .thickness = 1}, "pbr");
  scene.list.lights.push_back({{.intensity = 4}, g3::mat4f::translation(0, 2, -2)});
  const Image first = scene.draw();
  EXPECT_TRUE(tbb::task_arena(1).execute([&] { return scene.draw(); }) == first);
  capInstructionSet("avx2");
  EXPECT_TRUE(scene.draw() == first);
  capInstructionSet(knownInstructionSets().front());
}

}  // namespace

}  // namespace meshkiln::render
