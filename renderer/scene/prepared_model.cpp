#include "meshkiln/renderer/prepared_model.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <tuple>

#include "meshkiln/properties.hpp"
#include "meshkiln/skinning.hpp"
#include "renderer/scene/srgb.hpp"

namespace meshkiln::render {
namespace {

template <class Read>
Buffer<g3::vec4f> readVertices(uint32_t count, const Read& read) {
  Buffer<g3::vec4f> values(count);
  for (uint32_t vertex = 0; vertex < count; ++vertex) values[vertex] = read(vertex);
  return values;
}

MorphOffsets readMorph(const g3::MorphOffsets& source, const g3::StreamView& uvs) {
  MorphOffsets morph;
  for (uint32_t entry = 0; entry < source.count; ++entry) {
    morph.vertices.push_back(source.vertex(entry));
    if (source.positions) morph.positions.push_back(source.positions.vec3(entry));
    if (source.normals) morph.normals.push_back(source.normals.vec3(entry));
    if (source.tangents) morph.tangents.push_back(source.tangents.vec3(entry));
    if (uvs) morph.uvs.push_back(uvs.vec2(entry));
  }
  return morph;
}

void readInfluences(const g3::Geometry& source, Geometry& geometry) {
  geometry.influencesPerVertex = static_cast<int>(source.influenceCount());
  geometry.influences.reserve(size_t{source.vertexCount} * source.influenceCount());
  for (uint32_t vertex = 0; vertex < source.vertexCount; ++vertex) {
    for (uint32_t slot = 0; slot < source.influenceCount(); ++slot) {
      const g3::Influence influence = source.influence(vertex, slot);
      geometry.influences.push_back({influence.weight != 0 ? influence.joint : 0, influence.weight});
    }
    if (source.skinMethods) geometry.skinBlends.push_back(source.skinBlend(vertex));
  }
}

/// The nearest 8-bit sRGB colour, by the linear values that lie halfway between the levels.
Rgba8 encodePointColor(const g3::colorf& color) {
  static const std::array<float, 256> halfways = [] {
    std::array<float, 256> linear{};
    for (size_t level = 1; level < linear.size(); ++level)
      linear[level] = linearOfSrgb((static_cast<float>(level) - 0.5f) / 255);
    return linear;
  }();
  const auto level = [](float value) {
    size_t found = 0;
    for (size_t step = 128; step > 0; step /= 2) found += value >= halfways[found + step] ? step : 0;
    return static_cast<uint8_t>(found);
  };
  return {level(color.r), level(color.g), level(color.b),
          static_cast<uint8_t>(std::lrintf(255 * std::fmin(std::fmax(color.a, 0.0f), 1.0f)))};
}

bool listsEachVertexOnce(const g3::Geometry& source) {
  if (source.indexCount != source.vertexCount) return false;
  for (uint32_t i = 0; i < source.indexCount; ++i)
    if (source.index(i) != i) return false;
  return true;
}

Geometry readGeometry(const g3::Model& model, const g3::PrimitiveRecord& primitive) {
  const g3::Geometry source = g3::geometryOf(model, primitive);
  Geometry geometry;
  geometry.shape = source.topology == g3::Topology::Triangles ? Shape::Triangles
                   : source.topology == g3::Topology::Lines   ? Shape::Lines
                                                              : Shape::Points;
  geometry.hasNormals = static_cast<bool>(source.normals);
  if (source.indexCount == 0) return geometry;
  const bool points = geometry.shape == Shape::Points;
  geometry.indices.resize(points && listsEachVertexOnce(source) ? 0 : source.indexCount);
  for (size_t i = 0; i < geometry.indices.size(); ++i) geometry.indices[i] = source.index(i);

  const auto uvOf = [&](uint32_t vertex) { return source.uvs[0] ? source.uv(0, vertex) : g3::vec2f{}; };
  const auto join = [](g3::vec3f xyz, float w) { return g3::vec4f{xyz.x, xyz.y, xyz.z, w}; };
  const uint32_t count = source.vertexCount;
  geometry.positions = readVertices(count, [&](uint32_t i) { return join(source.position(i), uvOf(i).x); });
  if (!points || source.normals || source.uvs[0])
    geometry.normals = readVertices(
        count, [&](uint32_t i) { return join(source.normals ? source.normal(i) : g3::vec3f{}, uvOf(i).y); });
  if (source.tangents && source.normals)
    geometry.tangents = readVertices(count, [&](uint32_t i) { return source.tangent(i); });
  for (uint32_t i = 0; source.edgeScales && i < count; ++i) geometry.edgeScales.push_back(source.edgeScales.number(i));
  geometry.pointColors.resize(points && source.colors ? count : 0);
  for (size_t i = 0; i < geometry.pointColors.size(); ++i) geometry.pointColors[i] = encodePointColor(source.color(i));
  if (source.colors && !points)
    geometry.colors = readVertices(count, [&](uint32_t i) { return std::bit_cast<g3::vec4f>(source.color(i)); });
  if (source.uvs[1])
    geometry.secondUvs = readVertices(count, [&](uint32_t i) {
      return g3::vec4f{source.uv(1, i).x, source.uv(1, i).y};
    });
  readInfluences(source, geometry);
  for (uint32_t target = primitive.targets.first; target < primitive.targets.first + primitive.targets.count; ++target)
    geometry.morphs.push_back(readMorph(g3::offsetsOf(model, model.targets[target]), g3::uvOffsetsOf(model, target)));
  finishGeometry(geometry);
  return geometry;
}

const Material& skeletonMaterial() {
  static const Material material{{.baseColor = {1, 0.35f, 0.02f, 1}}};
  return material;
}

}  // namespace

Texture makeTexture(const g3::Texture& source, bool srgb, g3::Wrap wrapU, g3::Wrap wrapV) {
  const auto readRow = [&](int y, Rgba8* row) {
    if (source.format == g3::PixelFormat::RGBA8888)
      std::memcpy(row, static_cast<const uint8_t*>(source.pixels) + size_t{source.stride} * y,
                  sizeof(Rgba8) * source.width);
    else
      for (int x = 0; x < source.width; ++x) row[x] = std::bit_cast<Rgba8>(g3::texel(source, x, y));
  };
  return makeTexture({source.width, source.height, srgb, wrapU, wrapV, readRow});
}

PreparedModel::PreparedModel(const g3::Model& model, int32_t variant)
    : model_(model), variant_(variant), geometries_(model.primitives.size()), materials_(model.materials.size() + 1) {
  const auto prepareGeometry = [&](size_t i) { geometries_[i] = readGeometry(model, model.primitives[i]); };
  tbb::parallel_invoke([&] { tbb::parallel_for(size_t{0}, geometries_.size(), prepareGeometry); },
                       [&] { prepareMaterials(); });
}

void PreparedModel::prepareMaterials() {
  std::vector<bool> used(model_.materials.size());
  for (const g3::PrimitiveRecord& primitive : model_.primitives)
    if (const int32_t material = model_.materialOf(primitive, variant_); material != g3::kAbsent) used[material] = true;

  using Use = std::tuple<int32_t, bool, g3::Wrap, g3::Wrap>;  // The texture, whether it is sRGB, and its wrap modes.
  std::map<Use, std::shared_ptr<Texture>> textures;
  for (size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    materials_[i].appearance = g3::appearanceOf(model_, static_cast<int32_t>(i));
    for (const g3::MapRecord& map : model_.maps[model_.materials[i].maps]) {
      std::shared_ptr<Texture>& texture =
          textures[{map.texture, g3::holdsColor(map.role), map.sampling.wrapU, map.sampling.wrapV}];
      if (!texture) texture = std::make_shared<Texture>();
      materials_[i].map(map.role) = {texture, map.sampling};
    }
  }
  const std::vector<std::pair<Use, std::shared_ptr<Texture>>> work(textures.begin(), textures.end());
  tbb::parallel_for(size_t{0}, work.size(), [&](size_t i) {
    const auto& [index, srgb, wrapU, wrapV] = work[i].first;
    *work[i].second = makeTexture(model_.texture(static_cast<size_t>(index)), srgb, wrapU, wrapV);
  });
}

const Material* PreparedModel::materialAt(DrawList& list, int32_t index, const Instance& instance) const {
  const auto changesIt = [&](const g3::PropertyTrackRecord& track) {
    return track.clip == instance.clip && track.object == index && track.property >= g3::Property::MaterialParameter &&
           track.property <= g3::Property::MapScale;
  };
  if (instance.clip == g3::kAbsent ||
      std::none_of(model_.propertyTracks.begin(), model_.propertyTracks.end(), changesIt))
    return &material(index);
  const auto changed = std::make_shared<Material>(material(index));
  changed->appearance = g3::appearanceOf(model_, index, instance.clip, instance.seconds);
  for (const g3::MapRecord& map : model_.maps[model_.materials[index].maps])
    changed->map(map.role).sampling = g3::samplingAt(model_, index, map, instance.clip, instance.seconds);
  return list.ownedMaterials.emplace_back(changed).get();
}

void PreparedModel::addMesh(DrawList& list, const g3::Pose& pose, const Instance& instance, uint32_t node,
                            Slice joints) const {
  const g3::NodeRecord& record = model_.nodes[node];
  const g3::MeshRecord& mesh = model_.meshes[static_cast<size_t>(record.mesh)];
  const Slice weights{static_cast<uint32_t>(list.morphWeights.size()), mesh.morphs.count};
  list.morphWeights.insert(list.morphWeights.end(), pose.weights + record.firstWeight,
                           pose.weights + record.firstWeight + weights.count);
  for (uint32_t i = mesh.primitives.first; i < mesh.primitives.first + mesh.primitives.count; ++i) {
    const Geometry& geometry = geometries_[i];
    if (geometry.elementless()) continue;
    const int32_t material = model_.materialOf(model_.primitives[i], variant_);
    // A skin places its vertices itself, but as in glTF its node still decides which faces are the front.
    const bool skinned = joints.count > 0 && geometry.influencesPerVertex > 0;
    list.draws.push_back({&geometry, materialAt(list, material, instance),
                          skinned ? instance.worldFromModel : instance.worldFromModel * pose.world[node],
                          instance.style, skinned ? joints : Slice{}, weights, instance.firstObjectId + node,
                          skinned && g3::determinant(pose.world[node]) < 0,
                          instance.firstMaterialId +
                              (material == g3::kAbsent ? model_.materials.size() : static_cast<uint32_t>(material))});
  }
}

void PreparedModel::addSkeleton(DrawList& list, const g3::Pose& pose, const Instance& instance) const {
  std::vector<bool> isJoint(model_.nodes.size());
  for (const g3::SkinRecord& skin : model_.skins)
    for (const int32_t joint : model_.links[skin.joints]) isJoint[joint] = true;
  for (const Shape shape : {Shape::Lines, Shape::Points}) {
    const auto geometry = std::make_shared<Geometry>();
    geometry->shape = shape;
    const auto addVertex = [&](int32_t node) {
      const g3::vec3f position = pose.world[node].column(3);
      geometry->indices.push_back(static_cast<uint32_t>(geometry->positions.size()));
      geometry->positions.push_back({position.x, position.y, position.z, 0});
    };
    for (const int32_t node : model_.links[model_.scenes[instance.scene].nodes]) {
      const int32_t parent = model_.nodes[node].parent;
      if (!isJoint[node] || (shape == Shape::Lines && (parent == g3::kAbsent || !isJoint[parent]))) continue;
      addVertex(node);
      if (shape == Shape::Lines) addVertex(parent);
    }
    if (geometry->indices.empty()) continue;
    finishGeometry(*geometry);
    list.ownedGeometry.push_back(geometry);
    const DrawStyle style{.mode = *findShadingMode("unlit"), .onTop = true, .lineWidth = 2, .pointSize = 4};
    list.draws.push_back({geometry.get(), &skeletonMaterial(), instance.worldFromModel, style});
  }
}

void PreparedModel::addTo(DrawList& list, const g3::Pose& pose, const Instance& instance) const {
  int32_t lastSkin = g3::kAbsent;
  Slice joints;
  for (const int32_t index : model_.links[model_.scenes[instance.scene].nodes]) {
    const g3::NodeRecord& node = model_.nodes[index];
    if (g3::isHidden(model_, pose, index) || (!instance.hidden.empty() && instance.hidden[index] != 0)) continue;
    if (node.light != g3::kAbsent)
      list.lights.push_back({g3::lightAt(model_, node.light, instance.clip, instance.seconds),
                             instance.worldFromModel * pose.world[index]});
    if (node.mesh == g3::kAbsent) continue;
    if (node.skin != g3::kAbsent && node.skin != lastSkin) {
      const g3::SkinRecord& skin = model_.skins[node.skin];
      joints = {static_cast<uint32_t>(list.jointMatrices.size()), skin.joints.count};
      list.jointMatrices.resize(joints.first + joints.count);
      g3::jointMatrices(model_, skin, pose, list.jointMatrices.data() + joints.first);
      lastSkin = node.skin;
    }
    addMesh(list, pose, instance, static_cast<uint32_t>(index), node.skin != g3::kAbsent ? joints : Slice{});
  }
  if (instance.skeleton) addSkeleton(list, pose, instance);
}

}  // namespace meshkiln::render
