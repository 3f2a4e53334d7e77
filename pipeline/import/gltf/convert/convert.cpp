#include "pipeline/import/gltf/convert/convert.hpp"

#include <tiny_gltf.h>

#include <nlohmann/json.hpp>

namespace meshkiln::gltf {
namespace {

/// Drops extras, and the nulls that stand for invalid members.
void dropUnreadMembers(Json& value) {
  if (value.is_object()) {
    for (auto member = value.begin(); member != value.end();)
      member = member->is_null() || member.key() == "extras" ? value.erase(member) : std::next(member);
  }
  if (value.is_structured())
    for (Json& inner : value) dropUnreadMembers(inner);
}

/// tinygltf reads the scene's objects. It sees checked JSON only, and no bulk data or clips, which it would copy.
tinygltf::Model loadObjects(Asset& asset) {
  const Item root = asset.root();
  Json objects = {{"asset", {{"version", "2.0"}}}};
  for (const char* key :
       {"nodes", "scenes", "scene", "skins", "cameras", "materials", "textures", "samplers", "extensions"})
    objects[key] = root[key].json();
  dropUnreadMembers(objects);

  const std::string text = objects.dump();
  tinygltf::Model model;
  std::string errors, warnings;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, text.data(),
                                                static_cast<unsigned>(text.size()), ""))
    asset.context.refuse(Code::DATA_UNAVAILABLE, "", errors.substr(0, errors.find('\n')));
  return model;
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

Document convertAsset(Asset& asset) {
  const tinygltf::Model model = loadObjects(asset);
  Document document{.format = "gltf"};
  for (const Item& variant : asset.root().extension("KHR_materials_variants")["variants"].items())
    document.variants.emplace_back(variant["name"].text());
  const std::vector<UvSources> uvSources = convertMaterials(asset, model, document);
  if (asset.context.settings.usualMaterialsOnly) dropUnusualMaps(asset, document);
  loadTextures(asset.images, document, asset.context, [&] {
    convertMeshes(asset, uvSources, document);
    convertHierarchy(asset, model, document);
    convertClips(asset, document);
    expandInstances(asset, document);
  });
  convertGlossinessMaps(asset, document);
  return document;
}

}  // namespace meshkiln::gltf
