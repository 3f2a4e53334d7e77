#include <tiny_gltf.h>

#include <map>

#include "base/image/probe.hpp"
#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

using g3::MapRole;
using Surface = g3::Appearance;

constexpr const char* kSpecularGlossiness = "KHR_materials_pbrSpecularGlossiness";

template <class Target>
struct ExtensionMember {
  const char* extension;
  const char* key;
  Target target;
};

constexpr ExtensionMember<float Surface::*> kFactors[] = {
    {"KHR_materials_ior", "ior", &Surface::ior},
    {"KHR_materials_specular", "specularFactor", &Surface::specular},
    {"KHR_materials_clearcoat", "clearcoatFactor", &Surface::clearcoat},
    {"KHR_materials_clearcoat", "clearcoatRoughnessFactor", &Surface::clearcoatRoughness},
    {"KHR_materials_sheen", "sheenRoughnessFactor", &Surface::sheenRoughness},
    {"KHR_materials_transmission", "transmissionFactor", &Surface::transmission},
    {"KHR_materials_volume", "thicknessFactor", &Surface::thickness},
    {"KHR_materials_volume", "attenuationDistance", &Surface::attenuationDistance},
};

constexpr ExtensionMember<vec3f Surface::*> kColors[] = {
    {"KHR_materials_specular", "specularColorFactor", &Surface::specularColor},
    {"KHR_materials_sheen", "sheenColorFactor", &Surface::sheenColor},
    {"KHR_materials_volume", "attenuationColor", &Surface::attenuationColor},
    {kSpecularGlossiness, "specularFactor", &Surface::specularColor},
};

constexpr ExtensionMember<MapRole> kMaps[] = {
    {"KHR_materials_specular", "specularTexture", MapRole::Specular},
    {"KHR_materials_specular", "specularColorTexture", MapRole::SpecularColor},
    {"KHR_materials_clearcoat", "clearcoatTexture", MapRole::Clearcoat},
    {"KHR_materials_clearcoat", "clearcoatRoughnessTexture", MapRole::ClearcoatRoughness},
    {"KHR_materials_clearcoat", "clearcoatNormalTexture", MapRole::ClearcoatNormal},
    {"KHR_materials_sheen", "sheenColorTexture", MapRole::SheenColor},
    {"KHR_materials_sheen", "sheenRoughnessTexture", MapRole::SheenRoughness},
    {"KHR_materials_transmission", "transmissionTexture", MapRole::Transmission},
    {"KHR_materials_volume", "thicknessTexture", MapRole::Thickness},
    {kSpecularGlossiness, "diffuseTexture", MapRole::BaseColor},
    {kSpecularGlossiness, "specularGlossinessTexture", MapRole::SpecularColor},
};

/// An index of refraction at which a dielectric's reflectance is its specular colour.
constexpr float kMirrorIor = 1000;

float floatOf(const Item& item, float fallback) { return static_cast<float>(item.number(fallback)); }

vec3f vec3Of(const Item& item, vec3f fallback) {
  return {floatOf(item.at(0), fallback.x), floatOf(item.at(1), fallback.y), floatOf(item.at(2), fallback.z)};
}

g3::Wrap wrapOf(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return g3::Wrap::Clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? g3::Wrap::Mirror : g3::Wrap::Repeat;
}

g3::Sampling samplingOf(const tinygltf::Sampler& sampler) {
  g3::Sampling sampling{wrapOf(sampler.wrapS), wrapOf(sampler.wrapT)};
  const int minify = sampler.minFilter;
  if (sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) sampling.magnify = g3::Filter::Nearest;
  if (minify == TINYGLTF_TEXTURE_FILTER_NEAREST || minify == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST ||
      minify == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR)
    sampling.minify = g3::Filter::Nearest;
  if (minify == TINYGLTF_TEXTURE_FILTER_NEAREST || minify == TINYGLTF_TEXTURE_FILTER_LINEAR)
    sampling.mip = g3::MipFilter::None;
  if (minify == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST ||
      minify == TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST)
    sampling.mip = g3::MipFilter::Nearest;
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

/// Of a texture's alternatives, the first that can be decoded; failing that, the one to report.
int imageOf(const Asset& asset, const Item& texture) {
  int fallback = kNone;
  for (const Item& holder : {texture.extension("EXT_texture_webp"), texture, texture.extension("MSFT_texture_dds"),
                             texture.extension("KHR_texture_basisu"), texture.extension("EXT_texture_avif")}) {
    const int image = holder["source"].index();
    if (image < 0 || static_cast<size_t>(image) >= asset.images.size()) continue;
    const ImageFormat format = probeImage(asset.images[image].data.bytes).format;
    if (format != ImageFormat::Unknown && format != ImageFormat::Ktx2) return image;
    if (fallback == kNone) fallback = image;
  }
  return fallback;
}

Surface coreSurface(const tinygltf::Material& source) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  const vec3f color = toVec3(pbr.baseColorFactor, {1, 1, 1});
  Surface surface;
  surface.baseColor = {color.x, color.y, color.z, pbr.baseColorFactor.size() == 4 ? float(pbr.baseColorFactor[3]) : 1};
  surface.metallic = static_cast<float>(pbr.metallicFactor);
  surface.roughness = static_cast<float>(pbr.roughnessFactor);
  surface.emissive = toVec3(source.emissiveFactor, {0, 0, 0});
  if (source.alphaMode == "MASK") surface.alphaMode = g3::AlphaMode::Mask;
  if (source.alphaMode == "BLEND") surface.alphaMode = g3::AlphaMode::Blend;
  surface.alphaCutoff = static_cast<float>(source.alphaCutoff);
  surface.doubleSided = source.doubleSided;
  surface.normalScale = static_cast<float>(source.normalTexture.scale);
  surface.occlusionStrength = static_cast<float>(source.occlusionTexture.strength);
  return surface;
}

void extendSurface(const Item& item, Surface& surface) {
  for (const auto& [extension, key, target] : kFactors)
    surface.*target = floatOf(item.extension(extension)[key], surface.*target);
  for (const auto& [extension, key, target] : kColors)
    surface.*target = vec3Of(item.extension(extension)[key], surface.*target);
  surface.unlit = static_cast<bool>(item.extension("KHR_materials_unlit"));
  surface.emissive =
      surface.emissive * floatOf(item.extension("KHR_materials_emissive_strength")["emissiveStrength"], 1);
  surface.clearcoatNormalScale =
      floatOf(item.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"]["scale"], 1);
  surface.ior = surface.ior == 0 ? kMirrorIor : std::max(surface.ior, 1.0f);
  if (const Item older = item.extension(kSpecularGlossiness)) {
    const vec3f diffuse = vec3Of(older["diffuseFactor"], {1, 1, 1});
    surface.baseColor = {diffuse.x, diffuse.y, diffuse.z, floatOf(older["diffuseFactor"].at(3), 1)};
    surface.metallic = 0;
    surface.roughness = 1 - floatOf(older["glossinessFactor"], 1);
    surface.ior = kMirrorIor;
  }
}

std::vector<std::pair<MapRole, Item>> texturesOf(const Item& material) {
  std::vector<std::pair<MapRole, Item>> textures;
  if (!material.extension(kSpecularGlossiness)) {
    textures.emplace_back(MapRole::BaseColor, material["pbrMetallicRoughness"]["baseColorTexture"]);
    textures.emplace_back(MapRole::MetallicRoughness, material["pbrMetallicRoughness"]["metallicRoughnessTexture"]);
  }
  textures.emplace_back(MapRole::Normal, material["normalTexture"]);
  textures.emplace_back(MapRole::Occlusion, material["occlusionTexture"]);
  textures.emplace_back(MapRole::Emissive, material["emissiveTexture"]);
  if (material["extensions"])
    for (const auto& [extension, key, role] : kMaps) textures.emplace_back(role, material.extension(extension)[key]);
  std::erase_if(textures, [](const auto& texture) { return !texture.second["index"]; });
  return textures;
}

int texCoordOf(const Item& info) {
  const Item replacement = info.extension("KHR_texture_transform")["texCoord"];
  return std::max((replacement ? replacement : info["texCoord"]).index(), 0);
}

/// Sets 0 and 1 keep their places; a higher set takes a place that the material leaves free.
UvSources chooseUvSources(const std::vector<std::pair<MapRole, Item>>& textures) {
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

UvSources convertMaps(Asset& asset, const tinygltf::Model& model, const Item& item, Material& material) {
  const auto textures = texturesOf(item);
  const UvSources sources = chooseUvSources(textures);
  for (const auto& [role, info] : textures) {
    const auto* set = std::ranges::find(sources, texCoordOf(info));
    if (set == sources.end()) {
      asset.report(Code::FEATURE_DROPPED, info, "the texture is left out, as a material has only two uv sets");
      continue;
    }
    TextureMap& map = material.map(role);
    map.image = imageOf(asset, asset.follow("textures", info["index"]));
    if (const int sampler = model.textures[info["index"].index()].sampler; sampler >= 0)
      map.sampling = samplingOf(model.samplers[sampler]);
    map.sampling.uvSet = static_cast<uint8_t>(set - sources.begin());
    applyUvTransform(info.extension("KHR_texture_transform"), map.sampling);
  }
  return sources;
}

Image roughnessFromGlossiness(const Image& source, float factor) {
  Image image{source.name + " roughness", source.width, source.height, std::vector<uint8_t>(source.rgba.size(), 255)};
  for (size_t at = 0; at < image.rgba.size(); at += 4)
    image.rgba[at + 1] = static_cast<uint8_t>(std::lround(255 - factor * static_cast<float>(source.rgba[at + 3])));
  return image;
}

}  // namespace

std::vector<UvSources> convertMaterials(Asset& asset, const tinygltf::Model& model, Document& document) {
  std::vector<UvSources> uvSources;
  for (const tinygltf::Material& source : model.materials) {
    const Item item = asset.root()["materials"].at(static_cast<int>(document.materials.size()));
    Material& material = document.materials.emplace_back(Material{source.name, coreSurface(source)});
    if (item["extensions"]) extendSurface(item, material.surface);
    uvSources.push_back(convertMaps(asset, model, item, material));
  }
  return uvSources;
}

void convertGlossinessMaps(Asset& asset, Document& document) {
  std::map<std::pair<int, float>, int> converted;
  for (size_t i = 0; i < document.materials.size(); ++i) {
    const Item older = asset.root()["materials"].at(static_cast<int>(i)).extension(kSpecularGlossiness);
    Material& material = document.materials[i];
    const TextureMap glossiness = material.map(MapRole::SpecularColor);
    if (!older["specularGlossinessTexture"] || glossiness.image == kNone) continue;
    const Image& source = document.images[glossiness.image];
    if (source.rgba.empty()) continue;
    const float factor = floatOf(older["glossinessFactor"], 1);
    const auto [entry, isNew] = converted.try_emplace({glossiness.image, factor}, document.images.size());
    if (isNew) {
      asset.context.reserveDecoded(source.rgba.size(), older.pointer());
      document.images.push_back(roughnessFromGlossiness(source, factor));
    }
    material.map(MapRole::MetallicRoughness) = {entry->second, glossiness.sampling};
    material.surface.roughness = 1;
  }
}

}  // namespace meshkiln::gltf
