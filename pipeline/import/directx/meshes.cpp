#include <fmt/core.h>

#include <bit>

#include "pipeline/import/common/mesh_builder.hpp"
#include "pipeline/import/common/repair.hpp"
#include "pipeline/import/directx/convert.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln::directx {
namespace {

using Faces = std::vector<std::vector<uint32_t>>;

Faces readFaces(Numbers& numbers) {
  Faces faces(numbers.count(1));
  for (std::vector<uint32_t>& face : faces) {
    face.resize(numbers.count(1));
    for (uint32_t& corner : face) corner = numbers.index();
  }
  return faces;
}

/// MMD's accessories name a sphere map after the texture, as in "skin.png*gloss.sph".
void addTextures(std::string_view names, ClassicSurface& surface, Conversion& conversion) {
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find('*'));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    const std::string extension = extensionOf(name);
    if (extension != ".sph" && extension != ".spa") {
      if (!name.empty() && surface.diffuseMap.image == kNone) surface.diffuseMap.image = conversion.files.indexOf(name);
    } else if (!conversion.context.findSideFile(name).empty()) {
      surface.sphereMap = {conversion.files.indexOf(name), {g3::Wrap::Clamp, g3::Wrap::Clamp}};
      surface.sphereMode = extension == ".spa" ? g3::SphereMode::Add : g3::SphereMode::Multiply;
    }
  }
}

/// `source` is null for a mesh that has no material.
int materialOf(const Object* source, bool hasColors, Conversion& conversion) {
  const auto [entry, isNew] = conversion.materialIndices.try_emplace({source, hasColors}, conversion.materials.size());
  if (!isNew) return entry->second;
  ClassicSurface surface{.doubleSided = false};
  if (source != nullptr) {
    Numbers numbers(*source, conversion.context);
    const auto color = [&] { return linearFromSrgb(vec3f{numbers.real(), numbers.real(), numbers.real()}); };
    surface.diffuse = color();
    surface.opacity = numbers.real();
    surface.shininess = numbers.real();
    surface.specular = color();
    surface.emissive = componentMin(color(), {1, 1, 1});
    for (const Object& child : source->children) {
      if (child.texts.empty()) continue;
      if (child.type == "texturefilename") addTextures(child.texts[0], surface, conversion);
      if (child.type == "normalmapfilename" && !child.texts[0].empty())
        surface.normalMap.image = conversion.files.indexOf(child.texts[0]);
    }
  }
  whitenGrey(surface, hasColors);
  conversion.materials.push_back({source != nullptr ? nameOf(source->name) : "DefaultMaterial", surface});
  return entry->second;
}

class MeshReader {
 public:
  explicit MeshReader(Conversion& conversion) : conversion_(conversion), context_(conversion.context) {}

  SkinnedMesh read(const Object& source, bool isMirrored) {
    Numbers numbers(source, context_);
    pools_.positions.resize(numbers.count(3));
    for (vec3f& position : pools_.positions) position = numbers.vector();
    if (numbers.left() > 0) faces_ = readFaces(numbers);
    for (const Object& child : source.children) readPart(child);

    result_.mesh.name = nameOf(source.name);
    for (MeshBuilder::Part& part : buildParts(isMirrored)) {
      if (!influences_.empty()) addInfluences(part);
      result_.mesh.primitives.push_back(std::move(part.primitive));
    }
    return std::move(result_);
  }

 private:
  void readPart(const Object& part) {
    Numbers numbers(part, context_);
    if (part.type == "meshnormals") {
      pools_.normals.resize(numbers.count(3));
      for (vec3f& normal : pools_.normals) normal = numbers.vector();
      if (numbers.left() > 0) normalFaces_ = readFaces(numbers);
    } else if (part.type == "meshtexturecoords" && pools_.uvs.empty()) {
      pools_.uvs.resize(numbers.count(2));
      for (vec2f& uv : pools_.uvs) uv = {numbers.real(), numbers.real()};
    } else if (part.type == "meshvertexcolors") {
      readColors(numbers);
    } else if (part.type == "meshmateriallist") {
      numbers.exact();
      faceMaterials_.resize(numbers.count(1));
      for (uint32_t& material : faceMaterials_) material = numbers.index();
      for (const Object& material : part.children) materials_.push_back(&conversion_.resolve(material));
    } else if (part.type == "skinweights" && !part.texts.empty()) {
      readWeights(part.texts[0], numbers);
    } else if (part.type == "decldata") {
      readDeclared(numbers);
    }
  }

  void readColors(Numbers& numbers) {
    pools_.colors.assign(pools_.positions.size(), {1, 1, 1, 1});
    for (size_t count = numbers.count(5); count > 0; --count) {
      const uint32_t vertex = numbers.index();
      const vec3f color = linearFromSrgb(vec3f{numbers.real(), numbers.real(), numbers.real()});
      const float alpha = numbers.real();
      if (vertex < pools_.colors.size()) pools_.colors[vertex] = {color.x, color.y, color.z, alpha};
    }
  }

  /// Vertex data as Direct3D 9 declares it, with each float's bits as a whole number.
  void readDeclared(Numbers& numbers) {
    constexpr uint32_t kFloat2 = 1, kFloat3 = 2, kNormal = 3, kTexCoord = 5;
    constexpr uint8_t kWordsOfType[] = {1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2};
    std::optional<size_t> normalAt, uvAt;
    size_t stride = 0;
    for (size_t count = numbers.count(4); count > 0; --count) {
      const std::array<uint32_t, 4> element = {numbers.index(), numbers.index(), numbers.index(), numbers.index()};
      const auto& [type, method, usage, set] = element;
      if (type == kFloat3 && usage == kNormal && pools_.normals.empty()) normalAt = stride;
      if (type == kFloat2 && usage == kTexCoord && set == 0 && pools_.uvs.empty()) uvAt = stride;
      stride += type < std::size(kWordsOfType) ? kWordsOfType[type] : 0;
    }
    std::vector<float> words(numbers.count(1));
    for (float& word : words) word = std::bit_cast<float>(numbers.index());
    for (size_t at = 0; stride > 0 && at + stride <= words.size(); at += stride) {
      if (normalAt)
        pools_.normals.push_back({words[at + *normalAt], words[at + *normalAt + 1], -words[at + *normalAt + 2]});
      if (uvAt) pools_.uvs.push_back({words[at + *uvAt], words[at + *uvAt + 1]});
    }
  }

  uint16_t addJoint(int node, const mat4f& jointFromMesh) {
    Skin& skin = result_.skin;
    if (skin.joints.size() == UINT16_MAX)
      context_.refuse(Code::MODEL_INVALID, "/skins", "the skin has too many joints");
    skin.joints.push_back(node);
    skin.jointFromMesh.push_back(jointFromMesh);
    return static_cast<uint16_t>(skin.joints.size() - 1);
  }

  void readWeights(const std::string& frame, Numbers& numbers) {
    std::vector<uint32_t> vertices(numbers.count(2));
    if (vertices.empty()) return;
    const auto node = conversion_.frames.find(frame);
    if (node == conversion_.frames.end()) {
      context_.findings.add(Code::JOINT_WITHOUT_NODE, "/skins", fmt::format("there is no node \"{}\"", nameOf(frame)));
      return;
    }
    for (uint32_t& vertex : vertices) vertex = numbers.index();
    influences_.resize(pools_.positions.size());
    const auto joint = static_cast<uint16_t>(result_.skin.joints.size());
    for (const uint32_t vertex : vertices)
      if (const float weight = numbers.real(); vertex < influences_.size() && weight > 0)
        influences_[vertex].push_back({joint, weight});
    addJoint(node->second, numbers.matrix());
  }

  void addInfluences(MeshBuilder::Part& part) {
    std::vector<const std::vector<Influence>*> vertices;
    for (const uint32_t source : part.sources) vertices.push_back(&influences_[source]);
    if (!ownJoint_ && std::ranges::any_of(vertices, [](const auto* vertex) { return vertex->empty(); }))
      ownJoint_ = addJoint(kNone, mat4f::identity());
    setInfluences(part.primitive, vertices, ownJoint_.value_or(0));
  }

  /// A list that is too short goes on with its last entry.
  int materialOfFace(size_t face) {
    const uint32_t index = faceMaterials_.empty() ? 0 : faceMaterials_[std::min(face, faceMaterials_.size() - 1)];
    const bool exists = index < materials_.size() && materials_[index]->type == "material";
    if (!exists && !materials_.empty())
      context_.noteRepair("/materials", "a face names a material that does not exist");
    return materialOf(exists ? materials_[index] : nullptr, !pools_.colors.empty(), conversion_);
  }

  std::vector<MeshBuilder::Part> buildParts(bool isMirrored) {
    MeshBuilder builder(pools_);
    std::vector<Corner> corners;
    size_t lost = 0;
    std::string fault;
    for (size_t i = 0; i < faces_.size(); ++i) {
      const std::vector<uint32_t>& face = faces_[i];
      if (face.empty()) continue;
      if (std::ranges::max(face) >= pools_.positions.size()) {
        if (lost++ == 0)
          fault = fmt::format("face {} names vertex {}, and there are {}", i, std::ranges::max(face),
                              pools_.positions.size());
        continue;
      }
      const std::vector<uint32_t>& normals =
          i < normalFaces_.size() && normalFaces_[i].size() == face.size() ? normalFaces_[i] : face;
      corners.clear();
      for (size_t n = 0; n < face.size(); ++n)
        corners.push_back(
            {face[n], face[n], normals[n] < pools_.normals.size() ? normals[n] : Corner::kAbsent, face[n]});
      if (!isMirrored) std::ranges::reverse(corners);
      builder.addFace(0, materialOfFace(i), corners);
    }
    context_.leaveOut(lost, faces_.size(), fault);
    return builder.finish();
  }

  Conversion& conversion_;
  ImportContext& context_;
  VertexPools pools_;
  Faces faces_, normalFaces_;
  std::vector<uint32_t> faceMaterials_;
  std::vector<const Object*> materials_;
  std::vector<std::vector<Influence>> influences_;
  std::optional<uint16_t> ownJoint_;
  SkinnedMesh result_;
};

}  // namespace

SkinnedMesh convertMesh(const Object& source, bool isMirrored, Conversion& conversion) {
  SkinnedMesh converted = MeshReader(conversion).read(source, isMirrored);
  // Exporters often give each corner a normal of its own, however many are equal.
  for (Primitive& primitive : converted.mesh.primitives) weld(primitive);
  return converted;
}

}  // namespace meshkiln::directx
