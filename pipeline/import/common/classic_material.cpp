#include "pipeline/import/common/classic_material.hpp"

#include <tuple>

#include "base/image/srgb.hpp"
#include "pipeline/document/image_use.hpp"

namespace meshkiln {
namespace {

using g3::MapRole;

constexpr size_t kGreen = 1, kBlue = 2, kAlpha = 3;

/// Also takes NaN to 0.
float toFraction(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }

float roughnessOf(const ClassicSurface& source) {
  constexpr float kMatte = 0.9f, kSmoothest = 0.15f, kFaintestHighlight = 0.01f;
  if (source.roughness) return toFraction(*source.roughness);
  if (!(source.shininess > 0) || !(dot(source.specular, {1, 1, 1}) > kFaintestHighlight)) return kMatte;
  // The Beckmann slope of a Blinn-Phong lobe (Walter et al., "Microfacet Models for Refraction"), made perceptual.
  return std::max(std::sqrt(std::sqrt(2 / (source.shininess + 2))), kSmoothest);
}

g3::Appearance appearanceOf(const ClassicSurface& source) {
  constexpr float kLeastOpaque = 0.998f;
  g3::Appearance surface;
  surface.baseColor = {toFraction(source.diffuse.x), toFraction(source.diffuse.y), toFraction(source.diffuse.z),
                       toFraction(source.opacity)};
  surface.emissive = componentMax(source.emissive, {0, 0, 0});
  surface.metallic = toFraction(source.metallic);
  surface.roughness = roughnessOf(source);
  surface.doubleSided = source.doubleSided;
  surface.sphereMode = source.sphereMode;
  if (surface.baseColor.a < kLeastOpaque) surface.alphaMode = g3::AlphaMode::Blend;
  return surface;
}

/// The fraction of the pixels that `holds` accepts.
template <class Predicate>
double shareOf(const Image& image, const Predicate& holds) {
  return static_cast<double>(std::ranges::count_if(image.pixels, holds)) /
         static_cast<double>(std::max<size_t>(image.pixels.size(), 1));
}

bool isGrey(const Image& image) {
  return shareOf(image, [](Rgba8 pixel) { return std::abs(pixel[0] - pixel[kBlue]) < 12; }) > 0.9;
}

bool hasAlpha(const Image& image) {
  return std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel[kAlpha] < 255; });
}

g3::AlphaMode alphaModeOf(const Image& image) {
  if (!hasAlpha(image)) return g3::AlphaMode::Opaque;
  const bool isCutOut = shareOf(image, [](Rgba8 pixel) { return pixel[kAlpha] > 16 && pixel[kAlpha] < 240; }) < 0.1;
  return isCutOut ? g3::AlphaMode::Mask : g3::AlphaMode::Blend;
}

Image normalsFromHeights(const Image& heights) {
  constexpr float kTexelsHigh = 2;  // From black to white.
  Image normals{{heights.width, heights.height}, heights.name + " as normals"};
  const auto heightAt = [&](int x, int y) {
    const size_t row = (y + heights.height) % heights.height, column = (x + heights.width) % heights.width;
    return kTexelsHigh / 255 * static_cast<float>(heights.pixels[row * heights.width + column][kGreen]);
  };
  for (int y = 0; y < heights.height; ++y) {
    for (int x = 0; x < heights.width; ++x) {
      const vec3f normal =
          normalize(vec3f{heightAt(x - 1, y) - heightAt(x + 1, y), heightAt(x, y + 1) - heightAt(x, y - 1), 2});
      normals.pixels.push_back(
          {toByte(normal.x / 2 + 0.5f), toByte(normal.y / 2 + 0.5f), toByte(normal.z / 2 + 0.5f), 255});
    }
  }
  return normals;
}

/// Gives materials their maps, and makes each image that this needs once.
class MapPacker {
 public:
  MapPacker(std::vector<Image>& images, ImportContext& context) : images_(images), context_(context) {}

  void addMaps(const ClassicSurface& source, Material& material) {
    material.map(MapRole::BaseColor) = source.diffuseMap;
    material.map(MapRole::Emissive) = source.emissiveMap;
    material.map(MapRole::Occlusion) = source.occlusionMap;
    material.map(MapRole::Sphere) = source.sphereMap;
    if (source.emissiveMap.image != kNone && material.surface.emissive == vec3f{0, 0, 0})
      material.surface.emissive = {1, 1, 1};
    if (source.opacityMap.image != kNone) addOpacity(source.opacityMap, material);
    if (source.normalMap.image != kNone) addNormals(source, material);

    TextureMap& packed = material.map(MapRole::MetallicRoughness);
    if (const TextureMap& map = source.roughnessMap; map.image != kNone) {
      packed = {withChannel(packed.image, kGreen, map.image, source.mapHoldsGloss), map.sampling};
      material.surface.roughness = 1;
    }
    if (const TextureMap& map = source.metallicMap; map.image != kNone) {
      packed = {withChannel(packed.image, kBlue, map.image), map.sampling};
      material.surface.metallic = 1;
    }
  }

 private:
  int add(Image image) {
    images_.push_back(std::move(image));
    return static_cast<int>(images_.size() - 1);
  }

  /// `base`, or white, with one channel taken from `source`, at the larger of their sizes.
  int withChannel(int base, size_t channel, int source, bool isInverted = false) {
    const auto [entry, isNew] = packed_.try_emplace({base, channel, source, isInverted});
    if (!isNew) return entry->second;
    const Image white = imageOfOneColor({255, 255, 255, 255});
    const Image &under = base == kNone ? white : images_[base], &over = images_[source];
    const size_t from = channel == kAlpha && !hasAlpha(over) ? kGreen : channel;
    Image image{{std::max(under.width, over.width), std::max(under.height, over.height)}, over.name + " packed"};
    const size_t width = image.width, height = image.height;
    if (!under.pixels.empty() && !over.pixels.empty()) {
      context_.reserveDecoded(sizeof(Rgba8) * width * height, "/images");
      image.pixels.resize(width * height);
    }
    for (size_t i = 0; i < image.pixels.size(); ++i) {
      const auto pixelOf = [&](const Image& other) {
        return other.pixels[i / width * other.height / height * other.width + i % width * other.width / width];
      };
      image.pixels[i] = pixelOf(under);
      image.pixels[i][channel] = isInverted ? 255 - pixelOf(over)[from] : pixelOf(over)[from];
    }
    return entry->second = add(std::move(image));
  }

  void addOpacity(const TextureMap& opacity, Material& material) {
    TextureMap& color = material.map(MapRole::BaseColor);
    if (color.image == kNone) color.sampling = opacity.sampling;
    if (color.image != opacity.image) color.image = withChannel(color.image, kAlpha, opacity.image);
    const auto [mode, isNew] = alphaModes_.try_emplace(color.image);
    if (isNew) mode->second = alphaModeOf(images_[color.image]);
    if (material.surface.alphaMode == g3::AlphaMode::Opaque) material.surface.alphaMode = mode->second;
  }

  void addNormals(const ClassicSurface& source, Material& material) {
    const int image = source.normalMap.image;
    const auto [normals, isNew] = normalMaps_.try_emplace(image, image);
    if (isNew && isGrey(images_[image])) normals->second = add(normalsFromHeights(images_[image]));
    material.map(MapRole::Normal) = {normals->second, source.normalMap.sampling};
    material.surface.normalScale = source.bumpScale;
  }

  std::vector<Image>& images_;
  ImportContext& context_;
  std::map<int, g3::AlphaMode> alphaModes_;
  std::map<int, int> normalMaps_;
  std::map<std::tuple<int, size_t, int, bool>, int> packed_;
};

/// Clears the maps that the caller has no use for, and lists the others.
void listWantedMaps(ClassicSurface& surface, const ImportSettings& settings, std::vector<TextureMap*>& maps) {
  const bool showsAlpha = surface.opacityMap.image != kNone || surface.opacity < 1;
  const std::pair<TextureMap*, MapRole> roles[] = {{&surface.diffuseMap, MapRole::BaseColor},
                                                   {&surface.opacityMap, MapRole::BaseColor},
                                                   {&surface.emissiveMap, MapRole::Emissive},
                                                   {&surface.occlusionMap, MapRole::Occlusion},
                                                   {&surface.roughnessMap, MapRole::MetallicRoughness},
                                                   {&surface.metallicMap, MapRole::MetallicRoughness},
                                                   {&surface.normalMap, MapRole::Normal},
                                                   {&surface.sphereMap, MapRole::Sphere}};
  for (const auto& [map, role] : roles) {
    if (!isMapWanted(settings, role, showsAlpha)) *map = {};
    maps.push_back(map);
  }
}

}  // namespace

void convertClassicMaterials(std::span<const ClassicMaterial> materials, const std::vector<EncodedImage>& images,
                             Document& document, ImportContext& context) {
  std::vector<ClassicMaterial> sources(materials.begin(), materials.end());
  std::vector<TextureMap*> maps;
  for (ClassicMaterial& source : sources) listWantedMaps(source.surface, context.settings, maps);
  document.images = loadImages(images, maps, context);

  MapPacker packer(document.images, context);
  for (const ClassicMaterial& source : sources)
    packer.addMaps(source.surface,
                   document.materials.emplace_back(Material{source.name, appearanceOf(source.surface)}));
  dropUnusedImages(document);
}

void whitenGrey(ClassicSurface& surface, bool hasVertexColors) {
  constexpr float kFaintestTint = 0.02f;
  const vec3f tint = surface.diffuse;
  if (std::fabs(tint.x - tint.y) + std::fabs(tint.y - tint.z) < kFaintestTint &&
      (surface.diffuseMap.image != kNone || hasVertexColors))
    surface.diffuse = {1, 1, 1};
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
