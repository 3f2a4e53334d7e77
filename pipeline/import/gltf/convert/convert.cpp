#include "pipeline/import/gltf/convert/convert.hpp"

#include "pipeline/document/origin.hpp"
#include "pipeline/import/gltf/check/schema.hpp"

#include <nlohmann/json.hpp>

namespace meshkiln::gltf {
namespace {

/// Lists what the Document has no place for.
void noteUnheld(const Asset& asset, Document& document) {
  const Item root = asset.root();
  const auto noteExtras = [&](const std::vector<Item>& objects, const std::string& kind) {
    const std::string words = "the extras of " + kind;
    if (std::ranges::any_of(objects, [](const Item& object) { return !extrasOf(object, "targetNames").empty(); }) &&
        std::ranges::count(document.unheld, words) == 0)
      document.unheld.push_back(words);
  };
  for (const char* kind : {"cameras", "skins", "images", "textures", "samplers", "accessors"})
    noteExtras(root[kind].items(), kind);
  noteExtras(root.extension("KHR_lights_punctual")["lights"].items(), "lights");
  for (const Item& mesh : root["meshes"].items()) noteExtras(mesh["primitives"].items(), "primitives");
  for (const std::string_view name : asset.extensions)
    if (findExtension(name) == nullptr && name != "VRMC_materials_mtoon")
      document.unheld.push_back(fmt::format("the extension {:.80}", name));
}

void dropUnusualMaps(Asset& asset, Document& document) {
  std::vector<bool> usual(document.materials.size());
  for (const Item& mesh : asset.root()["meshes"].items())
    for (const Item& primitive : mesh["primitives"].items())
      if (const auto index = static_cast<size_t>(primitive["material"].index()); index < usual.size())
        usual[index] = true;
  for (size_t i = 0; i < usual.size(); ++i)
    if (!usual[i]) document.materials[i].maps = {};
}

}  // namespace

const Accessor& needAccessor(Asset& asset, int index, size_t width) {
  const Accessor* accessor = index < 0 ? nullptr : &asset.accessors[index];
  if (accessor == nullptr || accessor->data == nullptr || accessor->width() < width)
    asset.context.refuse(Code::DATA_UNAVAILABLE, fmt::format("/accessors/{}", index),
                         "the accessor's type does not suit its use, or its buffer has no data that can be read");
  return *accessor;
}

std::string extrasOf(const Item& object, const std::string& ownKey) {
  Json extras = object["extras"].json();
  if (extras.is_object()) extras.erase(ownKey);
  return extras.empty() ? "" : extras.dump();
}

Item itemAt(Item item, std::string_view path) {
  while (!path.empty()) {
    const size_t end = std::min(path.find('/', 1), path.size());
    item = item[path.substr(1, end - 1)];
    path.remove_prefix(end);
  }
  return item;
}

Document convertAsset(Asset& asset) {
  const Item root = asset.root();
  Document document{.format = "gltf",
                    .credit = std::string(root["asset"]["copyright"].text()),
                    .extras = extrasOf(root),
                    .assetExtras = extrasOf(root["asset"])};
  for (const Item& variant : root.extension("KHR_materials_variants")["variants"].items())
    document.variants.push_back(objectName(variant));
  const std::vector<UvSources> uvSources = convertMaterials(asset, document);
  convertVrmMaterials(asset, document);
  if (asset.context.settings.usualMaterialsOnly) dropUnusualMaps(asset, document);
  loadTextures(asset.images, document, asset.context, [&] {
    convertMeshes(asset, uvSources, document);
    convertHierarchy(asset, document);
    convertClips(asset, document);
    convertVrmRig(asset, document);
    expandInstances(asset, document);
  });
  finishMaterials(asset, document);
  noteUnheld(asset, document);

  // A map tile's centre is given with Z up, and VRM 0.x faces -Z.
  const vec3f centre = vec3Of(root.extension("CESIUM_RTC")["center"]);
  const bool facesBack = root.extension("VRM") && !root.extension("VRMC_vrm");
  addRoot(document, {{centre.x, centre.z, 0 - centre.y}, facesBack ? quatf{0, 1, 0, 0} : quatf::identity()});
  return document;
}

}  // namespace meshkiln::gltf
