// The material extensions and the shading modes.
#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {

namespace {

class Materials : public OnEachInstructionSet {
 protected:
  /// The light from the middle of a wall before the camera, under a lamp of 1 lux that shines along `direction`.
  g3::vec4f underLamp(const g3::Appearance& surface, g3::vec3f direction) {
    scene = {};
    scene.settings = {.width = 1, .height = 1, .environment = evenLight(0), .shadows = false};
    scene.addWall(1, 3, surface, "pbr");
    scene.list.lights.push_back(
        {{.type = g3::LightType::Directional}, Camera::lookingAt({0, 0, 0}, direction, {}).worldFromCamera});
    return scene.drawPlane(&Film::linear).at(0, 0);
  }
};
INSTANTIATE_TEST_SUITE_P(Sets, Materials, bestAndScalar(), nameOfSet);

TEST_P(Materials, AClearcoatAddsItsOwnHighlight) {
  g3::Appearance surface = kMatt;
  surface.clearcoat = 1;
  surface.clearcoatRoughness = 0.5f;
  // Head-on, GGX's lobe is one over four pi alpha squared.
  EXPECT_NEAR(underLamp(surface, {0, 0, -1}).x, 0.96 * 0.5 / g3::kPi + 0.04 / (4 * g3::kPi * 0.0625), 1e-3);
}

TEST_P(Materials, SheenShowsAtGrazingAngles) {
  const g3::Appearance velvet{
      .baseColor = {0, 0, 0, 1}, .metallic = 0, .specular = 0, .sheenColor = {1, 0, 0}, .sheenRoughness = 0.7f};
  const g3::vec4f grazing = underLamp(velvet, {-0.866f, 0, -0.5f});
  const double power = 1 / 0.49, density = (2 + power) * std::pow(0.5, power) / (2 * g3::kPi);
  EXPECT_NEAR(grazing.x, density / 4 * 0.5, 1e-3);
  EXPECT_EQ(grazing.y, 0);
  EXPECT_LT(underLamp(velvet, {0, 0, -1}).x, 1e-4);
}

TEST_P(Materials, AnisotropyStretchesTheHighlightAlongTheTurnedTangent) {
  g3::Appearance brushed{.roughness = 0.3f, .anisotropy = 0.8f};
  const double across = 0.09, along = across + (1 - across) * 0.64;
  EXPECT_NEAR(underLamp(brushed, {0, 0, -1}).x, 1 / (4 * g3::kPi * along * across), 0.01);
  const float wide = underLamp(brushed, {0.6f, 0, -0.8f}).x;
  EXPECT_GT(wide, 20 * underLamp(brushed, {0, 0.6f, -0.8f}).x);
  brushed.anisotropyRotation = g3::kPi / 2;
  EXPECT_NEAR(underLamp(brushed, {0, 0.6f, -0.8f}).x, wide, 0.01);
}

TEST_P(Materials, AQuarterWaveFilmCancelsGreenAndAHalfWaveOneDoesNot) {
  const auto reflected = [&](float nanometres) {
    scene = {};
    scene.settings.environment = evenLight(1);
    // A film whose index is the root of the base's makes both reflections equally strong.
    scene.addWall(1, 1,
                  {.baseColor = {0, 0, 0, 1},
                   .metallic = 0,
                   .roughness = 0,
                   .ior = 2.25f,
                   .iridescence = 1,
                   .iridescenceIor = 1.5f,
                   .thickestFilm = nanometres},
                  "pbr");
    return scene.drawPlane(&Film::linear).at(32, 32).y;
  };
  EXPECT_LT(reflected(550 / 1.5f / 4), 0.01);
  EXPECT_NEAR(reflected(550 / 1.5f / 2), 0.148, 0.01);
}

TEST_P(Materials, DiffuseTransmissionTakesItsShareFromBehind) {
  g3::Appearance leaf = kMatt;
  leaf.diffuseTransmission = 0.25f;
  leaf.diffuseTransmissionColor = {0, 0.8f, 0};
  EXPECT_NEAR(underLamp(leaf, {0, 0, -1}).y, 0.75 * 0.5 / g3::kPi, 1e-4);
  EXPECT_NEAR(underLamp(leaf, {0.6f, 0, 0.8f}).y, 0.25 * 0.8 * 0.8 / g3::kPi, 1e-4);
}

TEST_P(Materials, DispersionBendsBlueMoreThanRed) {
  const auto widestFringe = [&](float dispersion) {
    scene = {};
    scene.settings.environment = evenLight(0);
    scene.addQuad({{{1.9f, -9, -5}, {9, -9, -5}, {9, 9, -5}, {1.9f, 9, -5}}}, {.unlit = true}, "pbr");
    scene.addWall(1, 1, {.metallic = 0, .roughness = 0, .transmission = 1, .thickness = 4, .dispersion = dispersion},
                  "pbr");
    int widest = 0;
    for (const Rgba8 pixel : scene.draw().pixels) widest = std::max(widest, pixel.r - pixel.b);
    return widest;
  };
  EXPECT_EQ(widestFringe(0), 0);
  EXPECT_GT(widestFringe(8), 20);
}

TEST_P(Materials, AColouredSpecularDimsTheBodyByItsLargestChannel) {
  scene.settings.environment = evenLight(0.5f);
  scene.addWall(1, 1, {.metallic = 0, .roughness = 0, .specularColor = {10, 0, 0}}, "pbr");
  const g3::vec4f light = scene.drawPlane(&Film::linear).at(32, 32);
  EXPECT_NEAR(light.x, 0.5, 0.01);
  EXPECT_NEAR(light.y, 0.5 * 0.6, 0.01);
}

TEST_P(Materials, ClearGlassShowsThePageAsItIsAndItsOwnFarWall) {
  scene.settings.toneMap = ToneMap::Neutral;
  scene.settings.background = {{255, 255, 255, 255}, {255, 255, 255, 255}};
  Draw& ball =
      scene.add(ballAt({0, 0, -2}), {.metallic = 0, .roughness = 0, .transmission = 1, .thickness = 0.01f}, "pbr");
  EXPECT_GT(scene.draw().at(32, 32).r, 240);
  scene.settings.background = {};
  const float bothWalls = scene.drawPlane(&Film::linear).at(32, 32).w;
  Material thin = *ball.material;
  thin.appearance.thickness = 0;
  ball.material = &thin;
  EXPECT_NEAR(scene.drawPlane(&Film::linear).at(32, 32).w, 0.04, 0.015);
  EXPECT_NEAR(bothWalls, 0.08, 0.025);
}

TEST_P(Materials, AdditiveSurfacesAddToWhatIsBehind) {
  scene.settings.background = {{10, 20, 200, 255}, {10, 20, 200, 255}};
  scene.addWall(2, 1, {.baseColor = {0, 1, 0, 1}});
  scene.addWall(1, 1, {.baseColor = {1, 0, 1, 0.4f}});
  scene.materials.back().additive = true;
  const Image image = scene.draw();
  EXPECT_THAT(image.at(30, 32), NearColor(Rgba8{102, 255, 102, 255}, 1));
  EXPECT_THAT(image.at(2, 30), NearColor(Rgba8{112, 20, 255, 255}, 1));
}

TEST_P(Materials, ModesThatShowDataShowIt) {
  const auto shown = [&](std::string_view mode, int x = 32, int y = 32) {
    scene = {};
    Draw& wall = scene.addWall(1, 1, {}, mode);
    Geometry& quad = scene.geometries.back();
    quad.colors.assign(4, {0.25f, 0.5f, 1, 1});
    quad.influencesPerVertex = 1;
    quad.influences.assign(4, {0, 1});
    scene.list.jointMatrices = {g3::mat4f::identity()};
    wall.joints = {0, 1};
    wall.objectId = 1;
    return scene.draw().at(x, y);
  };
  EXPECT_THAT(shown("normals"), NearColor(Rgba8{128, 128, 255, 255}, 1));
  EXPECT_THAT(shown("vertex-color"), NearColor(Rgba8{srgbByte(0.25), srgbByte(0.5), 255, 255}, 1));
  EXPECT_EQ(shown("object-id"), (Rgba8{0x3C, 0x6E, 0xF2, 255}));
  EXPECT_THAT(shown("joint-weights"), NearColor(Rgba8{255, 38, 38, 255}, 1));
  EXPECT_NEAR(shown("uv-checker", 30, 30).b, 2 * shown("uv-checker", 33, 30).b, 4);
  // The key light's cosine on the wall is 0.5276.
  EXPECT_NEAR(shown("gouraud").b, 255 * (0.4 + 0.6 * 0.5276), 1);
}

TEST_P(Materials, MtoonIsItsBaseColourInTheLightAndItsShadeColourOutOfIt) {
  scene.add(ballAt({0, 0, -2}),
            {.baseColor = {1, 0, 0, 1}, .outlineWidth = 0, .mtoon = 1, .shadeColor = {0, 0, 1}, .shadingShift = -0.5f},
            "toon");
  const Image image = scene.draw();
  EXPECT_EQ(image.at(26, 26), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(image.at(43, 44), (Rgba8{0, 0, 255, 255}));
}

TEST_P(Materials, EdgeScalesWidenTheOutlineAndMorphsMoveUvs) {
  const auto covered = [&](float scale) {
    scene = {};
    Geometry ball = ballAt({0, 0, -3});
    ball.edgeScales.assign(ball.positions.size(), scale);
    scene.add(std::move(ball), {}, "toon");
    double area = 0;
    for (const Rgba8 pixel : scene.draw().pixels) area += pixel.a / 255.0;
    return std::sqrt(area / g3::kPi);
  };
  EXPECT_NEAR(covered(3) - covered(0), 3, 0.6);

  scene = {};
  scene.addWall(1, 1, {}).morphWeights = {0, 1};
  scene.addTexture(2, 1, [](int x, int) { return grayOf(x); });
  scene.geometries.back().morphs.push_back({.vertices = {0, 1, 2, 3}, .uvs = std::vector<g3::vec2f>(4, {2, 0})});
  scene.list.morphWeights = {0.5f};
  EXPECT_EQ(scene.draw().at(2, 2).r, 255);
}

}  // namespace

}  // namespace meshkiln::render
