#include <algorithm>
#include <cmath>

#include "base/image/srgb.hpp"
#include "samples/make/samples.hpp"
#include "samples/make/shapes.hpp"

namespace meshkiln::samples {
namespace {

constexpr int kTextureSide = 256;

struct Texel {
  colorf color;
  float relief = 0;  ///< In texels.
};

/// Smooth noise from 0 to 1 that tiles, with this many cells across and down.
float noise(float u, float v, int across, int down) {
  const float x = u * static_cast<float>(across), y = v * static_cast<float>(down);
  const auto corner = [&](int right, int below) {
    return chance((static_cast<int>(x) + right) % across + across * 999, (static_cast<int>(y) + below) % down);
  };
  const float s = ease(0, 1, x - std::floor(x)), t = ease(0, 1, y - std::floor(y));
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), s), std::lerp(corner(0, 1), corner(1, 1), s), t);
}

float mottle(float u, float v, int cells) {
  return (4 * noise(u, v, cells, cells) + 2 * noise(u, v, 3 * cells, 3 * cells) + noise(u, v, 8 * cells, 8 * cells)) /
         7;
}

/// A place in a wall whose every other course is shifted by half a block.
struct Block {
  float x, y;  ///< From -1 to 1 inside the block.
  float tone;  ///< The block's own, from 0 to 1.

  Block(float u, float v, int columns, int rows) {
    const float down = v * static_cast<float>(rows);
    const int row = static_cast<int>(down);
    const float across = u * static_cast<float>(columns) + (row % 2 == 0 ? 0 : 0.5f);
    x = 2 * (across - std::floor(across)) - 1;
    y = 2 * (down - std::floor(down)) - 1;
    tone = chance(static_cast<int>(across) % columns, row % rows);
  }
};

Texel stone(float u, float v) {
  const Block block(u, v, 4, 6);
  const float rough = mottle(u, v, 8);
  const float face =
      ease(0.97f, 0.78f, std::pow(std::pow(block.x, 10.0f) + std::pow(block.y, 6.0f), 0.15f) + rough * 0.2f - 0.14f);
  const colorf color = mix(mix(rgb(0x8d8f96), rgb(0xcdb999), block.tone), rgb(0x77706a), rough * 0.5f);
  return {mix(rgb(0x5b5249), color, face), face * 3 + rough * 3};
}

Texel plaster(float u, float v) {
  const Block block(u, v, 5, 12);
  const float face = ease(1, 0.9f, std::fabs(block.x)) * ease(1, 0.75f, std::fabs(block.y));
  const float stain = mottle(u, v, 4) * 0.35f + block.tone * 0.2f + (1 - face) * 0.3f;
  return {mix(rgb(0xfbf4e4), rgb(0xcdbb9b), stain), face * 0.5f + mottle(u, v, 12)};
}

Texel shingles(float u, float v) {
  const Block own(u, v, 6, 6);
  const float inside = 1 - std::hypot(own.x, std::max(own.y, 0.0f));
  const Block tile = inside > 0 ? own : Block(u, v + 1.0f / 6, 6, 6);  // The course below shows at the corners.
  const float lit = inside > 0 ? ease(-1.6f, 0.2f, own.y) * (0.35f + 0.65f * ease(0, 0.15f, inside)) : 0.15f;
  return {mix(rgb(0x5e1f18), mix(rgb(0xc23f2a), rgb(0xe8703f), tile.tone), lit), lit * 4};
}

Texel wood(float u, float v) {
  const Block plank(v, u, 1, 4);
  const float face = ease(1, 0.88f, std::fabs(plank.y));
  const float grain = noise(u, v, 64, 3) * 0.6f + plank.tone * 0.4f;
  return {mix(rgb(0x54351f), mix(rgb(0x94602f), rgb(0xcf9a5c), grain), face), face * 1.5f + grain};
}

Texel grass(float u, float v) {
  return {mix(rgb(0x4f9a34), rgb(0x9ccb48), mottle(u, v, 4) * 0.8f + noise(u, v, 96, 96) * 0.2f)};
}

int addImage(Document& document, const std::string& name, const std::function<vec3f(float, float)>& levels) {
  Image image{{kTextureSide, kTextureSide}, name};
  for (int i = 0; i < kTextureSide * kTextureSide; ++i) {
    const std::div_t at = std::div(i, kTextureSide);
    const vec3f value = levels(static_cast<float>(at.rem) / kTextureSide, static_cast<float>(at.quot) / kTextureSide);
    image.pixels.push_back({toByte(value.x), toByte(value.y), toByte(value.z), 255});
  }
  document.images.push_back(std::move(image));
  return static_cast<int>(document.images.size() - 1);
}

void addTextured(Document& document, const std::string& name, float roughness, Texel (*texel)(float, float)) {
  Material& material = document.materials.emplace_back(Material{name, {.metallic = 0, .roughness = roughness}});
  material.map(g3::MapRole::BaseColor).image = addImage(document, name, [&](float u, float v) {
    const colorf color = texel(u, v).color;
    return vec3f{std::pow(color.r, 1 / 2.2f), std::pow(color.g, 1 / 2.2f), std::pow(color.b, 1 / 2.2f)};
  });
  if (texel == grass || texel == wood) return;
  material.map(g3::MapRole::Normal).image = addImage(document, name + "Normal", [&](float u, float v) {
    constexpr float kTexel = 1.0f / kTextureSide;
    const float here = texel(u, v).relief;
    const vec3f normal = normalize(vec3f{here - texel(u + kTexel, v).relief, texel(u, v + kTexel).relief - here, 1});
    return normal * 0.5f + vec3f{0.5f, 0.5f, 0.5f};
  });
}

}  // namespace

void addWindmillMaterials(Document& document) {
  addTextured(document, "Stone", 0.85f, stone);
  addTextured(document, "Plaster", 0.8f, plaster);
  addTextured(document, "Shingles", 0.5f, shingles);
  addTextured(document, "Wood", 0.7f, wood);
  addTextured(document, "Grass", 1, grass);
  document.materials.push_back({"Canvas", {.metallic = 0, .roughness = 0.9f, .doubleSided = true}});
  document.materials.push_back({"Paint", {.metallic = 0, .roughness = 0.7f}});
  document.materials.push_back(
      {"Lamplight", {.baseColor = rgb(0x806030), .metallic = 0, .roughness = 0.2f, .emissive = {1, 0.55f, 0.12f}}});
}

}  // namespace meshkiln::samples
