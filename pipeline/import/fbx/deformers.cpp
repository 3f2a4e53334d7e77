// Skins and blend shapes.
#include <fmt/core.h>

#include <algorithm>

#include "pipeline/import/fbx/convert.hpp"

namespace meshkiln::fbx {
namespace {

/// `masks`, if not empty, scales each offset, in percent.
void addShape(const Graph& graph, const Record& shape, std::span<const double> masks, Surfaces& surfaces) {
  const std::vector<double> points = graph.array(shape["Indexes"]), moves = graph.array(shape["Vertices"]);
  const std::vector<double> turns = graph.array(shape["Normals"]);
  if (moves.size() < 3 * points.size())
    graph.context.refuse(Code::MODEL_INVALID, "/meshes", "a blend shape has fewer offsets than vertices");
  const bool hasNormals = turns.size() >= moves.size() && std::ranges::any_of(turns, [](double v) { return v != 0; });
  graph.context.reserveDecoded(surfaces.controlPoints * sizeof(int), "/meshes");
  std::vector<int> offsetOfPoint(surfaces.controlPoints, kNone);
  for (size_t i = 0; i < points.size(); ++i)
    if (const size_t point = toIndex(points[i]); point < offsetOfPoint.size())
      offsetOfPoint[point] = static_cast<int>(i);
  for (size_t part = 0; part < surfaces.primitives.size(); ++part) {
    Primitive& primitive = surfaces.primitives[part];
    MorphTarget& target = primitive.targets.emplace_back();
    for (uint32_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
      const int offset = offsetOfPoint[surfaces.pointOfVertex[part][vertex]];
      if (offset == kNone) continue;
      const auto vectorIn = [&](const std::vector<double>& numbers) {
        const double* at = &numbers[size_t{3} * offset];
        return vec3f{float(at[0]), float(at[1]), float(at[2])} *
               (masks.size() == points.size() ? float(masks[offset] / 100) : 1);
      };
      target.vertices.push_back(vertex);
      target.positions.push_back(vectorIn(moves));
      if (hasNormals && !primitive.normals.empty()) target.normals.push_back(vectorIn(turns));
    }
    graph.context.reserveDecoded(sizeof target + target.vertices.size() * 2 * sizeof(vec3f), "/meshes");
  }
}

BlendChannel addChannel(const Graph& graph, const Object& object, Surfaces& surfaces, Mesh& mesh) {
  const std::vector<const Object*> shapes = object.childrenOf("Geometry", "Shape");
  std::vector<double> stops = graph.array(object["FullWeights"]), masks;
  // Blender stores a shape's vertex group where others store the stops.
  if (graph.isFromBlender()) std::swap(stops, masks);
  stops.resize(shapes.size(), 100);
  std::multimap<float, const Object*> ordered;
  for (size_t i = 0; i < shapes.size(); ++i)
    ordered.emplace(std::isfinite(stops[i]) && stops[i] != 0 ? static_cast<float>(stops[i]) : 100, shapes[i]);
  BlendChannel channel{&object, "DeformPercent"};
  for (const auto& [stop, shape] : ordered) {
    channel.stops.push_back(stop);
    addShape(graph, *shape->record, masks, surfaces);
    const std::string name = object.name.substr(object.name.rfind('.') == std::string::npos || !masks.empty()
                                                    ? 0
                                                    : object.name.find('.') + 1);  // Maya writes "deformer.name".
    mesh.morphs.push_back({channel.stops.size() == shapes.size() ? name : fmt::format("{} {:g}%", name, stop)});
  }
  return channel;
}

std::optional<mat4f> matrixIn(const Graph& graph, const Record& record) {
  const std::vector<double> numbers = graph.array(record);
  if (numbers.size() < 16) return std::nullopt;
  const auto column = [&](size_t at) {
    return vec3f{float(numbers[at]), float(numbers[at + 1]), float(numbers[at + 2])};
  };
  return mat4f::fromColumns(column(0), column(4), column(8), column(12));
}

/// A skin is linear, of dual quaternions, or a mix with a share for each control point.
void chooseSkinMethods(const Graph& graph, const Object& skin, Surfaces& surfaces, const std::string& pointer) {
  const std::string_view kind = skin["SkinningType"].text();
  if (kind != "DualQuaternion" && kind != "Blend") return;
  std::vector<bool> isDual(surfaces.controlPoints, kind != "Blend");
  const std::vector<double> points = graph.array(skin["Indexes"]), shares = graph.array(skin["BlendWeights"]);
  for (size_t i = 0; kind == "Blend" && i < std::min(points.size(), shares.size()); ++i) {
    if (const size_t point = toIndex(points[i]); point < isDual.size()) isDual[point] = shares[i] > 0.5;
    if (shares[i] > 0.01 && shares[i] < 0.99)
      graph.context.findings.add(Code::POSE_APPROXIMATED, pointer,
                                 "a vertex that mixes linear and dual quaternion skinning takes the larger share");
  }
  if (std::find(isDual.begin(), isDual.end(), true) == isDual.end()) return;
  for (size_t part = 0; part < surfaces.primitives.size(); ++part) {
    Primitive& primitive = surfaces.primitives[part];
    if (primitive.influences < 2) continue;
    for (const uint32_t point : surfaces.pointOfVertex[part])
      primitive.skinBlends.push_back({isDual[point] ? g3::SkinMethod::DualQuaternion : g3::SkinMethod::Linear});
  }
}

}  // namespace

Value BlendChannel::percent(const Take* take) const {
  // Blender writes the value as a record, and not as a property.
  Value value(*owner, property, take);
  if (const Record& stored = (*owner)[property]; stored && !owner->properties.contains(property))
    value.setRest({static_cast<float>(stored.number()), 0, 0});
  return value;
}

void BlendChannel::addWeights(float percent, std::vector<float>& weights) const {
  if (stops.empty()) return;
  // The plain mesh is one more stop, at 0. Past the ends, the last fade goes on.
  std::vector<float> all = stops;
  const auto zero = all.insert(std::ranges::lower_bound(all, 0.0f), 0.0f);
  const ptrdiff_t plain = zero - all.begin();
  const ptrdiff_t upper = std::upper_bound(all.begin() + 1, all.end() - 1, percent) - all.begin();
  const float span = all[upper] - all[upper - 1], share = span > 0 ? (percent - all[upper - 1]) / span : 1;
  for (ptrdiff_t i = 0; i < std::ssize(all); ++i)
    if (i != plain) weights.push_back(i == upper ? share : i == upper - 1 ? 1 - share : 0);
}

std::vector<BlendChannel> addShapes(const Graph& graph, const Object& geometry, Surfaces& surfaces, Mesh& mesh) {
  std::vector<BlendChannel> channels;
  for (const Object* deformer : geometry.childrenOf("Deformer", "BlendShape"))
    for (const Object* channel : deformer->childrenOf("Deformer", "BlendShapeChannel"))
      channels.push_back(addChannel(graph, *channel, surfaces, mesh));
  for (const Record& shape : geometry.record->children) {  // Before version 7.2.
    if (shape.name != "Shape") continue;
    addShape(graph, shape, {}, surfaces);
    mesh.morphs.push_back({toUtf8(shape.text())});
    channels.push_back({&geometry, shape.text(), {100}});
  }
  std::vector<float> weights;
  for (const BlendChannel& channel : channels) channel.addWeights(channel.percent(nullptr).at(0).x, weights);
  for (size_t i = 0; i < weights.size(); ++i) mesh.morphs[i].restWeight = weights[i];
  return channels;
}

Binding addWeights(const Graph& graph, const Object& geometry, Surfaces& surfaces, const std::string& pointer) {
  Findings& findings = graph.context.findings;
  const std::vector<const Object*> skins = geometry.childrenOf("Deformer", "Skin");
  if (skins.empty()) return {};
  if (skins.size() > 1) findings.add(Code::POSE_APPROXIMATED, pointer, "only the first of the mesh's skins is used");
  Binding binding;
  std::vector<std::vector<Influence>> influences(surfaces.controlPoints);
  for (const Object* cluster : skins[0]->childrenOf("Deformer", "Cluster")) {
    const std::vector<double> points = graph.array((*cluster)["Indexes"]), weights = graph.array((*cluster)["Weights"]);
    const std::vector<const Object*> bones = cluster->childrenOf("Model");
    const std::optional<mat4f> bind = matrixIn(graph, (*cluster)["Transform"]);
    if (points.empty()) continue;
    if (bones.empty() || !bind) {
      findings.add(Code::JOINT_WITHOUT_NODE, pointer,
                   fmt::format("the cluster \"{}\" has no bone, or no matrix", cluster->name));
      continue;
    }
    if (weights.size() < points.size() || binding.joints.size() == UINT16_MAX)
      graph.context.refuse(Code::MODEL_INVALID, pointer,
                           fmt::format("the cluster \"{}\" lacks weights, or is one too many", cluster->name));
    if ((*cluster)["Mode"].text() == "Additive")
      findings.add(Code::POSE_APPROXIMATED, pointer, "additive skin clusters are normalized");
    for (size_t i = 0; i < points.size(); ++i) {
      if (const size_t point = toIndex(points[i]); point < influences.size())
        influences[point].push_back({static_cast<uint16_t>(binding.joints.size()), static_cast<float>(weights[i])});
      else
        findings.add(Code::DATA_SKIPPED, pointer, "a skin weight names no vertex");
    }
    binding.joints.push_back(bones[0]);
    binding.jointFromModel.push_back(*bind);
  }
  if (binding.joints.empty()) return {};
  bool hasLooseVertex = false;
  for (size_t part = 0; part < surfaces.primitives.size(); ++part) {
    std::vector<const std::vector<Influence>*> vertices;
    for (const uint32_t point : surfaces.pointOfVertex[part]) vertices.push_back(&influences[point]);
    hasLooseVertex |= setInfluences(surfaces.primitives[part], vertices, static_cast<uint16_t>(binding.joints.size()));
  }
  chooseSkinMethods(graph, *skins[0], surfaces, pointer);
  if (hasLooseVertex) {
    binding.joints.push_back(nullptr);
    binding.jointFromModel.push_back(mat4f::identity());
  }
  return binding;
}

}  // namespace meshkiln::fbx
