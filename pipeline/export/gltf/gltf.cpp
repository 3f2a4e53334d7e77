#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "pipeline/document/keys.hpp"
#include "pipeline/export/gltf/output.hpp"

namespace meshkiln {
namespace gltf_out {
namespace {

void writeNodes(const Document& document, Output& output) {
  for (const Node& node : document.nodes) {
    const std::string pointer = fmt::format("/nodes/{}", output.model.nodes.size());
    tinygltf::Node& target = output.model.nodes.emplace_back();
    std::tie(target.name, target.children, target.mesh, target.skin, target.camera) =
        std::tie(node.name, node.children, node.mesh, node.skin, node.camera);
    const auto& [translation, rotation, scale] = node.transform;
    if (translation != vec3f{}) target.translation = shortest(numbersOf(translation));
    if (rotation != quatf::identity()) target.rotation = shortest(numbersOf(rotation));
    if (scale != vec3f{1, 1, 1}) target.scale = shortest(numbersOf(scale));
    for (double& part : target.rotation) part = std::clamp(part, -1.0, 1.0);
    target.weights = shortest(node.morphWeights);
    if (node.light != kNone) output.set(pointer + "/extensions/KHR_lights_punctual/light", node.light);
    if (!node.visible) {
      output.set(pointer + "/extensions/KHR_node_visibility/visible", false);
      output.use("KHR_node_visibility");
    }
    output.setExtras(pointer, node.extras);
  }
  for (const Scene& scene : document.scenes) {
    output.setExtras(fmt::format("/scenes/{}", output.model.scenes.size()), scene.extras);
    tinygltf::Scene& target = output.model.scenes.emplace_back();
    std::tie(target.name, target.nodes) = std::tie(scene.name, scene.roots);
  }
  output.model.defaultScene = document.defaultScene;
}

void writeSkins(const Document& document, Output& output) {
  for (const Skin& skin : document.skins) {
    const int matrices =
        output.addAccessor({Part::Skinning, "bind matrices", Component::F32, 16}, floatsOf(skin.jointFromMesh));
    tinygltf::Skin& target = output.model.skins.emplace_back();
    std::tie(target.name, target.joints, target.inverseBindMatrices) = std::tie(skin.name, skin.joints, matrices);
  }
}

Json jsonOf(const g3::Lens& lens) {
  constexpr float kLeastNear = 1e-4f, kFarthest = 1e5f;
  if (lens.orthographic)
    return {{"type", "orthographic"},
            {"orthographic",
             {{"xmag", shortest(lens.halfHeight * (lens.aspect > 0 ? lens.aspect : 1))},
              {"ymag", shortest(lens.halfHeight)},
              {"znear", shortest(lens.zNear)},
              {"zfar", shortest(lens.zFar > lens.zNear ? lens.zFar : lens.zNear + kFarthest)}}}};
  Json numbers = {{"yfov", shortest(lens.fovY)}, {"znear", shortest(lens.zNear > 0 ? lens.zNear : kLeastNear)}};
  if (lens.aspect > 0) numbers["aspectRatio"] = shortest(lens.aspect);
  if (lens.zFar > lens.zNear) numbers["zfar"] = shortest(lens.zFar);
  return {{"type", "perspective"}, {"perspective", numbers}};
}

Json jsonOf(const g3::Light& light) {
  constexpr const char* kTypes[] = {"directional", "point", "spot"};
  Json json = {{"type", kTypes[static_cast<size_t>(light.type)]},
               {"color", shortest(numbersOf(light.color))},
               {"intensity", shortest(light.intensity)}};
  if (light.range > 0) json["range"] = shortest(light.range);
  if (light.type == g3::LightType::Spot)
    json["spot"] = {{"innerConeAngle", shortest(light.innerConeAngle)},
                    {"outerConeAngle", std::min(shortest(light.outerConeAngle), 1.5707963)}};
  return json;
}

void writeNamedLists(const Document& document, Output& output) {
  const auto write = [&](const std::string& list, size_t index, const std::string& name, Json json) {
    if (!name.empty()) json["name"] = name;
    output.set(fmt::format("{}/{}", list, index), std::move(json));
  };
  for (size_t i = 0; i < document.cameras.size(); ++i)
    write("/cameras", i, document.cameras[i].name, jsonOf(document.cameras[i].lens));
  for (size_t i = 0; i < document.lights.size(); ++i)
    write("/extensions/KHR_lights_punctual/lights", i, document.lights[i].name, jsonOf(document.lights[i].light));
  for (size_t i = 0; i < document.variants.size(); ++i)
    write("/extensions/KHR_materials_variants/variants", i, "", {{"name", document.variants[i]}});
  if (!document.lights.empty()) output.use("KHR_lights_punctual");
  if (!document.variants.empty()) output.use("KHR_materials_variants");
}

}  // namespace
}  // namespace gltf_out

Emitted exportGltf(Document document, const GltfSettings& settings, const LimitReporter& limits) {
  gltf_out::Output output(settings);
  conform(document, output);
  const bool usesGrids = settings.quantization && settings.compression != MeshCompression::Draco;
  const gltf_out::Grids grids =
      usesGrids ? gltf_out::quantizeToGrids(document, *settings.quantization) : gltf_out::Grids();

  output.model.asset.generator = "meshkiln";
  output.model.asset.copyright = document.credit;
  output.setExtras("/asset", document.assetExtras);
  output.setExtras("", document.extras);
  gltf_out::writeNodes(document, output);
  writeMeshes(document, grids, output);
  gltf_out::writeSkins(document, output);
  writeMaterials(document, output);
  gltf_out::writeNamedLists(document, output);
  writeClips(document, output);
  if (!output.approximated.empty())
    limits.lost("", fmt::format("glTF cannot say all that the model does: {}", fmt::join(output.approximated, "; ")),
                "A .mkb blob holds all of it");
  return output.finish();
}

}  // namespace meshkiln
