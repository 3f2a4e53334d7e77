// Lambert and Phong materials, and the physical ones of Maya and 3ds Max.
#include <fmt/core.h>

#include <algorithm>

#include "base/text/base64.hpp"
#include "pipeline/import/fbx/convert.hpp"

namespace meshkiln::fbx {
namespace {

using namespace std::string_literals;

/// The properties that a map may be connected to, best first, by their last step in lower case.
struct MapNames {
  TextureMap ClassicSurface::*map;
  std::array<std::string_view, 10> properties;
};

constexpr MapNames kMapNames[] = {
    {&ClassicSurface::diffuseMap,
     {"base_color_map", "basecolormap", "tex_color_map", "basecolor", "base_color", "base_color.shader",
      "texmap_diffuse", "diffuse_color_map", "diffusecolor", "diffuse"}},
    {&ClassicSurface::opacityMap,
     {"opacity_map", "cutout_map", "geometry_opacity_map", "alphamap", "texmap_opacity", "opacity", "transparentcolor",
      "transparencyfactor"}},
    {&ClassicSurface::normalMap,
     {"norm_map", "tex_normal_map", "normalcamera", "normalmap", "geometry_normal_map", "texmap_bump", "bump_map",
      "bump"}},
    {&ClassicSurface::emissiveMap,
     {"emit_color_map", "emission_color_map", "emissionmap", "tex_emissive_map", "emissioncolor", "emission_color",
      "texmap_self_illumination", "emissivecolor"}},
    {&ClassicSurface::occlusionMap, {"ao_map", "tex_ao_map", "ambientocclusionmap"}},
    {&ClassicSurface::roughnessMap,
     {"roughness_map", "specular_roughness_map", "roughnessmap", "tex_roughness_map", "specularroughness",
      "specular_roughness", "glossiness_map"}},
    {&ClassicSurface::metallicMap,
     {"metalness_map", "base_metalness_map", "metalnessmap", "tex_metallic_map", "texmap_metalness", "metalness"}},
};

/// The path of one of 3ds Max's OSL bitmaps, or of a plain texture.
std::string_view pathOf(const Object& object) {
  for (const char* key : {"RelativeFilename", "RelativeFileName", "FileName", "Filename"})
    if (!object[key].text().empty()) return object[key].text();
  // An OSL map's parameters are grouped under its shader's name.
  for (const std::string& key : {fmt::format("3dsMax|{}|Filename", object.text("3dsMax|params|OSLShaderName")),
                                 "3dsMax|parameters|Filename"s, "3dsMax|ai_image Parameters/Connections|filename"s})
    if (!object.text(key).empty()) return object.text(key);
  return {};
}

/// Layers, colour corrections and output selectors wrap the texture that has the file. Null if none has.
const Object* bitmapIn(const Object& texture, int depth = 0) {
  constexpr int kDeepest = 6, kMostTried = 4;
  if (!pathOf(texture).empty() || !texture.childrenOf("Video").empty()) return &texture;
  int tried = 0;
  for (const Link& link : texture.children)
    if (link.object->type().ends_with("Texture") && depth < kDeepest && tried++ < kMostTried)
      if (const Object* bitmap = bitmapIn(*link.object, depth + 1)) return bitmap;
  return nullptr;
}

/// Stingray and 3ds Max keep a map connected while it is switched off.
bool isSwitchedOff(const Object& material, std::string_view property) {
  constexpr std::string_view kStingray = "Maya|TEX_";
  if (property.starts_with(kStingray))
    return material.number("Maya|use_" + std::string(property.substr(kStingray.size())), 1) == 0;
  return material.number(std::string(property) + "_on", 1) == 0;
}

/// Null if there is none.
const Object* textureOn(const Object& material, std::string_view property) {
  for (const Link& link : material.children) {
    if (property.empty() || lowerCase(link.property.substr(link.property.rfind('|') + 1)) != property) continue;
    if (!link.object->type().ends_with("Texture") || isSwitchedOff(material, link.property)) continue;
    if (const Object* bitmap = bitmapIn(*link.object)) return bitmap;
  }
  return nullptr;
}

/// Exporters disagree on the factor and the colour of transparency; their product is the part that they share.
float opacityOf(const Object& material) {
  const auto clear = static_cast<float>(material.number("TransparencyFactor")) *
                     dot(material.vector("TransparentColor", {1, 1, 1}), {1, 1, 1}) / 3;
  const auto stated = material.properties.find("Opacity");
  if (stated != material.properties.end()) return static_cast<float>(stated->second->number(0, 1));
  return clear < 1 ? 1 - clear : 1;
}

/// Arnold's and Maya's standard surfaces, Stingray, and 3ds Max's Physical, OpenPBR, PBR and glTF materials.
void applyPhysicalProperties(const Object& material, ClassicSurface& surface) {
  const auto find = [&](std::initializer_list<const char*> names) -> std::optional<vec3f> {
    for (const std::string group : {"Maya|", "3dsMax|Parameters|", "3dsMax|main|"})
      for (const char* name : names)
        if (const Record* property = material.property(group + name); property != nullptr && !property->numbers.empty())
          return material.vector(group + name);
    return std::nullopt;
  };
  const auto factor = [&](std::initializer_list<const char*> names, float fallback) {
    return find(names).value_or(vec3f{fallback, 0, 0}).x;
  };
  const std::optional<vec3f> color = find({"baseColor", "base_color", "basecolor"});
  if (!color) return;
  surface.diffuse = *color * factor({"base", "base_weight", "baseWeight"}, 1);
  surface.metallic = factor({"metalness", "metallic", "base_metalness", "baseMetalness"}, 0);
  surface.mapHoldsGloss = factor({"roughness_inv"}, 0) != 0 || factor({"useGlossiness"}, 0) == 1;
  if (const auto rough = find({"specularRoughness", "specular_roughness", "roughness", "glossiness"}))
    surface.roughness = surface.mapHoldsGloss ? 1 - rough->x : rough->x;
  if (const auto glow = find({"emissionColor", "emission_color", "emit_color", "emissive"}))
    surface.emissive = *glow * std::min(factor({"emission", "emission_weight", "emissive_intensity"}, 1), 1e6f);
  if (const auto opacity = find({"opacity"})) surface.opacity = dot(*opacity, {1, 1, 1}) / 3;
}

/// What a map's light is multiplied by, whichever kind of material this is.
float emissiveFactorOf(const Object& material) {
  for (const char* name :
       {"Maya|emission", "Maya|emissive_intensity", "3dsMax|Parameters|emission", "3dsMax|Parameters|emission_weight"})
    if (material.property(name) != nullptr) return static_cast<float>(material.number(name));
  return material.property("3dsMax|main|baseColor") != nullptr
             ? 1
             : static_cast<float>(material.number("EmissiveFactor", 1));
}

SharedBytes contentOf(const Object& video, bool isBinary) {
  const Record& content = video["Content"];
  if (isBinary) return {asBytes(content.text())};
  std::vector<uint8_t> bytes;
  for (const std::string_view piece : content.texts)
    if (const auto decoded = decodeBase64(piece)) bytes.insert(bytes.end(), decoded->begin(), decoded->end());
  return share(std::move(bytes));
}

/// Turns each map's uv layer into one of two sets. Layers 0 and 1 keep their places, and others take one that is free.
std::array<size_t, 2> chooseUvLayers(ClassicSurface& surface) {
  std::array<std::optional<size_t>, 2> layers;
  for (const MapNames& names : kMapNames)
    if (const TextureMap& map = surface.*names.map; map.image != kNone && map.sampling.uvSet < 2)
      layers[map.sampling.uvSet] = map.sampling.uvSet;
  for (const MapNames& names : kMapNames) {
    uint8_t& set = (surface.*names.map).sampling.uvSet;
    if (set < 2) continue;
    auto* place = std::ranges::find(layers, std::optional<size_t>(set));
    if (place == layers.end()) place = std::ranges::find(layers, std::optional<size_t>());
    if (place != layers.end()) *place = set;
    set = place == layers.end() ? 0 : static_cast<uint8_t>(place - layers.begin());
  }
  return {layers[0].value_or(0), layers[1].value_or(1)};
}

}  // namespace

std::vector<int> MaterialTable::slotsOf(const Object& model, const Record& geometry) {
  std::vector<const Object*> objects = model.childrenOf("Material");
  const std::vector<const Object*> textures = model.childrenOf("Texture");  // Version 6 puts them on the model.
  if (objects.empty()) objects.push_back(nullptr);
  uvNames_.clear();
  for (const Record& layer : geometry.children)
    if (layer.name == "LayerElementUV" && uvNames_.size() < UINT8_MAX) uvNames_.push_back(layer["Name"].text());
  if (uvNames_.size() == 1) uvNames_.clear();
  std::vector<int> slots;
  for (const Object* object : objects) {
    const Object* texture = slots.size() < textures.size() ? textures[slots.size()] : nullptr;
    const auto [entry, isNew] = indices_.try_emplace({object, texture, uvNames_}, materials.size());
    slots.push_back(entry->second);
    if (!isNew) continue;
    ClassicMaterial material;
    if (object != nullptr) material = {object->name, convert(*object)};
    ClassicSurface& surface = material.surface;
    if (surface.diffuseMap.image == kNone) surface.diffuseMap = mapOf(texture);
    if (surface.diffuseMap.image != kNone || (object == nullptr && geometry["LayerElementColor"]))
      surface.diffuse = {1, 1, 1};
    uvLayers.push_back(chooseUvLayers(surface));
    materials.push_back(std::move(material));
  }
  return slots;
}

ClassicSurface MaterialTable::convert(const Object& material) {
  const auto scaled = [&](const std::string& name, vec3f fallback) {
    return material.vector(name + "Color", material.vector(name, fallback)) *
           float(material.number(name + "Factor", 1));
  };
  ClassicSurface surface{scaled("Diffuse", {0.8f, 0.8f, 0.8f}), scaled("Specular", {}), scaled("Emissive", {}),
                         opacityOf(material),
                         static_cast<float>(material.number("ShininessExponent", material.number("Shininess")))};
  applyPhysicalProperties(material, surface);
  if (graph_.file.root["Creator"].text().starts_with("Blender (stable FBX IO) - ") &&
      material.property("Shininess") != nullptr) {
    // Blender writes a shininess of (10 (1 - roughness))^2, and its roughness and metallic maps under Phong's names.
    surface.roughness = 1 - std::sqrt(std::max(surface.shininess, 0.0f)) / 10;
    surface.metallic = static_cast<float>(material.number("ReflectionFactor"));
    surface.roughnessMap = mapOf(textureOn(material, "shininessexponent"));
    surface.metallicMap = mapOf(textureOn(material, "reflectionfactor"));
  }
  for (const auto& [map, properties] : kMapNames)
    for (const std::string_view property : properties)
      if ((surface.*map).image == kNone) surface.*map = mapOf(textureOn(material, property));
  if (surface.opacityMap.image != kNone) surface.opacity = 1;
  if (surface.emissiveMap.image != kNone) {
    surface.emissive = vec3f{1, 1, 1} * std::clamp(emissiveFactorOf(material), 0.0f, 1e6f);
    if (!(surface.emissive.x > 0)) surface.emissiveMap = {};
  }
  return surface;
}

TextureMap MaterialTable::mapOf(const Object* texture) {
  if (texture == nullptr) return {};
  TextureMap map{imageOf(*texture)};
  if (texture->number("WrapModeU") == 1) map.sampling.wrapU = g3::Wrap::Clamp;
  if (texture->number("WrapModeV") == 1) map.sampling.wrapV = g3::Wrap::Clamp;
  if (const auto layer = std::ranges::find(uvNames_, texture->text("UVSet")); layer != uvNames_.end())
    map.sampling.uvSet = static_cast<uint8_t>(layer - uvNames_.begin());
  // The map is scaled about one pivot and turned about another.
  const vec3f scale = texture->vector("Scaling", {1, 1, 1}), degrees = {0, 0, texture->vector("Rotation").z};
  const vec3f scalePivot = texture->vector("TextureScalingPivot"), turnPivot = texture->vector("TextureRotationPivot");
  const vec3f offset = texture->vector("Translation") + turnPivot +
                       rotate(rotationOf(degrees), scalePivot - scale * scalePivot - turnPivot);
  setUvTransform(map.sampling, {scale.x, scale.y}, degrees.z * g3::kPi / 180, {offset.x, offset.y});
  if (float* rows = map.sampling.uvTransform; texture->number("UVSwap") != 0) {
    const float swapped[] = {-rows[3], -rows[4], 1 - rows[5], -rows[0], -rows[1], 1 - rows[2]};
    std::ranges::copy(swapped, rows);
  }
  return map;
}

int MaterialTable::imageOf(const Object& texture) {
  const std::vector<const Object*> videos = texture.childrenOf("Video");
  const std::string_view own = pathOf(texture), path = own.empty() && !videos.empty() ? pathOf(*videos[0]) : own;
  if (path.empty()) return kNone;
  const auto [entry, isNew] = imageIndices_.try_emplace(std::string(path), images.size());
  if (!isNew) return entry->second;
  // Of several videos with one path, only one embeds the file.
  for (const Object& video : graph_.objects) {
    if (video.type() != "Video" || (pathOf(video) != path && std::ranges::count(videos, &video) == 0)) continue;
    SharedBytes content = contentOf(video, graph_.file.isBinary);
    if (content.bytes.empty()) continue;
    images.push_back({toUtf8(path.substr(path.find_last_of("/\\") + 1)), fmt::format("/images/{}", images.size()),
                      std::move(content)});
    return entry->second;
  }
  images.push_back(readImageFile(entry->first, images.size(), graph_.context));
  return entry->second;
}

}  // namespace meshkiln::fbx
