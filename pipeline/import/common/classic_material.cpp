#include "pipeline/import/common/classic_material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

#include "base/image/srgb.hpp"

namespace meshkiln {
namespace {

using g3::MapRole;

// Until they are packed, these maps wait in roles that a classic material does not use.
constexpr MapRole kLooseOpacity = MapRole::Transmission;
constexpr MapRole kLooseRoughness = MapRole::SheenRoughness;
constexpr MapRole kLooseMetallic = MapRole::Specular;

/// Also takes NaN to 0.
float toFraction(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }

float roughnessOf(const ClassicSurface& source) {
  if (source.roughness) return toFraction(*source.roughness);
  if (!(source.shininess > 0) || !(dot(source.specular, {1, 1, 1}) > 0.01f)) return 0.9f;
  // The Beckmann slope of a Blinn-Phong lobe (Walter et al., "Microfacet Models for Refraction"), made perceptual.
  return std::max(std::sqrt(std::sqrt(2 / (source.shininess + 2))), 0.15f);
}

Material withLooseMaps(const ClassicMaterial& classic) {
  const ClassicSurface& source = classic.surface;
  Material material{classic.name};
  g3::Appearance& surface = material.surface;
  surface.baseColor = {toFraction(source.diffuse.x), toFraction(source.diffuse.y), toFraction(source.diffuse.z),
                       toFraction(source.opacity)};
  if (source.emissiveMap.image == kNone) surface.emissive = componentMax(source.emissive, {0, 0, 0});
  surface.metallic = toFraction(source.metallic);
  surface.roughness = roughnessOf(source);
  surface.doubleSided = source.doubleSided;
  if (surface.baseColor.a < 0.998f) surface.alphaMode = g3::AlphaMode::Blend;
  material.map(MapRole::BaseColor) = source.diffuseMap;
  material.map(MapRole::Emissive) = source.emissiveMap;
  material.map(MapRole::Occlusion) = source.occlusionMap;
  material.map(MapRole::Normal) = source.normalMap;
  material.map(kLooseOpacity) = source.opacityMap;
  material.map(kLooseRoughness) = source.roughnessMap;
  material.map(kLooseMetallic) = source.metallicMap;
  return material;
}

/// The fraction of the pixels that `holds` accepts.
template <class Predicate>
double shareOf(const Image& image, const Predicate& holds) {
  size_t count = 0;
  for (size_t at = 0; at < image.rgba.size(); at += 4) count += holds(&image.rgba[at]) ? 4 : 0;
  return static_cast<double>(count) / static_cast<double>(std::max<size_t>(image.rgba.size(), 1));
}

class MapPacker {
 public:
  MapPacker(Document& document, ImportContext& context) : images_(document.images), context_(context) {}

  void pack(Material& material, const std::string& pointer) {
    packOpacity(material);
    packMetallicRoughness(material);
    if (material.map(MapRole::Emissive).image != kNone) material.surface.emissive = {1, 1, 1};
    TextureMap& normals = material.map(MapRole::Normal);
    if (normals.image == kNone || !facts(normals.image).isGrey) return;
    context_.findings.add(
        Code::FEATURE_DROPPED, pointer,
        fmt::format("\"{}\" is a height map, and only normal maps are used", images_[normals.image].name));
    normals = {};
  }

 private:
  struct Facts {
    bool isGrey;
    bool hasAlpha;
    bool isCutOut;  ///< Its alpha is nearly all 0 or 255.
  };

  const Facts& facts(int index) {
    const auto [entry, isNew] = facts_.try_emplace(index);
    if (!isNew) return entry->second;
    const Image& image = images_[index];
    return entry->second = {shareOf(image, [](const uint8_t* p) { return std::abs(p[0] - p[2]) < 12; }) > 0.9,
                            shareOf(image, [](const uint8_t* p) { return p[3] < 255; }) > 0,
                            shareOf(image, [](const uint8_t* p) { return p[3] > 16 && p[3] < 240; }) < 0.1};
  }

  /// `base`, or white, with channel `to` taken from channel `from` of `source`, at the larger of their sizes.
  int withChannel(int base, size_t to, int source, size_t from) {
    const auto [entry, isNew] = packed_.try_emplace({base, to, source}, images_.size());
    if (!isNew) return entry->second;
    const Image white{"", 1, 1, {255, 255, 255, 255}};
    const Image &under = base == kNone ? white : images_[base], &over = images_[source];
    Image image{over.name + " packed", std::max(under.width, over.width), std::max(under.height, over.height)};
    const size_t width = image.width, height = image.height;
    context_.reserveDecoded(4 * width * height, "/images");
    image.rgba.resize(under.rgba.empty() || over.rgba.empty() ? 0 : 4 * width * height);
    for (size_t i = 0; i < image.rgba.size() / 4; ++i) {
      const auto pixelOf = [&](const Image& other) {
        return &other.rgba[4 * (i / width * other.height / height * other.width + i % width * other.width / width)];
      };
      std::memcpy(&image.rgba[4 * i], pixelOf(under), 4);
      image.rgba[4 * i + to] = pixelOf(over)[from];
    }
    images_.push_back(std::move(image));
    return entry->second;
  }

  void packOpacity(Material& material) {
    const TextureMap opacity = std::exchange(material.map(kLooseOpacity), {});
    if (opacity.image == kNone) return;
    TextureMap& color = material.map(MapRole::BaseColor);
    if (color.image == kNone) color.sampling = opacity.sampling;
    if (color.image != opacity.image)
      color.image = withChannel(color.image, 3, opacity.image, facts(opacity.image).hasAlpha ? 3 : 1);
    if (material.surface.alphaMode == g3::AlphaMode::Opaque && facts(color.image).hasAlpha)
      material.surface.alphaMode = facts(color.image).isCutOut ? g3::AlphaMode::Mask : g3::AlphaMode::Blend;
  }

  void packMetallicRoughness(Material& material) {
    TextureMap& packed = material.map(MapRole::MetallicRoughness);
    const auto take = [&](MapRole role, size_t channel, float& factor) {
      const TextureMap loose = std::exchange(material.map(role), {});
      if (loose.image == kNone) return;
      packed = {withChannel(packed.image, channel, loose.image, channel), loose.sampling};
      factor = 1;
    };
    take(kLooseRoughness, 1, material.surface.roughness);
    take(kLooseMetallic, 2, material.surface.metallic);
  }

  std::vector<Image>& images_;
  ImportContext& context_;
  std::map<int, Facts> facts_;
  std::map<std::tuple<int, size_t, int>, int> packed_;
};

/// Images that were only packed into others would be baked for nothing.
void dropUnusedImages(Document& document) {
  std::map<int, int> places;
  for (const Material& material : document.materials)
    for (const TextureMap& map : material.maps)
      if (map.image != kNone) places.emplace(map.image, 0);
  std::vector<Image> kept;
  for (auto& [image, place] : places) {
    place = static_cast<int>(kept.size());
    kept.push_back(std::move(document.images[image]));
  }
  document.images = std::move(kept);
  for (Material& material : document.materials)
    for (TextureMap& map : material.maps)
      if (map.image != kNone) map.image = places[map.image];
}

}  // namespace

void convertClassicMaterials(std::span<const ClassicMaterial> materials, const std::vector<EncodedImage>& images,
                             Document& document, ImportContext& context) {
  for (const ClassicMaterial& material : materials) document.materials.push_back(withLooseMaps(material));
  loadTextures(images, document, context);
  MapPacker packer(document, context);
  for (size_t i = 0; i < materials.size(); ++i) packer.pack(document.materials[i], fmt::format("/materials/{}", i));
  dropUnusedImages(document);
}

void setUvTransform(g3::Sampling& sampling, vec2f scale, float radians, vec2f offset) {
  const vec2f u = vec2f{std::cos(radians), std::sin(radians)} * scale.x;
  const vec2f v = vec2f{-std::sin(radians), std::cos(radians)} * scale.y;
  const float rows[] = {u.x, -v.x, v.x + offset.x, -u.y, v.y, 1 - v.y - offset.y};
  std::ranges::transform(rows, sampling.uvTransform, [](float value) { return value + 0.0f; });  // No negative zero.
}

vec3f linearFromSrgb(vec3f color) {
  return {linearFromSrgb(color.x), linearFromSrgb(color.y), linearFromSrgb(color.z)};
}

}  // namespace meshkiln
