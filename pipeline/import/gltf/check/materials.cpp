#include "pipeline/import/gltf/check/checks.hpp"
#include "pipeline/import/gltf/check/schema.hpp"

namespace meshkiln::gltf {
namespace {

void collectTexCoords(const Item& holder, std::vector<TexCoordUse>& uses) {
  for (const std::string& key : holder.keys()) {
    const Item info = holder[key];
    if (!key.ends_with("Texture") || !info) continue;
    uses.push_back({info, info["texCoord"].whole()});
    if (const Item transform = info.extension("KHR_texture_transform"); transform["texCoord"])
      uses.push_back({transform, transform["texCoord"].whole()});
  }
}

/// A second tangent-space map must share the normal map's tangents, and so its coordinates.
void checkSharedTexCoord(Asset& asset, const Item& material, const Item& info, Code code) {
  const Item normal = material["normalTexture"];
  if (info && normal && info["texCoord"].whole() != normal["texCoord"].whole())
    asset.report(code, info, "this reads TEXCOORD_{}, and the normal texture reads TEXCOORD_{}",
                 info["texCoord"].whole(), normal["texCoord"].whole());
}

void checkVolume(Asset& asset, const Item& material) {
  const Item volume = material.extension("KHR_materials_volume");
  if (const Item dispersion = material.extension("KHR_materials_dispersion"); dispersion && !volume)
    asset.report(Code::KHR_MATERIALS_DISPERSION_NO_VOLUME, dispersion, "the material has no volume");
  if (!volume) return;
  const auto mayTransmit = [](const std::string& name) {
    return name.ends_with("_transmission") || findExtension(name) == nullptr;
  };
  if (std::ranges::none_of(material["extensions"].keys(), mayTransmit))
    asset.report(Code::KHR_MATERIALS_VOLUME_NO_TRANSMISSION, volume, "no light passes the surface into the volume");
  if (material["doubleSided"].flag() && volume["thicknessFactor"].number() > 0)
    asset.report(Code::KHR_MATERIALS_VOLUME_DOUBLE_SIDED, volume, "the material is double-sided");
}

void checkIridescence(Asset& asset, const Item& film) {
  const Item thinnest = film["iridescenceThicknessMinimum"], texture = film["iridescenceThicknessTexture"];
  if (texture && thinnest.number(100) == film["iridescenceThicknessMaximum"].number(400))
    asset.report(Code::KHR_MATERIALS_IRIDESCENCE_THICKNESS_TEXTURE_UNUSED, texture, "the thickness has only one value");
  if (!texture && thinnest)
    asset.report(Code::KHR_MATERIALS_IRIDESCENCE_THICKNESS_RANGE_WITHOUT_TEXTURE, thinnest,
                 "without a thickness texture, only the maximum is used");
}

void checkMaterialExtensions(Asset& asset, const Item& material) {
  checkVolume(asset, material);
  checkIridescence(asset, material.extension("KHR_materials_iridescence"));
  checkSharedTexCoord(asset, material, material.extension("KHR_materials_anisotropy")["anisotropyTexture"],
                      Code::KHR_MATERIALS_ANISOTROPY_ANISOTROPY_TEXTURE_TEXCOORD);
  checkSharedTexCoord(asset, material, material.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"],
                      Code::KHR_MATERIALS_CLEARCOAT_CLEARCOAT_NORMAL_TEXTURE_TEXCOORD);
  const Item strength = material.extension("KHR_materials_emissive_strength");
  const auto glows = [](const Item& channel) { return channel.number() > 0; };
  if (strength["emissiveStrength"].number(1) != 1 && std::ranges::none_of(material["emissiveFactor"].items(), glows))
    asset.report(Code::KHR_MATERIALS_EMISSIVE_STRENGTH_ZERO_FACTOR, strength, "the emissive factor is black");
  // The index of refraction has a gap in its range: 0 is a special value.
  if (const Item ior = material.extension("KHR_materials_ior")["ior"]; ior.number() > 0 && ior.number() < 1)
    asset.report(Code::VALUE_NOT_IN_RANGE, ior, "{} is out of range; it must be 0, or at least 1", ior.number());
}

}  // namespace

MaterialNeeds needsOf(const Item& material) {
  MaterialNeeds needs;
  collectTexCoords(material["pbrMetallicRoughness"], needs.texCoords);
  collectTexCoords(material, needs.texCoords);
  for (const std::string& name : material["extensions"].keys())
    if (findExtension(name) != nullptr) collectTexCoords(material.extension(name), needs.texCoords);
  needs.tangents = material["normalTexture"] || material.extension("KHR_materials_anisotropy")["anisotropyTexture"] ||
                   material.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"];
  return needs;
}

void checkMaterials(Asset& asset) {
  for (const Item& material : asset.root()["materials"].items()) {
    if (material.has("alphaCutoff") && material["alphaMode"].text() != "MASK")
      asset.report(Code::MATERIAL_ALPHA_CUTOFF_INVALID_MODE, material["alphaCutoff"], "the alpha mode is not MASK");
    if (material["extensions"]) checkMaterialExtensions(asset, material);
  }
}

}  // namespace meshkiln::gltf
