// A draw list that owns what it draws, seen by a camera at the origin that looks along -Z.
#pragma once

#include <algorithm>
#include <deque>
#include <random>

#include "meshkiln/renderer/renderer.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::render {

inline void PrintTo(Rgba8 color, std::ostream* out) {
  *out << '(' << +color.r << ' ' << +color.g << ' ' << +color.b << ' ' << +color.a << ')';
}

MATCHER_P2(NearColor, wanted, steps, "is near " + testing::PrintToString(wanted)) {
  return std::max({std::abs(arg.r - wanted.r), std::abs(arg.g - wanted.g), std::abs(arg.b - wanted.b),
                   std::abs(arg.a - wanted.a)}) <= steps;
}

inline uint8_t srgbByte(double linear) {
  return static_cast<uint8_t>(
      std::lround(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055)));
}

inline Rgba8 grayOf(double linear) { return {srgbByte(linear), srgbByte(linear), srgbByte(linear), 255}; }

inline std::shared_ptr<const Environment> evenLight(float radiance, EnvironmentUse use = EnvironmentUse::Any) {
  const std::vector<g3::vec3f> texels(8, {1, 1, 1});
  if (use == EnvironmentUse::TracedOnly)
    return std::make_shared<Environment>(
        makeEnvironment(std::vector<g3::vec3f>(8, {radiance, radiance, radiance}), 4, 2, use));
  static const Environment white = makeEnvironment(texels, 4, 2);
  const auto scaled = std::make_shared<Environment>(white);
  scaled->scale *= radiance;
  scaled->keyDiffuse = white.keyDiffuse * radiance;
  return scaled;
}

inline constexpr g3::Appearance kMatt{.baseColor = {0.5f, 0.5f, 0.5f, 1}, .metallic = 0, .specular = 0};

/// Of radius 1, with u running round it.
inline Geometry ballAt(g3::vec3f centre, uint32_t steps = 48) {
  Geometry ball{.hasNormals = true};
  for (uint32_t row = 0; row <= steps; ++row) {
    for (uint32_t column = 0; column <= steps; ++column) {
      const float u = float(column) / float(steps), v = float(row) / float(steps), polar = g3::kPi * v,
                  around = 2 * g3::kPi * u;
      const g3::vec3f normal{std::sin(polar) * std::sin(around), std::cos(polar), std::sin(polar) * std::cos(around)};
      ball.normals.push_back({normal.x, normal.y, normal.z, v});
      ball.positions.push_back({normal.x + centre.x, normal.y + centre.y, normal.z + centre.z, u});
      const uint32_t here = row * (steps + 1) + column, below = here + steps + 1;
      if (row < steps && column < steps)
        ball.indices.insert(ball.indices.end(), {here, below, here + 1, here + 1, below, below + 1});
    }
  }
  return ball;
}

struct TestScene {
  std::deque<Geometry> geometries;
  std::deque<Material> materials;
  DrawList list;
  Camera camera{.lens = {.fovY = g3::kPi / 2, .zNear = 0.01f}};
  Settings settings{.width = 64, .height = 64, .shadows = false, .toneMap = ToneMap::None};

  Draw& add(Geometry geometry, const g3::Appearance& surface, std::string_view mode = "unlit") {
    finishGeometry(geometry);
    return list.draws.emplace_back(Draw{&geometries.emplace_back(std::move(geometry)),
                                        &materials.emplace_back(Material{surface}),
                                        g3::mat4f::identity(),
                                        {.mode = findShadingMode(mode).value()}});
  }

  /// Corners run counter-clockwise from the bottom left; the texture's top left is the last.
  Draw& addQuad(const std::array<g3::vec3f, 4>& corners, const g3::Appearance& surface,
                std::string_view mode = "unlit") {
    Geometry quad;
    for (size_t i = 0; i < 4; ++i) {
      quad.positions.push_back({corners[i].x, corners[i].y, corners[i].z, i == 1 || i == 2 ? 1.0f : 0.0f});
      quad.normals.push_back({0, 0, 0, i < 2 ? 1.0f : 0.0f});
    }
    quad.indices = {0, 1, 2, 0, 2, 3};
    return add(std::move(quad), surface, mode);
  }

  /// It fills the view if `half` equals `depth`.
  Draw& addWall(float depth, float half, const g3::Appearance& surface, std::string_view mode = "unlit") {
    return addQuad({{{-half, -half, -depth}, {half, -half, -depth}, {half, half, -depth}, {-half, half, -depth}}},
                   surface, mode);
  }

  /// Gives the last draw a base-colour map.
  g3::Sampling& addTexture(int width, int height, const std::function<Rgba8(int x, int y)>& texel,
                           g3::Wrap wrap = g3::Wrap::Clamp) {
    const auto readRow = [&](int y, Rgba8* row) {
      for (int x = 0; x < width; ++x) row[x] = texel(x, y);
    };
    Map& map = materials.back().map(g3::MapRole::BaseColor);
    map = {std::make_shared<Texture>(makeTexture({width, height, true, wrap, wrap, readRow})), {wrap, wrap}};
    return map.sampling;
  }

  /// One plane of the film alone.
  template <class Value>
  Plane<Value> drawPlane(std::span<Value> Film::*member) const {
    Plane<Value> plane;
    plane.resize(settings.width, settings.height);
    Film film;
    film.*member = plane.pixels;
    Renderer().render(list, camera, settings, film);
    return plane;
  }

  Image draw() const {
    Image image;
    Renderer().render(list, camera, settings, image);
    return image;
  }
};

/// Runs each test once for every instruction set of this processor.
class OnEachInstructionSet : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { capInstructionSet(GetParam()); }
  void TearDown() override { capInstructionSet(knownInstructionSets().front()); }

  float uniform(float low, float high) { return std::uniform_real_distribution<float>(low, high)(random); }

  TestScene scene;
  std::mt19937 random{7};
};

/// The best instruction set and the plainest, for tests that are too slow to run on all.
inline auto bestAndScalar() { return testing::Values(supportedInstructionSets().front(), "scalar"); }
inline std::string nameOfSet(const testing::TestParamInfo<std::string>& set) { return set.param; }

}  // namespace meshkiln::render
