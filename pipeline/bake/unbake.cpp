#include "pipeline/bake/unbake.hpp"

#include "meshkiln/properties.hpp"
#include "pipeline/bake/pixels.hpp"
#include "pipeline/bake/vertex_arrays.hpp"

namespace meshkiln {
namespace {

/// read(0) to read(count - 1), or nothing where `stream` is absent.
template <class Read>
auto readAll(const g3::StreamView& stream, size_t count, Read read) {
  std::vector<decltype(read(size_t{}))> values(stream ? count : 0);
  for (size_t i = 0; i < values.size(); ++i) values[i] = read(i);
  return values;
}

std::vector<uint32_t> readIntegers(const g3::StreamView& stream, size_t count) {
  return readAll(stream, count, [&](size_t i) { return stream.integer(i); });
}

std::vector<vec3f> readVectors(const g3::StreamView& stream, size_t count) {
  return readAll(stream, count, [&](size_t i) { return stream.vec3(i); });
}

std::vector<float> readNumbers(const g3::StreamView& stream, size_t count) {
  const uint32_t width = stream.layout.components;
  return readAll(stream, count * width, [&](size_t i) { return stream.number(i / width, i % width); });
}

std::vector<int> readLinks(const g3::Model& model, g3::Range range) {
  return {model.links[range].begin(), model.links[range].end()};
}

Primitive unbakePrimitive(const g3::Model& model, const g3::PrimitiveRecord& record) {
  const g3::Geometry geometry = g3::geometryOf(model, record);
  const size_t count = geometry.vertexCount;
  Primitive primitive{
      .topology = record.topology,
      .indices = readIntegers(model.view(record.indices), record.indexCount),
      .positions = readVectors(geometry.positions, count),
      .normals = readAll(geometry.normals, count, [&](size_t i) { return geometry.normal(i); }),
      .tangents = readAll(geometry.tangents, count, [&](size_t i) { return geometry.tangent(i); }),
      .colors = readAll(geometry.colors, count, [&](size_t i) { return geometry.color(i); }),
      .influences = static_cast<int>(geometry.influenceCount()),
      .skinBlends = readAll(geometry.skinMethods, count, [&](size_t i) { return geometry.skinBlend(i); }),
      .material = record.material,
      .variantMaterials = readLinks(model, record.variantMaterials),
      .edgeScales = readNumbers(geometry.edgeScales, count),
  };
  for (int set = 0; set < 2; ++set)
    primitive.uvs[set] = readAll(geometry.uvs[set], count, [&](size_t i) { return geometry.uv(set, i); });
  for (size_t vertex = 0; vertex < count; ++vertex) {
    for (uint32_t slot = 0; slot < geometry.influenceCount(); ++slot) {
      const g3::Influence influence = geometry.influence(vertex, slot);
      primitive.joints.push_back(static_cast<uint16_t>(influence.joint));
      primitive.weights.push_back(influence.weight);
    }
  }
  if (!model.vertexArrays.empty())
    readInterleaved(model, static_cast<size_t>(&record - model.primitives.begin()), primitive);
  for (const g3::TargetRecord& target : model.targets[record.targets]) {
    const g3::StreamView uvs = g3::uvOffsetsOf(model, static_cast<uint32_t>(&target - model.targets.begin()));
    const g3::MorphOffsets offsets = g3::offsetsOf(model, target);
    primitive.targets.push_back(
        {readIntegers(offsets.vertices, offsets.count), readVectors(offsets.positions, offsets.count),
         readVectors(offsets.normals, offsets.count), readVectors(offsets.tangents, offsets.count),
         readAll(uvs, offsets.count, [&](size_t i) { return uvs.vec2(i); })});
  }
  for (const g3::LodRecord& lod : model.lods[record.lods])
    primitive.lods.push_back({lod.error, readIntegers(model.view(lod.indices), lod.indexCount)});
  return primitive;
}

Mesh unbakeMesh(const g3::Model& model, const g3::MeshRecord& record) {
  Mesh mesh{model.nameOf(record)};
  for (const g3::PrimitiveRecord& primitive : model.primitives[record.primitives])
    mesh.primitives.push_back(unbakePrimitive(model, primitive));
  for (Primitive& primitive : mesh.primitives) primitive.targets.resize(record.morphs.count);
  for (const g3::MorphRecord& morph : model.morphs[record.morphs])
    mesh.morphs.push_back({model.nameOf(morph), morph.restWeight});
  return mesh;
}

Node unbakeNode(const g3::Model& model, const g3::NodeRecord& record) {
  Node node{.name = model.nameOf(record),
            .transform = record.rest,
            .mesh = record.mesh,
            .skin = record.skin,
            .camera = record.camera,
            .light = record.light,
            .visible = record.hidden != 1};
  if (record.matrix != kNone) node.matrix = model.matrix(record.matrix);
  if (record.mesh != kNone) {
    const g3::Table<float> weights = model.restWeights[{record.firstWeight, model.meshes[record.mesh].morphs.count}];
    node.morphWeights.assign(weights.begin(), weights.end());
  }
  return node;
}

void unbakeTree(const g3::Model& model, Document& document) {
  for (const g3::NodeRecord& node : model.nodes) document.nodes.push_back(unbakeNode(model, node));
  for (const int32_t node : model.nodeOrder)
    if (model.nodes[node].parent != kNone) document.nodes[model.nodes[node].parent].children.push_back(node);

  std::vector<int> lastScene(model.nodes.size(), kNone);  // A root is a node whose parent is not in the scene.
  for (const g3::SceneRecord& record : model.scenes) {
    const auto index = static_cast<int>(document.scenes.size());
    Scene& scene = document.scenes.emplace_back(Scene{model.nameOf(record)});
    for (const int32_t node : model.links[record.nodes]) {
      const int parent = model.nodes[node].parent;
      if (parent == kNone || lastScene[parent] != index) scene.roots.push_back(node);
      lastScene[node] = index;
    }
  }
  document.defaultScene = static_cast<int>(model.defaultScene);
}

Clip unbakeClip(const g3::Model& model, const g3::ClipRecord& record) {
  Clip clip{model.nameOf(record), record.duration};
  for (const g3::TrackRecord& track : model.tracks[record.tracks]) {
    const size_t values = size_t{track.keyCount} * (track.interpolation == Interpolation::Cubic ? 3 : 1);
    clip.tracks.push_back({static_cast<int>(track.node), track.target, track.interpolation,
                           readNumbers(model.view(track.times), track.keyCount),
                           readNumbers(model.view(track.values), values)});
  }
  return clip;
}

}  // namespace

Document unbake(const g3::Model& model) {
  Document document;
  unbakeTree(model, document);
  for (const g3::MeshRecord& mesh : model.meshes) document.meshes.push_back(unbakeMesh(model, mesh));
  for (const g3::MaterialRecord& record : model.materials) {
    Material& material = document.materials.emplace_back(
        Material{model.nameOf(record), g3::appearanceOf(model, static_cast<int32_t>(document.materials.size()))});
    for (const g3::MapRecord& map : model.maps[record.maps]) material.map(map.role) = {map.texture, map.sampling};
  }
  for (const g3::TextureRecord& record : model.textures) {
    const g3::Texture texture = model.texture(document.images.size());
    const bool isEncoded = record.format == g3::PixelFormat::ENCODED;
    document.images.push_back({isEncoded ? Plane<Rgba8>{texture.width, texture.height} : decodePixels(texture),
                               model.nameOf(record), g3::textureBytes(record.format, record.width, record.height)});
  }
  for (const g3::TextureLevelRecord& level : model.textureLevels)
    if (const g3::Texture texture = model.texture(level.texture); texture.format == g3::PixelFormat::ENCODED)
      document.images[level.texture].file = {{static_cast<const uint8_t*>(texture.pixels) + level.offset, level.bytes}};
  for (const g3::NoteRecord& note : model.notes)
    (note.node == kNone ? document.credit : document.nodes[note.node].extras) = &model.names[note.text];
  for (const g3::SkinRecord& record : model.skins) {
    Skin& skin = document.skins.emplace_back(Skin{model.nameOf(record), readLinks(model, record.joints)});
    for (size_t joint = 0; joint < skin.joints.size(); ++joint)
      skin.jointFromMesh.push_back(model.matrix(record.firstMatrix + joint));
  }
  for (const g3::ClipRecord& clip : model.clips) document.clips.push_back(unbakeClip(model, clip));
  for (const g3::PropertyTrackRecord& track : model.propertyTracks) {
    const size_t values = size_t{track.keyCount} * (track.interpolation == Interpolation::Cubic ? 3 : 1);
    document.clips[track.clip].properties.push_back({track.object, track.property, track.part, track.interpolation,
                                                     readNumbers(model.view(track.times), track.keyCount),
                                                     readNumbers(model.view(track.values), values)});
  }
  for (const g3::CameraRecord& camera : model.cameras) document.cameras.push_back({model.nameOf(camera), camera.lens});
  for (const g3::LightRecord& light : model.lights) document.lights.push_back({model.nameOf(light), light.light});
  for (const g3::VariantRecord& variant : model.variants) document.variants.emplace_back(model.nameOf(variant));
  return document;
}

}  // namespace meshkiln
