#include "base/image/probe.hpp"
#include "pipeline/document/material_table.hpp"
#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

using g3::MapRole;

constexpr const char* kSpecularGlossiness = "KHR_materials_pbrSpecularGlossiness";

/// An index of refraction at which a dielectric's reflectance is its specular colour.
constexpr float kMirrorIor = 1000;

g3::Sampling samplingOf(const Item& sampler) {
  // OpenGL's numbers.
  constexpr int kClamp = 33071, kMirror = 33648, kNearest = 9728, kLinear = 9729, kNearestOfNearestLevel = 9984,
                kLinearOfNearestLevel = 9985, kNearestOfTwoLevels = 9986;
  const auto wrapOf = [](int mode) {
    return mode == kClamp ? g3::Wrap::Clamp : mode == kMirror ? g3::Wrap::Mirror : g3::Wrap::Repeat;
  };
  g3::Sampling sampling{wrapOf(sampler["wrapS"].index()), wrapOf(sampler["wrapT"].index())};
  const int minify = sampler["minFilter"].index();
  if (sampler["magFilter"].index() == kNearest) sampling.magnify = g3::Filter::Nearest;
  if (minify == kNearest || minify == kNearestOfNearestLevel || minify == kNearestOfTwoLevels)
    sampling.minify = g3::Filter::Nearest;
  if (minify == kNearest || minify == kLinear) sampling.mip = g3::MipFilter::None;
  if (minify == kNearestOfNearestLevel || minify == kLinearOfNearestLevel) sampling.mip = g3::MipFilter::Nearest;
  return sampling;
}

/// Scales, then rotates, then offsets.
void applyUvTransform(const Item& transform, g3::Sampling& sampling) {
  const double angle = transform["rotation"].number(), cosine = std::cos(angle), sine = std::sin(angle);
  const double scaleU = transform["scale"].at(0).number(1), scaleV = transform["scale"].at(1).number(1);
  const double rows[] = {cosine * scaleU, sine * scaleV,   transform["offset"].at(0).number(),
                         -sine * scaleU,  cosine * scaleV, transform["offset"].at(1).number()};
  std::ranges::transform(rows, sampling.uvTransform, [](double value) { return static_cast<float>(value + 0.0); });
}

void readParameter(const Item& stored, g3::Parameter parameter, g3::Appearance& surface) {
  ParameterValue value = valueOf(surface, parameter);
  for (uint32_t i = 0; i < componentsOf(parameter); ++i)
    value[i] = floatOf(componentsOf(parameter) == 1 ? stored : stored.at(i), value[i]);
  setParameter(surface, parameter, value.data());
}

g3::Appearance appearanceOf(const Item& material) {
  g3::Appearance surface;
  for (const ParameterRow& row : kParameterRows)
    if (!row.key.empty() && (row.extension.empty() || material["extensions"].has(row.extension)))
      readParameter(itemAt(material, gltfPathOf(row)), row.parameter, surface);
  if (material["alphaMode"].text() == "MASK") surface.alphaMode = g3::AlphaMode::Mask;
  if (material["alphaMode"].text() == "BLEND") surface.alphaMode = g3::AlphaMode::Blend;
  surface.doubleSided = material["doubleSided"].flag();
  surface.unlit = static_cast<bool>(material.extension("KHR_materials_unlit"));
  surface.ior = surface.ior == 0 ? kMirrorIor : std::max(surface.ior, 1.0f);

  if (const Item older = material.extension(kSpecularGlossiness)) {
    surface.baseColor = {1, 1, 1, 1};
    readParameter(older["diffuseFactor"], g3::Parameter::baseColor, surface);
    readParameter(older["specularFactor"], g3::Parameter::specularColor, surface);
    surface.metallic = 0;
    surface.roughness = 1 - floatOf(older["glossinessFactor"], 1);
    surface.ior = kMirrorIor;
  }
  return surface;
}

using Textures = std::map<MapRole, Item>;

Textures texturesOf(const Item& material) {
  Textures textures;
  if (const Item older = material.extension(kSpecularGlossiness))
    textures = {{MapRole::BaseColor, older["diffuseTexture"]},
                {MapRole::MetallicRoughness, older["none"]},
                {MapRole::SpecularColor, older["specularGlossinessTexture"]}};
  for (const MapRow& row : kMapRows)
    if (!row.key.empty() && (row.extension.empty() || material["extensions"].has(row.extension)))
      textures.emplace(row.role, itemAt(material, gltfPathOf(row)));
  std::erase_if(textures, [](const auto& texture) { return !texture.second["index"]; });
  return textures;
}

int texCoordOf(const Item& info) {
  const Item replacement = info.extension("KHR_texture_transform")["texCoord"];
  return std::max((replacement ? replacement : info["texCoord"]).index(), 0);
}

/// Sets 0 and 1 keep their places; a higher set takes a place that the material leaves free.
UvSources chooseUvSources(const Textures& textures) {
  UvSources sources = {kNone, kNone};
  for (const auto& [role, info] : textures)
    if (const int set = texCoordOf(info); set < 2) sources[set] = set;
  for (const auto& [role, info] : textures) {
    const int set = texCoordOf(info);
    if (auto* free = std::ranges::find(sources, kNone); free != sources.end() && std::ranges::count(sources, set) == 0)
      *free = set;
  }
  return {sources[0] == kNone ? 0 : sources[0], sources[1] == kNone ? 1 : sources[1]};
}

UvSources convertMaps(Asset& asset, const Item& item, Material& material) {
  const Textures textures = texturesOf(item);
  const UvSources sources = chooseUvSources(textures);
  for (const auto& [role, info] : textures) {
    const auto* set = std::ranges::find(sources, texCoordOf(info));
    if (set == sources.end()) {
      asset.report(Code::FEATURE_DROPPED, info, "the texture is left out, as a material has only two uv sets");
      continue;
    }
    TextureMap& map = material.map(role) = mapOfTexture(asset, info["index"]);
    map.sampling.uvSet = static_cast<uint8_t>(set - sources.begin());
    applyUvTransform(info.extension("KHR_texture_transform"), map.sampling);
  }
  return sources;
}

Image roughnessFromGlossiness(const Image& source, float factor) {
  Image image{{source.width, source.height}, source.name + " roughness"};
  image.pixels.reserve(source.pixels.size());
  for (const Rgba8 pixel : source.pixels)
    image.pixels.push_back(
        {255, static_cast<uint8_t>(std::lround(255 - factor * static_cast<float>(pixel.a))), 255, 255});
  return image;
}

void convertGlossinessMaps(Asset& asset, Document& document) {
  std::map<std::pair<int, float>, int> converted;
  for (size_t i = 0; i < document.materials.size(); ++i) {
    const Item older = asset.root()["materials"].at(static_cast<int>(i)).extension(kSpecularGlossiness);
    Material& material = document.materials[i];
    const TextureMap glossiness = material.map(MapRole::SpecularColor);
    if (!older["specularGlossinessTexture"] || glossiness.image == kNone) continue;
    const Image& source = document.images[glossiness.image];
    if (source.empty()) continue;
    const float factor = floatOf(older["glossinessFactor"], 1);
    const auto [entry, isNew] = converted.try_emplace({glossiness.image, factor}, document.images.size());
    if (isNew) {
      asset.context.reserveDecoded(source.bytes().size(), older.pointer());
      document.images.push_back(roughnessFromGlossiness(source, factor));
    }
    material.map(MapRole::MetallicRoughness) = {entry->second, glossiness.sampling};
    material.surface.roughness = 1;
  }
}

/// The frozen record has no place for the strength, so it is kept apart only where a clip needs it so.
void foldEmissiveStrengths(Document& document) {
  std::vector<bool> isAnimated(document.materials.size());
  for (const Clip& clip : document.clips)
    for (const PropertyTrack& track : clip.properties)
      if (const auto parameter = static_cast<g3::Parameter>(track.part);
          track.property == g3::Property::MaterialParameter &&
          (parameter == g3::Parameter::emissive || parameter == g3::Parameter::emissiveStrength))
        isAnimated[track.object] = true;
  for (size_t i = 0; i < isAnimated.size(); ++i)
    if (g3::Appearance& surface = document.materials[i].surface; !isAnimated[i])
      surface.emissive = surface.emissive * std::exchange(surface.emissiveStrength, 1.0f);
}

}  // namespace

TextureMap mapOfTexture(const Asset& asset, const Item& index) {
  const Item texture = asset.follow("textures", index);
  TextureMap map{kNone, samplingOf(asset.follow("samplers", texture["sampler"]))};
  for (const Item& holder : {texture.extension("EXT_texture_webp"), texture, texture.extension("MSFT_texture_dds"),
                             texture.extension("KHR_texture_basisu"), texture.extension("EXT_texture_avif")}) {
    const int image = holder["source"].index();
    if (image < 0 || static_cast<size_t>(image) >= asset.images.size()) continue;
    const bool isKnown = probeImage(asset.images[image].data.bytes).format != ImageFormat::Unknown;
    if (isKnown || map.image == kNone) map.image = image;
    if (isKnown) break;
  }
  return map;
}

std::vector<UvSources> convertMaterials(Asset& asset, Document& document) {
  std::vector<UvSources> uvSources;
  for (const Item& item : asset.root()["materials"].items()) {
    Material& material =
        document.materials.emplace_back(Material{objectName(item), appearanceOf(item), {}, extrasOf(item)});
    uvSources.push_back(convertMaps(asset, item, material));
  }
  return uvSources;
}

void finishMaterials(Asset& asset, Document& document) {
  convertGlossinessMaps(asset, document);
  foldEmissiveStrengths(document);
}

}  // namespace meshkiln::gltf
