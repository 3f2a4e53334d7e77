#include "tasks/inspect/facts.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "pipeline/bake/enum_names.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/bake/sizes.hpp"
#include "pipeline/document/material_table.hpp"

namespace meshkiln {
namespace {

/// The double with the float's shortest digits, so that 0.1f is written as 0.1.
double shortest(float value) {
  const std::string digits = fmt::format("{}", value);
  double result = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), result);
  return result;
}

template <class Floats = std::initializer_list<float>>
Facts numbers(const Floats& values) {
  Facts list = Facts::array();
  for (const float value : values) list.push_back(shortest(value));
  return list;
}

Facts numbers(g3::vec3f v) { return numbers({v.x, v.y, v.z}); }
Facts indexOrNull(int index) { return index == g3::kAbsent ? Facts() : Facts(index); }

/// In lower camel case, as JSON has it.
template <class Enum>
std::string wordFor(Enum value) {
  std::string word(enumeratorOf(value).name);
  if (!word.empty()) word[0] = static_cast<char>(word[0] - 'A' + 'a');
  return word;
}

/// A list with the name and then `describe(record)` for each record.
template <class Record, class Describe>
Facts listOf(const g3::Model& model, g3::Table<Record> table, Describe describe) {
  Facts list = Facts::array();
  for (const Record& record : table) {
    list.push_back({{"name", model.nameOf(record)}});
    list.back().update(describe(record));
  }
  return list;
}

Facts describeNodes(const g3::Model& model, const HostPose& pose) {
  Facts nodes = listOf(model, model.nodes, [&](const g3::NodeRecord& node) -> Facts {
    return {{"parent", indexOrNull(node.parent)}, {"children", Facts::array()},
            {"mesh", indexOrNull(node.mesh)},     {"skin", indexOrNull(node.skin)},
            {"camera", indexOrNull(node.camera)}, {"light", indexOrNull(node.light)},
            {"visible", node.hidden == 0},        {"world", numbers(pose.world[&node - model.nodes.begin()].m)}};
  });
  for (const int32_t index : model.nodeOrder) {
    const g3::NodeRecord& node = model.nodes[index];
    if (node.parent != g3::kAbsent) nodes[node.parent]["children"].push_back(index);
    if (node.mesh != g3::kAbsent && model.meshes[node.mesh].morphs.count > 0)
      nodes[index]["weights"] =
          numbers(g3::Table<float>{&pose.weights[node.firstWeight], model.meshes[node.mesh].morphs.count});
  }
  return nodes;
}

Facts describeMesh(const g3::Model& model, const g3::MeshRecord& mesh) {
  Facts primitives = Facts::array();
  for (const g3::PrimitiveRecord& primitive : model.primitives[mesh.primitives]) {
    Facts attributes = Facts::array(), lods = Facts::array();
    for (const g3::AttributeRecord& attribute : model.attributes[primitive.attributes])
      attributes.push_back(wordFor(attribute.semantic));
    for (const g3::LodRecord& lod : model.lods[primitive.lods])
      lods.push_back({{"indices", lod.indexCount}, {"error", shortest(lod.error)}});
    primitives.push_back({{"topology", wordFor(primitive.topology)},
                          {"vertices", primitive.vertexCount},
                          {"indices", primitive.indexCount},
                          {"material", indexOrNull(primitive.material)},
                          {"attributes", attributes},
                          {"influences", g3::geometryOf(model, primitive).influenceCount()},
                          {"lods", lods}});
  }
  return {{"primitives", primitives}, {"morphs", namesOf(model, model.morphs[mesh.morphs])}};
}

Facts describeMaterial(const g3::Model& model, const g3::MaterialRecord& material) {
  const g3::Appearance appearance = g3::appearanceOf(model, static_cast<int32_t>(&material - model.materials.begin()));
  Facts facts = Facts::object();
  for (const ParameterRow& row : kParameterRows) {
    if (row.parameter > g3::Parameter::emissive && isDefault(appearance, row.parameter)) continue;
    const ParameterValue value = valueOf(appearance, row.parameter);
    const uint32_t count = g3::componentsOf(row.parameter);
    facts[std::string(row.name)] = count == 1 ? Facts(shortest(value[0])) : numbers(std::span(value).first(count));
  }
  facts.update({{"alphaMode", wordFor(appearance.alphaMode)},
                {"doubleSided", appearance.doubleSided},
                {"unlit", appearance.unlit},
                {"maps", Facts::object()}});
  for (const g3::MapRecord& map : model.maps[material.maps]) facts["maps"][wordFor(map.role)] = map.texture;
  return facts;
}

Facts describeScene(const g3::Model& model, const g3::SceneRecord& scene) {
  Facts roots = Facts::array();
  for (const int32_t node : model.links[scene.nodes])
    if (model.nodes[node].parent == g3::kAbsent) roots.push_back(node);
  return {{"roots", roots}};
}

Facts describeDrawn(const g3::Model& model, const PoseChoice& pose) {
  size_t draws = 0, vertices = 0, triangles = 0;
  g3::vec3f low{INFINITY, INFINITY, INFINITY}, high = -low;
  forEachPosedPrimitive(model, pose.scene, pose.clip, pose.seconds, [&](const g3::PosedPrimitive& posed) {
    const g3::Geometry& geometry = posed.geometry;
    ++draws;
    vertices += geometry.vertexCount;
    triangles += geometry.topology == g3::Topology::Triangles ? geometry.indexCount / 3 : 0;
    std::vector<bool> used(geometry.vertexCount);
    for (uint32_t i = 0; i < geometry.indexCount; ++i) used[geometry.index(i)] = true;
    for (uint32_t i = 0; i < geometry.vertexCount; ++i) {
      if (!used[i]) continue;
      const g3::vec3f position = posed.position(i);
      low = componentMin(low, position);
      high = componentMax(high, position);
    }
  });
  return {{"draws", draws},
          {"vertices", vertices},
          {"triangles", triangles},
          {"bounds", low.x <= high.x ? Facts{{"min", numbers(low)}, {"max", numbers(high)}} : Facts()}};
}

Facts describeSizes(const ModelSizes& sizes) {
  Facts flash{{"total", sizes.flash}};
  for (size_t part = 0; part < kPartCount; ++part) flash[nameOf(static_cast<Part>(part))] = sizes.flashByPart[part];
  return {{"flash", flash}, {"ram", {{"total", sizes.ram}, {"pose", sizes.poseRam}, {"joints", sizes.jointRam}}}};
}

}  // namespace

void gatherFacts(const BakedModel& baked, const PoseChoice& pose, Facts& facts) {
  const g3::Model& model = baked.model();
  facts["pose"] = {{"scene", pose.scene}, {"clip", indexOrNull(pose.clip)}, {"time", shortest(pose.seconds)}};
  facts["drawn"] = describeDrawn(model, pose);
  facts["scenes"] = listOf(model, model.scenes, [&](const auto& scene) { return describeScene(model, scene); });
  facts["nodes"] = describeNodes(model, HostPose(model, pose.clip, pose.seconds));
  facts["meshes"] = listOf(model, model.meshes, [&](const auto& mesh) { return describeMesh(model, mesh); });
  facts["materials"] =
      listOf(model, model.materials, [&](const auto& material) { return describeMaterial(model, material); });
  facts["skins"] = listOf(model, model.skins, [](const auto& skin) { return Facts{{"joints", skin.joints.count}}; });
  facts["clips"] = listOf(model, model.clips, [&](const g3::ClipRecord& clip) -> Facts {
    size_t keys = 0;
    for (const g3::TrackRecord& track : model.tracks[clip.tracks]) keys += track.keyCount;
    return {{"duration", shortest(clip.duration)}, {"tracks", clip.tracks.count}, {"keys", keys}};
  });
  facts["cameras"] = listOf(model, model.cameras, [](const auto& camera) {
    return Facts{{"type", camera.lens.orthographic ? "orthographic" : "perspective"}};
  });
  facts["lights"] = listOf(model, model.lights, [](const auto& light) {
    return Facts{{"type", wordFor(light.light.type)}};
  });
  facts["variants"] = namesOf(model, model.variants);
  facts["baked"] = describeSizes(measureSizes(baked));
}

}  // namespace meshkiln
