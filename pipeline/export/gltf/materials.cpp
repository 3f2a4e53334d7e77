#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/image/probe.hpp"
#include "pipeline/document/keys.hpp"
#include "pipeline/document/material_table.hpp"
#include "pipeline/export/gltf/output.hpp"

namespace meshkiln::gltf_out {
namespace {

constexpr const char* kMtoon = "VRMC_materials_mtoon";

Json samplerOf(const g3::Sampling& sampling) {
  constexpr int kWraps[] = {TINYGLTF_TEXTURE_WRAP_REPEAT, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE,
                            TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT};
  // By MipFilter, for the nearest texel. The next number stands for the linear filter.
  constexpr int kFilters[] = {TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR,
                              TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST, TINYGLTF_TEXTURE_FILTER_NEAREST};
  Json sampler = {
      {"magFilter", TINYGLTF_TEXTURE_FILTER_NEAREST + (sampling.magnify == g3::Filter::Linear ? 1 : 0)},
      {"minFilter", kFilters[static_cast<size_t>(sampling.mip)] + (sampling.minify == g3::Filter::Linear ? 1 : 0)}};
  if (sampling.wrapU != g3::Wrap::Repeat) sampler["wrapS"] = kWraps[static_cast<size_t>(sampling.wrapU)];
  if (sampling.wrapV != g3::Wrap::Repeat) sampler["wrapT"] = kWraps[static_cast<size_t>(sampling.wrapV)];
  return sampler;
}

/// Only what differs from no transform.
Json transformOf(const g3::Sampling& sampling) {
  const float* rows = sampling.uvTransform;
  const bool isTurned = rows[1] != 0 || rows[3] != 0;
  const double angle = isTurned ? std::atan2(-rows[3], rows[0]) : 0;
  Json transform = Json::object();
  if (rows[2] != 0 || rows[5] != 0) transform["offset"] = shortest(std::array{rows[2], rows[5]});
  if (isTurned) transform["rotation"] = angle;
  if (isTurned)
    transform["scale"] = {std::hypot(double{rows[0]}, double{rows[3]}),
                          rows[1] * std::sin(angle) + rows[4] * std::cos(angle)};
  if (!isTurned && (rows[0] != 1 || rows[4] != 1)) transform["scale"] = shortest(std::array{rows[0], rows[4]});
  return transform;
}

class MaterialWriter {
 public:
  MaterialWriter(const Document& document, Output& output) : document_(document), output_(output) {
    for (const Clip& clip : document.clips)
      for (const PropertyTrack& track : clip.properties)
        if (ownerOf(track.property) == PropertyOwner::Material)
          animated_.emplace(track.object, movesMap(track.property), track.part);
  }

  void write() {
    for (int index = 0; index < std::ssize(document_.materials); ++index) {
      output_.set(fmt::format("/materials/{}", index), jsonOf(index));
      output_.setExtras(fmt::format("/materials/{}", index), document_.materials[index].extras);
    }
    for (const auto& [name, list] : lists_) output_.set('/' + name, list);
  }

 private:
  size_t indexIn(const std::string& listName, const Json& entry) {
    Json& list = lists_[listName];
    const auto [known, isNew] = indices_.try_emplace(listName + entry.dump(), list.size());
    if (isNew) list.push_back(entry);
    return known->second;
  }

  size_t textureOf(const TextureMap& map) {
    const Image& image = document_.images[map.image];
    const ImageFormat format = probeImage(image.file.bytes).format;
    const auto [source, isNew] = images_.try_emplace(map.image, images_.size());
    if (isNew) {
      constexpr const char* kTypes[] = {"", "image/png", "image/jpeg", "image/webp", "image/ktx2"};  // By ImageFormat.
      Json entry = {{"bufferView", output_.addFile(Part::Textures, image.file.bytes)},
                    {"mimeType", kTypes[static_cast<size_t>(format)]}};
      if (!image.name.empty()) entry["name"] = image.name;
      lists_["images"].push_back(std::move(entry));
    }
    Json texture = {{"sampler", indexIn("samplers", samplerOf(map.sampling))}};
    if (format == ImageFormat::Png || format == ImageFormat::Jpeg) {
      texture["source"] = source->second;
    } else {
      const char* extension = format == ImageFormat::WebP ? "EXT_texture_webp" : "KHR_texture_basisu";
      texture["extensions"][extension]["source"] = source->second;
      output_.use(extension, true);
    }
    return indexIn("textures", texture);
  }

  Json infoOf(const TextureMap& map, bool isAnimated) {
    Json info = {{"index", textureOf(map)}};
    if (map.sampling.uvSet != 0) info["texCoord"] = map.sampling.uvSet;
    if (const Json transform = transformOf(map.sampling); isAnimated || !transform.empty()) {
      info["extensions"]["KHR_texture_transform"] = transform;
      output_.use("KHR_texture_transform", output_.settings.quantization.has_value());
    }
    return info;
  }

  void writeParameters(int index, Json& json) const {
    g3::Appearance surface = document_.materials[index].surface;
    if (const float brightest = std::max({surface.emissive.x, surface.emissive.y, surface.emissive.z}); brightest > 1) {
      surface.emissive = surface.emissive / brightest;
      surface.emissiveStrength *= brightest;
    }
    for (const ParameterRow& row : kParameterRows) {
      if (row.key.empty() || (isDefault(surface, row.parameter) &&
                              !animated_.contains({index, false, static_cast<uint8_t>(row.parameter)})))
        continue;
      const Json::json_pointer place(gltfPathOf(row));
      if (row.key.find("Texture/") != std::string_view::npos && !json.contains(place.parent_pointer())) continue;
      if (row.parameter == g3::Parameter::alphaCutoff && surface.alphaMode != g3::AlphaMode::Mask) continue;
      if (row.parameter == g3::Parameter::attenuationDistance && surface.attenuationDistance == 0) continue;
      const std::vector<double> value =
          shortest(std::span<const float>(valueOf(surface, row.parameter).data(), componentsOf(row.parameter)));
      json[place] = value.size() == 1 ? Json(value[0]) : Json(value);
    }
  }

  Json jsonOf(int index) {
    const Material& material = document_.materials[index];
    const g3::Appearance& surface = material.surface;
    Json json = Json::object();
    if (!material.name.empty()) json["name"] = material.name;
    if (surface.alphaMode != g3::AlphaMode::Opaque)
      json["alphaMode"] = surface.alphaMode == g3::AlphaMode::Mask ? "MASK" : "BLEND";
    if (surface.doubleSided) json["doubleSided"] = true;
    if (surface.unlit) json["extensions"]["KHR_materials_unlit"] = Json::object();
    for (const MapRow& row : kMapRows) {
      const TextureMap& map = material.map(row.role);
      if (map.image == kNone) continue;
      if (!row.key.empty())
        json[Json::json_pointer(gltfPathOf(row))] =
            infoOf(map, animated_.contains({index, true, static_cast<uint8_t>(row.role)}));
      else if (surface.mtoon > 0 && row.role == g3::MapRole::Sphere)
        json["extensions"][kMtoon]["matcapTexture"]["index"] = textureOf(map);
      else
        output_.approximated.insert("toon ramps, sphere maps and outlines are left out");
    }
    writeParameters(index, json);
    if (surface.mtoon > 0) json["extensions"][kMtoon]["specVersion"] = "1.0";
    if (json.contains("extensions"))
      for (const auto& extension : json["extensions"].items()) output_.use(extension.key());
    return json;
  }

  const Document& document_;
  Output& output_;
  std::set<std::tuple<int, bool, uint8_t>> animated_;  ///< A material, whether it is a map's, and the part.
  std::map<std::string, Json> lists_;
  std::map<std::string, size_t> indices_;
  std::map<int, size_t> images_;
};

}  // namespace

void writeMaterials(const Document& document, Output& output) { MaterialWriter(document, output).write(); }

}  // namespace meshkiln::gltf_out
