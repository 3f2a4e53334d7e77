#include "pipeline/bake/bake.hpp"

#include <cassert>
#include <unordered_map>

#include "pipeline/bake/array_store.hpp"
#include "pipeline/bake/pixels.hpp"
#include "pipeline/bake/primitive_encoder.hpp"
#include "pipeline/bake/rows.hpp"
#include "pipeline/bake/steps.hpp"
#include "pipeline/document/document_check.hpp"
#include "pipeline/document/hierarchy.hpp"
#include "pipeline/document/material_table.hpp"

namespace meshkiln {
namespace {

class Baker {
 public:
  Baker(Document& document, const BakeSettings& settings)
      : document_(document), settings_(settings), hierarchy_(hierarchyOf(document)) {}

  BakedModel run() {
    addNodes();
    addMaterials();
    addMeshes();
    addSkins();
    addClips();
    addTextures();
    addCamerasLightsAndVariants();
    addNotes();
    publish(model_.names, std::move(names_));
    publish(model_.links, std::move(links_));
    publish(model_.matrices, std::move(matrices_));
    model_.defaultScene = static_cast<uint32_t>(document_.defaultScene);
    model_.conventions = settings_.conventions;
    model_.arrayAddresses = storage_->addresses.data();
    return BakedModel(storage_);
  }

 private:
  template <class Row>
  void publish(g3::Table<Row>& table, std::vector<Row> rows) {
    const std::span<const Row> kept = arrays_.keep(std::move(rows));
    table = {kept.data(), static_cast<uint32_t>(kept.size())};
  }

  g3::Name name(const std::string& text) {
    const auto [entry, isNew] = knownNames_.try_emplace(text.c_str(), rowCount(names_));  // Up to any NUL.
    if (isNew) names_.insert(names_.end(), entry->first.c_str(), entry->first.c_str() + entry->first.size() + 1);
    return entry->second;
  }

  g3::Range link(const std::vector<int>& indices) {
    return appended(links_, [&] { links_.insert(links_.end(), indices.begin(), indices.end()); });
  }

  int32_t addMatrix(const mat4f& matrix) {
    matrices_.push_back((settings_.conventions & g3::kRowMajor) != 0 ? transpose(matrix) : matrix);
    return static_cast<int32_t>(matrices_.size() - 1);
  }

  void addNodes() {
    std::vector<g3::NodeRecord> nodes;
    std::vector<float> weights;
    for (const Node& node : document_.nodes) {
      nodes.push_back({name(node.name), hierarchy_.parents[nodes.size()], 0, node.mesh, node.skin, node.camera,
                       node.light, node.matrix ? addMatrix(*node.matrix) : kNone, rowCount(weights),
                       node.visible ? 0u : 1u, node.transform});
      if (node.mesh == kNone) continue;
      const std::vector<Morph>& morphs = document_.meshes[node.mesh].morphs;
      for (size_t i = 0; i < morphs.size(); ++i)
        weights.push_back(node.morphWeights.empty() ? morphs[i].restWeight : node.morphWeights[i]);
    }
    const bool visibilityMoves = std::ranges::any_of(document_.clips, [](const Clip& clip) {
      return std::ranges::count(clip.properties, g3::Property::NodeVisible, &PropertyTrack::property) > 0;
    });
    for (uint32_t rank = 0; rank < nodes.size(); ++rank) {
      g3::NodeRecord& node = nodes[hierarchy_.order[rank]];
      node.rank = rank;
      if (node.hidden == 0 && node.parent != kNone && nodes[node.parent].hidden != 0)
        node.hidden = visibilityMoves ? g3::kHiddenByAncestor : 1;
    }

    std::vector<g3::SceneRecord> scenes;
    for (const Scene& scene : document_.scenes)
      scenes.push_back({name(scene.name), link(depthFirst(document_, scene.roots))});
    publish(model_.nodes, std::move(nodes));
    publish(model_.nodeOrder, hierarchy_.order);
    publish(model_.restWeights, std::move(weights));
    publish(model_.scenes, std::move(scenes));
  }

  void addMaterials() {
    std::vector<g3::MaterialRecord> materials;
    std::vector<g3::MapRecord> maps;
    std::vector<g3::ParameterRecord> parameters;
    for (const Material& material : document_.materials) {
      for (const ParameterRow& row : kParameterRows) {
        if (row.isInSurface || isDefault(material.surface, row.parameter)) continue;
        parameters.push_back({static_cast<int32_t>(materials.size()), {}, row.parameter});
        g3::getParameter(material.surface, row.parameter, parameters.back().value);
      }
      const g3::Range range = appended(maps, [&] {
        for (size_t role = 0; role < material.maps.size(); ++role) {
          const TextureMap& map = material.maps[role];
          if (map.image != kNone && !document_.images[map.image].empty())
            maps.push_back({static_cast<g3::MapRole>(role), map.image, map.sampling});
        }
      });
      materials.push_back({name(material.name), range, g3::detail::withSurfaceOf<g3::Surface>(material.surface)});
    }
    publish(model_.materials, std::move(materials));
    publish(model_.maps, std::move(maps));
    publish(model_.parameters, std::move(parameters));
  }

  void addMeshes() {
    std::vector<g3::MeshRecord> meshes;
    std::vector<g3::MorphRecord> morphs;
    std::vector<g3::PrimitiveRecord> primitives;
    PrimitiveEncoder encoder(arrays_, settings_);
    for (Mesh& mesh : document_.meshes) {
      const g3::Range primitiveRange = appended(primitives, [&] {
        for (Primitive& primitive : mesh.primitives) {
          primitives.push_back(encoder.encode(primitive, steps_.of(document_, meshes.size(), primitive)));
          primitives.back().variantMaterials = link(primitive.variantMaterials);
        }
      });
      const g3::Range morphRange = appended(morphs, [&] {
        for (const Morph& morph : mesh.morphs) morphs.push_back({name(morph.name), morph.restWeight});
      });
      meshes.push_back({name(mesh.name), primitiveRange, morphRange});
    }
    publish(model_.meshes, std::move(meshes));
    publish(model_.morphs, std::move(morphs));
    publish(model_.primitives, std::move(primitives));
    publish(model_.attributes, std::move(encoder.attributes));
    publish(model_.targets, std::move(encoder.targets));
    publish(model_.lods, std::move(encoder.lods));
    publish(model_.uvTargets, std::move(encoder.uvTargets));
    publish(model_.vertexFields, std::move(encoder.vertexFields));
    publish(model_.vertexArrays, std::move(encoder.vertexArrays));
  }

  void addSkins() {
    std::vector<g3::SkinRecord> skins;
    for (const Skin& skin : document_.skins) {
      skins.push_back({name(skin.name), link(skin.joints), rowCount(matrices_)});
      for (const mat4f& matrix : skin.jointFromMesh) addMatrix(matrix);
    }
    publish(model_.skins, std::move(skins));
  }

  void addClips() {
    std::vector<g3::ClipRecord> clips;
    std::vector<g3::TrackRecord> tracks;
    std::vector<g3::PropertyTrackRecord> properties;
    for (Clip& clip : document_.clips) {
      for (PropertyTrack& track : clip.properties)
        properties.push_back({static_cast<int32_t>(clips.size()), track.object, rowCount(track.times),
                              arrays_.numbers(std::move(track.times), 1, 0, {Part::Animation, "times"}),
                              arrays_.numbers(std::move(track.values), componentsOf(track.property, track.part), 0,
                                              {Part::Animation, "keys"}),
                              track.property, track.part, track.interpolation});
      const g3::Range range = appended(tracks, [&] {
        for (Track& track : clip.tracks)
          if (!track.values.empty()) tracks.push_back(encodeTrack(track));
      });
      clips.push_back({name(clip.name), clip.duration, range});
    }
    publish(model_.clips, std::move(clips));
    publish(model_.tracks, std::move(tracks));
    publish(model_.propertyTracks, std::move(properties));
  }

  g3::TrackRecord encodeTrack(Track& track) {
    const uint32_t keys = rowCount(track.times);
    const size_t width = valueWidth(track);
    const float timeStep = steps_.ofTimes(track), valueStep = steps_.ofValues(track);
    return {static_cast<uint32_t>(track.node),
            keys,
            arrays_.numbers(std::move(track.times), 1, timeStep, {Part::Animation, "times"}),
            arrays_.numbers(std::move(track.values), width, valueStep, {Part::Animation, "keys"}),
            track.target,
            track.interpolation};
  }

  void addTextures() {
    const std::vector<ImageUse> uses = imageUsesOf(document_);
    std::vector<g3::TextureRecord> textures;
    std::vector<g3::TextureLevelRecord> levels;
    for (Image& image : document_.images) {
      const auto index = static_cast<int32_t>(textures.size());
      const g3::Name ownName = name(image.name);
      if (image.empty()) image = imageOfOneColor({255, 255, 255, 255});
      const g3::PixelFormat format = choosePixelFormat(settings_.textureFormat, image, uses[index]);
      textures.push_back(
          {ownName, static_cast<uint32_t>(image.width), static_cast<uint32_t>(image.height), kNone, format});
      constexpr ArrayUse kPixels{Part::Textures, "pixels"};
      if (settings_.mipLevels || format == g3::PixelFormat::ENCODED) {
        textures.back().array =
            arrays_.add(encodeLevels(std::move(image), index, format, uses[index], levels), Scalar::Uint8, kPixels);
      } else if (format == g3::PixelFormat::RGBA8888) {
        textures.back().array = arrays_.add(std::move(image.pixels), Scalar::Uint8, kPixels);
      } else {
        textures.back().array =
            arrays_.add(encodePixels(std::move(image), format, settings_.dither), Scalar::Uint8, kPixels);
      }
    }
    publish(model_.textures, std::move(textures));
    publish(model_.textureLevels, std::move(levels));
  }

  /// Down to one texel; an encoded file is one level.
  std::vector<uint8_t> encodeLevels(Image image, int32_t index, g3::PixelFormat format, const ImageUse& use,
                                    std::vector<g3::TextureLevelRecord>& levels) const {
    std::vector<uint8_t> bytes;
    while (true) {
      const std::vector<uint8_t> level = encodePixels(image, format, settings_.dither);
      levels.push_back({index, static_cast<uint32_t>(image.width), static_cast<uint32_t>(image.height), rowCount(bytes),
                        rowCount(level)});
      bytes.insert(bytes.end(), level.begin(), level.end());
      if (format == g3::PixelFormat::ENCODED || image.pixels.size() == 1) return bytes;
      image = {resized(image, std::max(image.width / 2, 1), std::max(image.height / 2, 1), use)};
    }
  }

  void addNotes() {
    std::vector<g3::NoteRecord> notes;
    if (!document_.credit.empty()) notes.push_back({kNone, name(document_.credit)});
    for (int node = 0; node < std::ssize(document_.nodes); ++node)
      if (const std::string& extras = document_.nodes[node].extras; !extras.empty())
        notes.push_back({node, name(extras)});
    publish(model_.notes, std::move(notes));
  }

  void addCamerasLightsAndVariants() {
    std::vector<g3::CameraRecord> cameras;
    std::vector<g3::LightRecord> lights;
    std::vector<g3::VariantRecord> variants;
    for (const Camera& camera : document_.cameras) cameras.push_back({name(camera.name), camera.lens});
    for (const Light& light : document_.lights) lights.push_back({name(light.name), light.light});
    for (const std::string& variant : document_.variants) variants.push_back({name(variant)});
    publish(model_.cameras, std::move(cameras));
    publish(model_.lights, std::move(lights));
    publish(model_.variants, std::move(variants));
  }

  Document& document_;
  const BakeSettings& settings_;
  const Hierarchy hierarchy_;
  const Steps steps_{document_, settings_.quantization};
  std::shared_ptr<BakedModel::Storage> storage_ = std::make_shared<BakedModel::Storage>();
  g3::Model& model_ = storage_->model;
  ArrayStore arrays_{*storage_};
  std::vector<char> names_{'\0'};
  std::unordered_map<std::string, g3::Name> knownNames_{{"", 0}};
  std::vector<int32_t> links_;
  std::vector<mat4f> matrices_;
};

}  // namespace

BakedModel bake(Document document, const BakeSettings& settings) {
  assert(!checkDocument(document));
  return Baker(document, settings).run();
}

}  // namespace meshkiln
