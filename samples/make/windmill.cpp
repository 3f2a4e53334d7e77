#include <algorithm>
#include <cmath>

#include "pipeline/optimize/shape.hpp"
#include "samples/make/samples.hpp"
#include "samples/make/shapes.hpp"

namespace meshkiln::samples {
namespace {

// In metres.
constexpr float kLawnRadius = 6.4f, kDeckHeight = 2.9f, kDeckRadius = 3.15f, kCapHeight = 8.2f, kSailLength = 5;

const colorf kCream = rgb(0xfaf3e0), kTeal = rgb(0x1f7f86), kBrass = rgb(0xe9b44c), kDarkened = rgb(0xb0a49c);

float towerRadius(float height) { return height < kDeckHeight ? 2.45f - height * 0.07f : 2.6f - height * 0.14f; }

/// +Z points out of the tower's wall, and +Y up along it.
mat4f onWall(float radians, float height) {
  return facing(around(radians, towerRadius(height), height), around(radians, 1, height < kDeckHeight ? 0.07f : 0.14f));
}

Mesh ground() {
  Mesh mesh{"Ground"};
  const auto rim = [](float u) { return 1 + 0.035f * std::sin(3 * u * kTurn) + 0.02f * std::sin(7 * u * kTurn + 1); };
  Primitive lawn = sheet(48, 10, [&](float u, float v) {
    const float curl = std::max(0.0f, v - 0.4f) / 0.6f * 2.4f;  // Radians over the rounded edge.
    return around(u * kTurn, (std::min(v / 0.4f, 1.0f) * kLawnRadius + 0.3f * std::sin(curl)) * rim(u),
                  0.25f * (std::cos(curl) - 1));
  });
  for (size_t i = 0; i < lawn.positions.size(); ++i)
    lawn.uvs[0][i] = vec2f{lawn.positions[i].x, lawn.positions[i].z} * 0.17f;
  add(mesh, kGrass, lawn);

  Primitive earth = faceted(sheet(24, 4, [&](float u, float v) {
    const float bump = chance(static_cast<int>(std::lround(u * 24)) % 24, static_cast<int>(std::lround(v * 4))) * v;
    return around(u * kTurn, (kLawnRadius + 0.1f - bump * 0.9f) * rim(u) * (1 - std::pow(v, 5.0f)),
                  -0.3f - 1.9f * std::sin(v * kTurn / 4));
  }));
  for (const vec3f& position : earth.positions)
    earth.colors.push_back(mix(rgb(0xa8754a), rgb(0x6f625f), ease(-0.5f, -2, position.y)));
  add(mesh, kPaint, earth);

  for (int i = 0; i < 5; ++i) {
    const float along = 3.35f + 0.66f * static_cast<float>(i), size = 0.27f + 0.05f * chance(i);
    const mat4f place = mat4f::translation(0.3f * std::sin(along * 1.7f), 0, along) * mat4f::scaling(1.7f, 1, 1);
    add(mesh, kPaint, placed(place, faceted(lathe({{0, 0.07f}, {size - 0.04f, 0.07f}, {size, 0}}, 7))),
        mix(rgb(0xb9b4ab), rgb(0xdccbaa), chance(i, 1)));
  }
  return mesh;
}

void addPine(Mesh& mesh, vec3f foot, float size) {
  const mat4f place = mat4f::translation(foot) * mat4f::scaling(size, size, size);
  add(mesh, kWood, placed(place, lathe({{0.12f, 0.8f}, {0.17f, 0}}, 8)), kDarkened);
  for (const float tier : {0.0f, 1.0f, 2.0f, 3.0f}) {
    const float radius = 1 - tier * 0.19f, height = 0.55f + tier * 0.58f;
    add(mesh, kPaint,
        placed(place * mat4f::rotation(tier, {0, 1, 0}),
               faceted(lathe({{0, height + 1.15f}, {radius, height}, {0, height + 0.1f}}, 8))),
        mix(rgb(0x1d6a47), rgb(0x4aa355), tier / 3));
  }
}

void addTulip(Mesh& mesh, vec3f foot, float height, colorf color) {
  const mat4f place = mat4f::translation(foot);
  add(mesh, kPaint, placed(place, lathe({{0.015f, height}, {0.02f, 0.2f}, {0.13f, 0.22f}, {0.03f, 0}}, 4)),
      rgb(0x2f8a3c));
  add(mesh, kPaint, placed(mat4f::translation(0, height, 0) * place, ellipsoid({0.11f, 0.13f, 0.11f}, 3)), color);
}

Mesh garden() {
  Mesh mesh{"Garden"};
  addPine(mesh, around(-1.75f, 5.1f, 0), 1.25f);
  addPine(mesh, around(-2.25f, 5.2f, 0), 0.9f);
  addPine(mesh, around(2.1f, 5.2f, 0), 1.1f);
  addPine(mesh, around(2.95f, 5.3f, 0), 0.75f);
  const uint32_t kPetals[] = {0xf25c8a, 0xffc72e, 0xe8372c};
  for (int row = 0; row < 3; ++row) {
    for (int i = 0; i < 11; ++i) {
      const vec3f foot = around(0.36f + 0.092f * static_cast<float>(i), 4.2f + 0.62f * static_cast<float>(row), 0);
      addTulip(mesh, foot, 0.42f + 0.14f * chance(i, row), rgb(kPetals[row]));
    }
  }
  for (int i = 0; i < 9; ++i) {
    const auto post = [](int index, float height) {
      return around(-0.25f - 0.14f * static_cast<float>(index), 5.9f, height);
    };
    add(mesh, kPaint, beam(post(i, 0), post(i, 0.85f), 0.13f, 0.13f), kCream);
    if (i == 0) continue;
    for (const float height : {0.3f, 0.63f})
      add(mesh, kPaint, beam(post(i - 1, height), post(i, height), 0.05f, 0.11f), kCream);
  }
  for (int i = 0; i < 9; ++i) {
    const float size = 0.35f + 0.3f * chance(i, 5);
    const vec3f foot = around(0.62f * static_cast<float>(i + 1), 2.75f + 0.3f * chance(i, 6), size / 2);
    add(mesh, kPaint, placed(facing(foot, foot), faceted(ellipsoid({size * 1.2f, size, size}, 4))),
        i % 3 == 2 ? rgb(0x9d9ea6) : mix(rgb(0x2f8040), rgb(0x6cb23e), chance(i, 7)));
  }
  for (const vec3f foot : {vec3f{-2.1f, 0, 3.3f}, vec3f{-2.85f, 0, 2.85f}}) {
    add(mesh, kWood,
        placed(mat4f::translation(foot),
               lathe({{0, 0.85f}, {0.3f, 0.85f}, {0.38f, 0.6f}, {0.38f, 0.25f}, {0.3f, 0}}, 12)));
    for (const float hoop : {0.2f, 0.57f})
      add(mesh, kPaint, placed(mat4f::translation(foot), lathe({{0.39f, hoop + 0.08f}, {0.39f, hoop}}, 12)),
          rgb(0x45464f));
  }
  return mesh;
}

Mesh tower() {
  Mesh mesh{"Tower"};
  add(mesh, kStone, lathe({{towerRadius(kDeckHeight - 0.01f), kDeckHeight}, {towerRadius(0), 0}}, 32, 2.3f));
  add(mesh, kPlaster,
      lathe({{towerRadius(kCapHeight), kCapHeight}, {towerRadius(kDeckHeight), kDeckHeight}}, 32, 2.6f));
  add(mesh, kPaint, lathe({{1.62f, kCapHeight}, {1.62f, kCapHeight - 0.35f}, {1.4f, kCapHeight - 0.5f}}, 32), kTeal);
  return mesh;
}

Mesh gallery() {
  constexpr int kBays = 16;
  Mesh mesh{"Gallery"};
  const float under = kDeckHeight - 0.15f, rail = kDeckRadius - 0.1f;
  add(mesh, kWood,
      lathe({{2, kDeckHeight}, {kDeckRadius, kDeckHeight}, {kDeckRadius, under}, {2, under}}, kBays, 1.3f));
  for (int bay = 0; bay < kBays; ++bay) {
    const float from = kTurn * static_cast<float>(bay) / kBays, to = from + kTurn / kBays;
    add(mesh, kPaint, beam(around(from, rail, kDeckHeight), around(from, rail, kDeckHeight + 0.85f), 0.1f, 0.1f),
        kCream);
    for (const float height : {kDeckHeight + 0.4f, kDeckHeight + 0.76f})
      add(mesh, kPaint, beam(around(from, rail, height), around(to, rail, height), 0.06f, 0.07f), kCream);
    if (bay % 2 == 1)
      add(mesh, kWood, beam(around(from, 2.25f, 1.7f), around(from, rail, under), 0.14f, 0.14f), kDarkened);
  }
  return mesh;
}

/// A slab with a round top, whose straight part is centred on the origin.
Primitive arch(float width, float height, float depth) {
  Primitive top = lathe({{0, depth / 2 - 0.002f}, {width / 2, depth / 2 - 0.002f}, {width / 2, -depth / 2}}, 16);
  Mesh joined;
  add(joined, 0, placed(mat4f::translation(0, height / 2, 0) * mat4f::rotation(kTurn / 4, {1, 0, 0}), top));
  add(joined, 0, box({width, height, depth}));
  joined.primitives[0].colors.clear();
  return joined.primitives[0];
}

Mesh door() {
  Mesh mesh{"Door"};
  const mat4f wall = onWall(0, 0.85f);
  add(mesh, kPaint, placed(wall, arch(1.45f, 1.5f, 0.26f)), kCream);
  add(mesh, kPaint, placed(wall, arch(1.15f, 1.48f, 0.32f)), kTeal);
  for (const float x : {-0.29f, 0.0f, 0.29f})
    add(mesh, kPaint, placed(wall * mat4f::translation(x, 0.24f, 0), box({0.025f, 1.95f, 0.33f})), rgb(0x134f56));
  add(mesh, kPaint, placed(wall * mat4f::translation(0.42f, 0.1f, 0.2f), ellipsoid({0.07f, 0.07f, 0.07f}, 4)), kBrass);
  add(mesh, kPaint, placed(mat4f::translation(0, 0.08f, 2.6f), box({1.7f, 0.2f, 0.7f})), rgb(0xb9b4ab));
  return mesh;
}

Mesh windows() {
  Mesh mesh{"Windows"};
  const vec2f kPlaces[] = {{0, 4.7f},     {1.25f, 6.2f}, {-1.25f, 6.2f}, {2.1f, 4.7f}, {-2.1f, 4.7f},
                           {3.14f, 6.4f}, {1.57f, 1.5f}, {-1.57f, 1.5f}, {3.14f, 1.5f}};
  for (const auto& [radians, height] : kPlaces) {
    const mat4f wall = onWall(radians, height);
    add(mesh, kPaint, placed(wall, arch(0.74f, 0.62f, 0.16f)), kTeal);
    add(mesh, kLamplight, placed(wall, arch(0.54f, 0.6f, 0.18f)));
    add(mesh, kPaint, placed(wall * mat4f::translation(0, 0.14f, 0), box({0.05f, 0.88f, 0.21f})), kTeal);
    add(mesh, kPaint, placed(wall * mat4f::translation(0, 0.2f, 0), box({0.56f, 0.05f, 0.2f})), kTeal);
    add(mesh, kPaint, placed(wall * mat4f::translation(0, -0.35f, 0), box({0.9f, 0.1f, 0.34f})), kCream);
  }
  return mesh;
}

Mesh cap() {
  Mesh mesh{"Cap"};
  const auto bell = [](float u, float v) {
    return around(u * kTurn, 1.75f * std::sin(v * 1.45f) + 0.35f * std::pow(v, 8.0f),
                  2.5f * (1 - std::pow(v, 1.35f)) - 0.05f);
  };
  add(mesh, kShingles, sheet(32, 10, bell, {5, 1.7f}));
  add(mesh, kWood, lathe({{2.08f, -0.05f}, {2.05f, -0.14f}, {0, -0.14f}}, 32), kDarkened);
  add(mesh, kPaint, lathe({{0, 3.7f}, {0.035f, 3.65f}, {0.04f, 2.65f}, {0.24f, 2.3f}}, 10), kBrass);
  add(mesh, kPaint, placed(mat4f::translation(0, 2.7f, 0), ellipsoid({0.15f, 0.15f, 0.15f}, 5)), kBrass);
  const auto pennant = [](float u, float v) {
    return vec3f{u * 1.2f, 3.4f + (0.5f - v) * 0.42f * (1.02f - u), 0.12f * std::sin(u * 7) * u};
  };
  add(mesh, kCanvas, sheet(10, 1, pennant), kTeal);
  add(mesh, kWood, placed(mat4f::translation(0, 0.5f, 1.4f), arch(1.1f, 0.7f, 1.3f)));
  return mesh;
}

Mesh blades() {
  Mesh mesh{"Blades"};
  const mat4f forwards = mat4f::rotation(kTurn / 4, {1, 0, 0});
  add(mesh, kPaint,
      placed(forwards, lathe({{0.16f, 0.3f}, {0.42f, 0.2f}, {0.42f, -0.2f}, {0.2f, -0.2f}, {0.2f, -0.9f}}, 16)),
      rgb(0xc9402b));
  add(mesh, kPaint, placed(mat4f::translation(0, 0, 0.27f), ellipsoid({0.2f, 0.2f, 0.16f}, 5)), kBrass);
  // A sail is twisted, most of all near the hub.
  const auto lattice = [](float across, float along) {
    return vec3f{across * (1.05f + 0.3f * along), std::lerp(1.15f, kSailLength - 0.1f, along),
                 across * (along - 1.3f) * 0.25f};
  };
  const auto cloth = [&](float u, float v) {
    return lattice(0.04f + 0.93f * u, 1 - v) -
           vec3f{0, 0, 0.045f + 0.1f * std::sin(u * g3::kPi) * std::sin(v * g3::kPi)};
  };
  for (const float quarter : {0.5f, 1.5f, 2.5f, 3.5f}) {
    const mat4f turn = mat4f::rotation(quarter * kTurn / 4, {0, 0, 1});
    add(mesh, kWood, placed(turn, beam({0, 0, 0}, {0, kSailLength + 0.1f, 0}, 0.17f, 0.19f)), kDarkened);
    for (int bar = 0; bar <= 7; ++bar) {
      const float along = static_cast<float>(bar) / 7;
      add(mesh, kWood, placed(turn, beam(lattice(-0.2f, along), lattice(1.04f, along), 0.06f, 0.06f)));
    }
    for (const float across : {0.5f, 1.0f})
      add(mesh, kWood, placed(turn, beam(lattice(across, 0), lattice(across, 1), 0.055f, 0.055f)));
    add(mesh, kCanvas, placed(turn, sheet(4, 7, cloth)), kCream);
  }
  return mesh;
}

}  // namespace

Document makeWindmill() {
  Document document{.scenes = {{"Windmill", {0}}}, .nodes = {{.name = "Windmill"}}};
  addWindmillMaterials(document);
  const auto addPart = [&](int parent, Mesh mesh, g3::Transform transform = {}) {
    const auto index = static_cast<int>(document.nodes.size());
    document.nodes[parent].children.push_back(index);
    document.nodes.push_back({.name = mesh.name, .transform = transform, .mesh = index - 1});
    document.meshes.push_back(std::move(mesh));
    return index;
  };
  addPart(addPart(0, ground()), garden());
  const int body = addPart(0, tower());
  for (const auto part : {gallery, door, windows}) addPart(body, part());
  const quatf tilt = quatf::rotation(-0.17f, {1, 0, 0});
  const int rotor = addPart(addPart(body, cap(), {{0, kCapHeight, 0}}), blades(), {{0, 0.85f, 2.6f}, tilt});

  Track spin{rotor, TrackTarget::Rotation};
  for (const float second : {0.0f, 1.0f, 2.0f, 3.0f, 4.0f}) {
    const quatf key = tilt * quatf::rotation(second * kTurn / 4, {0, 0, 1});
    spin.times.push_back(second);
    spin.values.insert(spin.values.end(), {key.x, key.y, key.z, key.w});
  }
  document.clips.push_back({"Spin", 4, {spin}});
  shape(document, {.weld = true, .tangents = TangentMode::Generate}, {});
  shape(document, {.pruneAttributes = true, .weld = true, .cacheOrder = true}, {});
  return document;
}

}  // namespace meshkiln::samples
