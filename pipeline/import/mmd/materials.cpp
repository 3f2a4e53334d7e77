#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/image/srgb.hpp"
#include "pipeline/import/common/textures.hpp"
#include "pipeline/import/mmd/model.hpp"

namespace meshkiln::mmd {
namespace {

using g3::MapRole;

/// MMD's default light, which it multiplies into a material's diffuse colour before adding the ambient one.
constexpr float kLightLevel = 154.0f / 255;

/// About the shaded ends of toon01.bmp to toon06.bmp, which come with MMD. The other four are almost white.
constexpr uint32_t kSharedToonShades[] = {0xCDCDCD, 0xF5E1E1, 0x9A9A9A, 0xF8EFEB, 0xFFE7DE, 0xC3AC03};
constexpr uint32_t kNoShade = 0xFFFFFF;

float saturate(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }

/// Nothing unless the path names one of MMD's own ramps.
std::optional<uint32_t> sharedShadeOf(const std::string& path) {
  const std::string name = lowerCase(path.substr(path.find_last_of("/\\") + 1));
  for (size_t number = 0; number <= 10; ++number)
    if (name == fmt::format("toon{:02}.bmp", number))
      return number - 1 < std::size(kSharedToonShades) ? kSharedToonShades[number - 1] : kNoShade;
  return name == "toon0.bmp" ? std::optional(kNoShade) : std::nullopt;
}

Image rampTo(uint32_t shade) {
  Image ramp{{1, 32}, fmt::format("toon #{:06x}", shade)};
  for (int y = 0; y < ramp.height; ++y) {
    const uint32_t rgb = y < ramp.height / 2 ? kNoShade : shade;
    ramp.pixels.push_back(
        {static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8), static_cast<uint8_t>(rgb), 255});
  }
  return ramp;
}

}  // namespace

g3::Appearance appearanceOf(const Material& material) {
  const auto lit = [](float diffuse, float ambient) { return linearFromShown(diffuse * kLightLevel + ambient); };
  const colorf &diffuse = material.diffuse, &edge = material.edgeColor;
  const vec3f &ambient = material.ambient, &specular = material.specular;
  return {.baseColor = {lit(diffuse.r, ambient.x), lit(diffuse.g, ambient.y), lit(diffuse.b, ambient.z),
                        saturate(diffuse.a)},
          .metallic = 0,
          // A Blinn-Phong lobe of exponent n is as wide as a microfacet one whose alpha squared is 2 / (n + 2).
          .roughness = std::sqrt(std::sqrt(2 / (std::fmax(material.shininess, 0.0f) + 2))),
          .specular = saturate(4 * std::max({specular.x, specular.y, specular.z})),
          .outlineColor = {linearFromShown(edge.r), linearFromShown(edge.g), linearFromShown(edge.b), saturate(edge.a)},
          .outlineWidth = edge.a > 0 && diffuse.a > 0 ? 8 * saturate(material.edgeWidth / 8) : 0,
          .alphaMode = diffuse.a < 1 ? g3::AlphaMode::Blend : g3::AlphaMode::Opaque,
          .doubleSided = material.doubleSided,
          .sphereMode = material.sphereMode};
}

namespace {

/// How many of the texels under a primitive are clear, partly clear and opaque, from a lattice over each triangle.
std::array<size_t, 3> surveyAlpha(const Primitive& primitive, const Image& image) {
  constexpr int kSteps = 5;
  std::array<size_t, 3> counts{};
  const auto wrapped = [](float coordinate, int side) {
    return std::min(side - 1,
                    static_cast<int>(saturate(coordinate - std::floor(coordinate)) * static_cast<float>(side)));
  };
  for (size_t first = 0; first + 2 < primitive.indices.size(); first += 3) {
    const auto corner = [&](size_t i) { return primitive.uvs[0][primitive.indices[first + i]]; };
    for (int i = 0; i < kSteps; ++i) {
      for (int j = 0; i + j < kSteps; ++j) {
        const vec2f uv = corner(0) + (corner(1) - corner(0)) * ((static_cast<float>(i) + 0.33f) / kSteps) +
                         (corner(2) - corner(0)) * ((static_cast<float>(j) + 0.33f) / kSteps);
        const uint8_t alpha = image.at(wrapped(uv.x, image.width), wrapped(uv.y, image.height)).a;
        ++counts[alpha < 8 ? 0 : alpha < 248 ? 1 : 2];
      }
    }
  }
  return counts;
}

}  // namespace

float linearFromShown(float level) { return linearFromSrgb(saturate(level)); }

void addMaterials(const Model& model, Document& document, ImportContext& context) {
  context.reserveDecoded(model.materials.size() * sizeof(meshkiln::Material), "/materials");
  std::vector<EncodedImage> files;
  std::map<std::string, int> known;
  const auto imageAt = [&](const std::string& path) {
    if (path.empty() || path.ends_with('\\') || path.ends_with('/')) return kNone;  // Exporters write a bare folder.
    const auto [entry, isNew] = known.try_emplace(path, files.size());
    if (!isNew) return entry->second;
    EncodedImage& file = files.emplace_back(EncodedImage{path, fmt::format("/images/{}", entry->second)});
    file.data = context.readSideFile(path, file.pointer, file.failure).value_or(SharedBytes{});
    return entry->second;
  };
  for (const Material& source : model.materials) {
    meshkiln::Material& material =
        document.materials.emplace_back(meshkiln::Material{source.name, appearanceOf(source)});
    if (source.indexCount == 0) continue;
    material.map(MapRole::BaseColor).image = imageAt(source.texture);
    material.map(MapRole::Sphere).image = imageAt(source.sphere);
    const int toon = source.toonIsShared ? kNone : imageAt(source.toon);
    if (toon != kNone && (files[toon].failure.empty() || !sharedShadeOf(source.toon)))
      material.map(MapRole::Toon).image = toon;
  }
  // Whether a texture's alpha counts is known only from its pixels.
  std::vector<TextureMap*> maps;
  for (meshkiln::Material& material : document.materials) {
    for (const MapRole role : {MapRole::BaseColor, MapRole::Sphere, MapRole::Toon}) {
      if (!isMapWanted(context.settings, role, true)) material.map(role) = {};
      maps.push_back(&material.map(role));
    }
  }
  document.images = loadImages(files, maps, context);

  // Every material gets a ramp: that is how a renderer knows a model, or its blob, for a toon.
  std::map<uint32_t, int> ramps;
  for (size_t i = 0; i < model.materials.size(); ++i) {
    meshkiln::Material& material = document.materials[i];
    for (const MapRole role : {MapRole::Sphere, MapRole::Toon})
      material.map(role).sampling = {g3::Wrap::Clamp, g3::Wrap::Clamp};
    if (material.map(MapRole::Toon).image != kNone) continue;
    const auto [ramp, isNew] =
        ramps.try_emplace(sharedShadeOf(model.materials[i].toon).value_or(kNoShade), document.images.size());
    if (isNew) document.images.push_back(rampTo(ramp->first));
    material.map(MapRole::Toon).image = ramp->second;
  }
}

void chooseAlphaModes(const Mesh& mesh, Document& document) {
  for (const Primitive& primitive : mesh.primitives) {
    meshkiln::Material& material = document.materials[primitive.material];
    const int image = material.map(MapRole::BaseColor).image;
    if (image == kNone || document.images[image].empty() || material.surface.alphaMode == g3::AlphaMode::Blend)
      continue;
    // MMD blends everything. A mask looks the same where only the rims of holes are soft, and is cheaper to draw.
    const auto [clear, partial, opaque] = surveyAlpha(primitive, document.images[image]);
    if (clear + partial > 0)
      material.surface.alphaMode = partial * 50 < opaque ? g3::AlphaMode::Mask : g3::AlphaMode::Blend;
  }
}

}  // namespace meshkiln::mmd
