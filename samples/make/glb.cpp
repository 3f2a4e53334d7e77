#include <stb/stb_image_write.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <sstream>
#include <type_traits>
#include <utility>

#include "base/file/output_file.hpp"
#include "samples/make/samples.hpp"

namespace meshkiln::samples {
namespace {

class GlbWriter {
 public:
  explicit GlbWriter(const Document& document) {
    gltf_.asset.generator = "meshkiln samples";
    gltf_.buffers.emplace_back();
    gltf_.defaultScene = 0;
    gltf_.scenes.emplace_back().name = document.scenes[0].name;
    gltf_.scenes[0].nodes = document.scenes[0].roots;
    for (const Node& node : document.nodes) addNode(node);
    for (const Mesh& mesh : document.meshes) addMesh(mesh);
    for (const Material& material : document.materials) addMaterial(material);
    for (const Image& image : document.images) addJpeg(image);
    for (const Clip& clip : document.clips) addClip(clip);
    for (const Skin& skin : document.skins) {
      gltf_.skins.emplace_back().name = skin.name;
      gltf_.skins.back().joints = skin.joints;
      gltf_.skins.back().inverseBindMatrices = addAccessor(skin.jointFromMesh, TINYGLTF_TYPE_MAT4, 0);
    }
  }

  std::string bytes() {
    std::ostringstream stream;
    tinygltf::TinyGLTF().WriteGltfSceneToStream(&gltf_, stream, false, true);
    return stream.str();
  }

 private:
  template <class Value>
  int addView(const std::vector<Value>& values, int target) {
    std::vector<unsigned char>& data = gltf_.buffers[0].data;
    tinygltf::BufferView& view = gltf_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = values.size() * sizeof(Value);
    view.target = target;
    const auto* first = reinterpret_cast<const unsigned char*>(values.data());
    data.insert(data.end(), first, first + view.byteLength);
    data.resize((data.size() + 3) / 4 * 4);
    return static_cast<int>(gltf_.bufferViews.size() - 1);
  }

  template <class Value>
  int addAccessor(const std::vector<Value>& values, int type, int target = TINYGLTF_TARGET_ARRAY_BUFFER) {
    tinygltf::Accessor& accessor = gltf_.accessors.emplace_back();
    accessor.bufferView = addView(values, target);
    accessor.type = type;
    accessor.componentType = std::is_same_v<Value, uint8_t>    ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE
                             : std::is_same_v<Value, uint16_t> ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT
                                                               : TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.count = values.size() * sizeof(Value) / tinygltf::GetComponentSizeInBytes(accessor.componentType) /
                     tinygltf::GetNumComponentsInType(type);
    return static_cast<int>(gltf_.accessors.size() - 1);
  }

  int addPositions(const std::vector<vec3f>& positions) {
    const int index = addAccessor(positions, TINYGLTF_TYPE_VEC3);
    vec3f low = positions[0], high = low;
    for (const vec3f& position : positions) low = componentMin(low, position), high = componentMax(high, position);
    gltf_.accessors[index].minValues = {low.x, low.y, low.z};
    gltf_.accessors[index].maxValues = {high.x, high.y, high.z};
    return index;
  }

  int addColors(const std::vector<colorf>& colors) {
    std::vector<uint16_t> levels;
    for (const colorf& color : colors)
      for (const float value : {color.r, color.g, color.b, color.a}) levels.push_back(std::lround(value * UINT16_MAX));
    const int index = addAccessor(levels, TINYGLTF_TYPE_VEC4);
    gltf_.accessors[index].normalized = true;
    return index;
  }

  /// glTF lets a vertex name a joint once, and wants joint 0 where there is no weight.
  void addInfluences(const Primitive& source, std::map<std::string, int>& attributes) {
    std::vector<uint8_t> joints;
    std::vector<float> weights;
    for (size_t first = 0; first < source.joints.size(); first += 4) {
      std::map<int, float> merged;
      for (size_t i = first; i < first + 4; ++i) merged[source.joints[i]] += source.weights[i];
      for (const auto& [joint, weight] : merged)
        joints.push_back(joint), weights.push_back(merged.size() > 1 ? weight : 1);
      joints.resize(first + 4);
      weights.resize(first + 4);
    }
    attributes["JOINTS_0"] = addAccessor(joints, TINYGLTF_TYPE_VEC4);
    attributes["WEIGHTS_0"] = addAccessor(weights, TINYGLTF_TYPE_VEC4);
  }

  tinygltf::Primitive convert(const Primitive& source) {
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = source.material;
    primitive.indices = addAccessor(std::vector<uint16_t>(source.indices.begin(), source.indices.end()),
                                    TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    auto& attributes = primitive.attributes;
    attributes["POSITION"] = addPositions(source.positions);
    attributes["NORMAL"] = addAccessor(source.normals, TINYGLTF_TYPE_VEC3);
    if (!source.tangents.empty()) attributes["TANGENT"] = addAccessor(source.tangents, TINYGLTF_TYPE_VEC4);
    if (!source.uvs[0].empty()) attributes["TEXCOORD_0"] = addAccessor(source.uvs[0], TINYGLTF_TYPE_VEC2);
    if (!source.colors.empty()) attributes["COLOR_0"] = addColors(source.colors);
    if (source.influences > 0) addInfluences(source, attributes);
    for (const MorphTarget& target : source.targets) {
      std::vector<vec3f> offsets(source.positions.size());
      for (size_t i = 0; i < target.vertices.size(); ++i) offsets[target.vertices[i]] = target.positions[i];
      primitive.targets.push_back({{"POSITION", addPositions(offsets)}});
    }
    return primitive;
  }

  void addMesh(const Mesh& source) {
    tinygltf::Mesh mesh;
    mesh.name = source.name;
    for (const Primitive& primitive : source.primitives) mesh.primitives.push_back(convert(primitive));
    tinygltf::Value::Array names;
    for (const Morph& morph : source.morphs) names.emplace_back(morph.name);
    if (!names.empty()) mesh.extras = tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(names)}});
    gltf_.meshes.push_back(mesh);
  }

  void addNode(const Node& source) {
    tinygltf::Node& node = gltf_.nodes.emplace_back();
    const auto& [move, turn, scale] = source.transform;
    node.name = source.name;
    node.children = source.children;
    node.mesh = source.mesh;
    node.skin = source.skin;
    if (move != vec3f{}) node.translation = {move.x, move.y, move.z};
    if (turn != quatf::identity()) node.rotation = {turn.x, turn.y, turn.z, turn.w};
  }

  void addMaterial(const Material& source) {
    tinygltf::Material& material = gltf_.materials.emplace_back();
    const g3::Appearance& surface = source.surface;
    material.name = source.name;
    material.doubleSided = surface.doubleSided;
    material.emissiveFactor = {surface.emissive.x, surface.emissive.y, surface.emissive.z};
    material.normalTexture.index = source.map(g3::MapRole::Normal).image;
    tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    pbr.baseColorFactor = {surface.baseColor.r, surface.baseColor.g, surface.baseColor.b, 1};
    pbr.metallicFactor = surface.metallic;
    pbr.roughnessFactor = surface.roughness;
    pbr.baseColorTexture.index = source.map(g3::MapRole::BaseColor).image;
  }

  void addJpeg(const Image& source) {
    std::vector<char> jpeg;
    const auto collect = [](void* to, void* data, int size) {
      std::copy_n(static_cast<char*>(data), size, std::back_inserter(*static_cast<std::vector<char>*>(to)));
    };
    stbi_write_jpg_to_func(collect, &jpeg, source.width, source.height, 4, source.pixels.data(), 91);
    gltf_.textures.emplace_back().source = static_cast<int>(gltf_.images.size());
    tinygltf::Image& image = gltf_.images.emplace_back();
    image.name = source.name;
    image.mimeType = "image/jpeg";
    image.bufferView = addView(jpeg, 0);
  }

  void addClip(const Clip& clip) {
    const std::pair<const char*, int> kPaths[] = {{"translation", TINYGLTF_TYPE_VEC3},
                                                  {"rotation", TINYGLTF_TYPE_VEC4},
                                                  {"scale", TINYGLTF_TYPE_VEC3},
                                                  {"weights", TINYGLTF_TYPE_SCALAR}};
    tinygltf::Animation& animation = gltf_.animations.emplace_back();
    animation.name = clip.name;
    for (const Track& track : clip.tracks) {
      const auto& [path, type] = kPaths[static_cast<size_t>(track.target)];
      tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
      channel.sampler = static_cast<int>(animation.samplers.size());
      channel.target_node = track.node;
      channel.target_path = path;
      tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
      sampler.input = addAccessor(track.times, TINYGLTF_TYPE_SCALAR, 0);
      gltf_.accessors.back().minValues = {track.times.front()};
      gltf_.accessors.back().maxValues = {track.times.back()};
      sampler.output = addAccessor(track.values, type, 0);
    }
  }

  tinygltf::Model gltf_;
};

}  // namespace

void writeGlb(const Document& document, const std::filesystem::path& path) {
  writeOutput(OutputGuard().permit(path), GlbWriter(document).bytes());
}

}  // namespace meshkiln::samples
