#include <fmt/core.h>

#include <iterator>
#include <map>
#include <numeric>

#include "pipeline/import/assimp/worker/worker.hpp"
#include "pipeline/import/common/polygon.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln::worker {
namespace {

Primitive verticesOf(const aiMesh& mesh) {
  Primitive primitive{.material = static_cast<int>(mesh.mMaterialIndex)};
  for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
    primitive.positions.push_back(vectorOf(mesh.mVertices[i]));
    if (mesh.mNormals != nullptr) primitive.normals.push_back(vectorOf(mesh.mNormals[i]));
    for (size_t set = 0; set < 2; ++set)
      if (const aiVector3D* uvs = mesh.mTextureCoords[set]) primitive.uvs[set].push_back({uvs[i].x, 1 - uvs[i].y});
    if (const aiColor4D* colors = mesh.mColors[0]) {
      const vec3f color = linearFromSrgb({colors[i].r, colors[i].g, colors[i].b});
      primitive.colors.push_back({color.x, color.y, color.z, colors[i].a});
    }
  }
  if (std::ranges::none_of(primitive.normals, [](vec3f normal) { return dot(normal, normal) > 0; }))
    primitive.normals.clear();
  // The AMF reader gives a file without colours ones that are all 0.
  if (std::ranges::all_of(primitive.colors,
                          [](const colorf& color) { return color.r + color.g + color.b + color.a == 0; }))
    primitive.colors.clear();
  return primitive;
}

/// assimp's targets are whole meshes, and ours are offsets.
MorphTarget targetOf(const aiAnimMesh& shape, const Primitive& primitive) {
  MorphTarget target;
  if (shape.mVertices == nullptr || shape.mNumVertices != primitive.positions.size()) return target;
  for (uint32_t i = 0; i < shape.mNumVertices; ++i) {
    if (vectorOf(shape.mVertices[i]) == primitive.positions[i]) continue;
    target.vertices.push_back(i);
    target.positions.push_back(vectorOf(shape.mVertices[i]) - primitive.positions[i]);
    if (shape.mNormals != nullptr && !primitive.normals.empty())
      target.normals.push_back(vectorOf(shape.mNormals[i]) - primitive.normals[i]);
  }
  return target;
}

class MeshConverter {
 public:
  MeshConverter(const NodesByName& nodes, const std::string& pointer, ImportContext& context)
      : nodes_(nodes), pointer_(pointer), context_(context) {}

  void add(const aiMesh& source, bool isSkinned) {
    if (source.mVertices == nullptr || source.mNumVertices == 0) return;
    context_.checkLimit(&InputLimits::elements, source.mNumVertices, pointer_);
    context_.reserveDecoded(uint64_t{source.mNumVertices} * sizeof(vec3f) * (4 + source.mNumAnimMeshes), pointer_);
    if (result.mesh.name.empty()) result.mesh.name = textOf(source.mName);
    Primitive vertices = verticesOf(source);
    if (isSkinned) addWeights(source, vertices);
    for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
      if (vertices.targets.size() == result.mesh.morphs.size())
        result.mesh.morphs.push_back({textOf(shape->mName), shape->mWeight});
      vertices.targets.push_back(targetOf(*shape, vertices));
    }
    auto byTopology = indicesOf(source, vertices.positions);
    for (auto& [topology, indices] : byTopology) {
      Primitive& primitive = byTopology.size() == 1 ? result.mesh.primitives.emplace_back(std::exchange(vertices, {}))
                                                    : result.mesh.primitives.emplace_back(vertices);
      primitive.topology = topology;
      primitive.indices = std::move(indices);
      repairNormals(primitive);
      if (topology != Topology::Points) weld(primitive);
    }
  }

  NodeMesh result;

 private:
  std::map<Topology, std::vector<uint32_t>> indicesOf(const aiMesh& source, std::span<const vec3f> positions) {
    std::map<Topology, std::vector<uint32_t>> indices;
    for (const aiFace& face : std::span(source.mFaces, source.mFaces == nullptr ? 0 : source.mNumFaces)) {
      const std::span<const uint32_t> corners(face.mIndices, face.mNumIndices);
      if (corners.empty())
        context_.refuse(Code::MODEL_INVALID, pointer_, "a face has no corners; the file may be cut short");
      if (const uint32_t last = std::ranges::max(corners); last >= positions.size())
        context_.refuse(
            Code::MODEL_INVALID, pointer_,
            fmt::format("face {} names vertex {}, and there are {}", &face - source.mFaces, last, positions.size()));
      if (corners.size() >= 3)
        triangulate(corners, positions, indices[Topology::Triangles]);
      else
        std::ranges::copy(corners, std::back_inserter(indices[static_cast<Topology>(corners.size())]));
    }
    if (indices.empty()) {
      std::vector<uint32_t>& cloud = indices[Topology::Points];
      cloud.resize(positions.size());
      std::iota(cloud.begin(), cloud.end(), 0);
    }
    return indices;
  }

  uint16_t jointFor(int node, const mat4f& jointFromMesh) {
    Skin& skin = result.skin;
    for (size_t i = 0; i < skin.joints.size(); ++i)
      if (skin.joints[i] == node && skin.jointFromMesh[i] == jointFromMesh) return static_cast<uint16_t>(i);
    if (skin.joints.size() == UINT16_MAX)
      context_.refuse(Code::MODEL_INVALID, pointer_, "the skin has too many joints");
    skin.joints.push_back(node);
    skin.jointFromMesh.push_back(jointFromMesh);
    return static_cast<uint16_t>(skin.joints.size() - 1);
  }

  void addWeights(const aiMesh& source, Primitive& primitive) {
    std::vector<std::vector<Influence>> influences(source.mNumVertices);
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
      if (bone->mNumWeights == 0 || bone->mWeights == nullptr) continue;
      const auto node = nodes_.find(textOf(bone->mName));
      if (node == nodes_.end()) {
        context_.findings.add(Code::JOINT_WITHOUT_NODE, pointer_,
                              fmt::format("there is no node \"{}\"", textOf(bone->mName)));
        continue;
      }
      const uint16_t joint = jointFor(node->second, matrixOf(bone->mOffsetMatrix));
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
        if (weight.mVertexId < influences.size() && weight.mWeight > 0)
          influences[weight.mVertexId].push_back({joint, weight.mWeight});
    }
    std::vector<const std::vector<Influence>*> vertices;
    for (const std::vector<Influence>& vertex : influences) vertices.push_back(&vertex);
    const bool hasLooseVertex = std::ranges::any_of(influences, &std::vector<Influence>::empty);
    setInfluences(primitive, vertices, hasLooseVertex ? jointFor(kNone, mat4f::identity()) : 0);
  }

  const NodesByName& nodes_;
  const std::string& pointer_;
  ImportContext& context_;
};

}  // namespace

NodeMesh convertMeshes(const aiScene& scene, std::span<const unsigned> meshes, const NodesByName& nodes,
                       const std::string& pointer, ImportContext& context) {
  if (std::ranges::max(meshes) >= scene.mNumMeshes)
    context.refuse(Code::MODEL_INVALID, pointer, "a node names a mesh that does not exist");
  const bool isSkinned = std::ranges::any_of(meshes, [&](unsigned mesh) { return scene.mMeshes[mesh]->HasBones(); });
  MeshConverter converter(nodes, pointer, context);
  for (const unsigned mesh : meshes) converter.add(*scene.mMeshes[mesh], isSkinned);
  Mesh& mesh = converter.result.mesh;
  for (Primitive& primitive : mesh.primitives) primitive.targets.resize(mesh.morphs.size());
  return std::move(converter.result);
}

}  // namespace meshkiln::worker
