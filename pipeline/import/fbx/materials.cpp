// Lambert and Phong materials, and the physical ones of Maya and 3ds Max.
#include <fmt/core.h>

#include <algorithm>

#include "base/text/base64.hpp"
#include "pipeline/import/fbx/convert.hpp"

namespace meshkiln::fbx {
namespace {

/// The properties that a map may be connected to, by their last step, best first.
struct MapNames {
  TextureMap ClassicSurface::*map;
  std::array<std::string_view, 6> properties;
};

constexpr MapNames kMapNames[] = {
    {&ClassicSurface::diffuseMap, {"base_color_map", "TEX_color_map", "baseColor", "DiffuseColor", "Diffuse"}},
    {&ClassicSurface::opacityMap, {"opacity_map", "cutout_map", "opacity", "TransparentColor", "TransparencyFactor"}},
    {&ClassicSurface::normalMap, {"norm_map", "TEX_normal_map", "normalCamera", "NormalMap", "bump_map", "Bump"}},
    {&ClassicSurface::emissiveMap, {"emit_color_map", "TEX_emissive_map", "emissionColor", "EmissiveColor"}},
    {&ClassicSurface::occlusionMap, {"ao_map", "TEX_ao_map"}},
    {&ClassicSurface::roughnessMap, {"roughness_map", "TEX_roughness_map", "specularRoughness"}},
    {&ClassicSurface::metallicMap, {"metalness_map", "TEX_metallic_map", "metalness"}},
};

/// Of a stack of layered textures, the first. Null if there is none.
const Object* textureOn(const Object& material, std::string_view property) {
  for (const Link& link : material.children) {
    if (property.empty() || link.property.substr(link.property.rfind('|') + 1) != property) continue;
    if (link.object->type() != "Texture" && link.object->type() != "LayeredTexture") continue;
    const std::vector<const Object*> layers = link.object->childrenOf("Texture");
    return layers.empty() ? link.object : layers[0];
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

void applyPhysicalProperties(const Object& material, ClassicSurface& surface) {
  const auto find = [&](std::initializer_list<std::string_view> names) -> std::optional<vec3f> {
    for (const std::string_view name : names)
      if (material.property(name) != nullptr) return material.vector(name);
    return std::nullopt;
  };
  if (const auto color =
          find({"Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"}))
    surface.diffuse = *color * static_cast<float>(material.number("Maya|base", 1));
  if (const auto metal =
          find({"Maya|metalness", "Maya|metallic", "3dsMax|Parameters|metalness", "3dsMax|main|metalness"}))
    surface.metallic = metal->x;
  if (const auto rough =
          find({"Maya|specularRoughness", "Maya|roughness", "3dsMax|Parameters|roughness", "3dsMax|main|roughness"}))
    surface.roughness = material.number("3dsMax|Parameters|roughness_inv") != 0 ? 1 - rough->x : rough->x;
}

std::string_view secondUvSetOf(const Record& geometry) {
  int sets = 0;
  for (const Record& layer : geometry.children)
    if (layer.name == "LayerElementUV" && ++sets == 2 &&
        layer["Name"].text() != geometry["LayerElementUV"]["Name"].text())
      return layer["Name"].text();
  return {};
}

SharedBytes contentOf(const Object& video, bool isBinary) {
  const Record& content = video["Content"];
  if (isBinary) return {asBytes(content.text())};
  std::vector<uint8_t> bytes;
  for (const std::string_view piece : content.texts)
    if (const auto decoded = decodeBase64(piece)) bytes.insert(bytes.end(), decoded->begin(), decoded->end());
  return share(std::move(bytes));
}

std::string_view pathOf(const Object& object) {
  for (const char* key : {"RelativeFilename", "RelativeFileName", "FileName", "Filename"})
    if (!object[key].text().empty()) return object[key].text();
  return {};
}

}  // namespace

std::vector<int> MaterialTable::slotsOf(const Object& model, const Record& geometry) {
  std::vector<const Object*> objects = model.childrenOf("Material");
  const std::vector<const Object*> textures = model.childrenOf("Texture");  // Version 6 puts them on the model.
  if (objects.empty()) objects.push_back(nullptr);
  const std::string_view secondUvSet = secondUvSetOf(geometry);
  std::vector<int> slots;
  for (const Object* object : objects) {
    const Object* texture = slots.size() < textures.size() ? textures[slots.size()] : nullptr;
    const auto [entry, isNew] = indices_.try_emplace({object, texture}, materials.size());
    slots.push_back(entry->second);
    if (!isNew) continue;
    ClassicMaterial material;
    if (object != nullptr) material = {object->name, convert(*object, secondUvSet)};
    ClassicSurface& surface = material.surface;
    if (surface.diffuseMap.image == kNone) surface.diffuseMap = mapOf(texture, secondUvSet);
    if (surface.diffuseMap.image != kNone || (object == nullptr && geometry["LayerElementColor"]))
      surface.diffuse = {1, 1, 1};
    materials.push_back(std::move(material));
  }
  return slots;
}

ClassicSurface MaterialTable::convert(const Object& material, std::string_view secondUvSet) {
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
    surface.roughnessMap = mapOf(textureOn(material, "ShininessExponent"), secondUvSet);
    surface.metallicMap = mapOf(textureOn(material, "ReflectionFactor"), secondUvSet);
  }
  for (const auto& [map, properties] : kMapNames)
    for (const std::string_view property : properties)
      if ((surface.*map).image == kNone) surface.*map = mapOf(textureOn(material, property), secondUvSet);
  if (surface.opacityMap.image != kNone) surface.opacity = 1;
  return surface;
}

TextureMap MaterialTable::mapOf(const Object* texture, std::string_view secondUvSet) {
  if (texture == nullptr) return {};
  TextureMap map{imageOf(*texture)};
  if (texture->number("WrapModeU") == 1) map.sampling.wrapU = g3::Wrap::Clamp;
  if (texture->number("WrapModeV") == 1) map.sampling.wrapV = g3::Wrap::Clamp;
  map.sampling.uvSet = !secondUvSet.empty() && texture->text("UVSet") == secondUvSet ? 1 : 0;
  const vec3f scale = texture->vector("Scaling", {1, 1, 1}), offset = texture->vector("Translation");
  setUvTransform(map.sampling, {scale.x, scale.y}, texture->vector("Rotation").z * g3::kPi / 180, {offset.x, offset.y});
  return map;
}

int MaterialTable::imageOf(const Object& texture) {
  const std::vector<const Object*> videos = texture.childrenOf("Video");
  const std::string_view own = pathOf(texture), path = own.empty() && !videos.empty() ? pathOf(*videos[0]) : own;
  if (path.empty()) return kNone;
  const auto [entry, isNew] = imageIndices_.try_emplace(toUtf8(path), images.size());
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
