// The steps of meshkiln-assimp, from a file's bytes to a reply.
#pragma once

#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "pipeline/import/assimp/wire.hpp"
#include "pipeline/import/common/repair.hpp"

namespace meshkiln::worker {

/// A Collada file with the same meaning, in the forms that assimp reads rightly.
SharedBytes mendCollada(Bytes file, ImportContext& context);

/// The scene as assimp reads it, with no post-processing but uvs for projected textures. The importer owns it.
const aiScene& loadScene(Assimp::Importer& importer, Bytes file, ImportContext& context);

void convertMaterials(const aiScene& scene, WorkerReply& reply, ImportContext& context);

/// Nodes, meshes, skins and clips. `format` is the extension of the reader that assimp chose, such as "dae".
void convertScene(const aiScene& scene, std::string_view format, Bytes file, Document& document,
                  ImportContext& context);

/// The joints of the meshes on one node. A joint's node is kNone where it is the meshes' own.
struct NodeMesh {
  Mesh mesh;
  Skin skin;
};

using NodesByName = std::unordered_map<std::string, int>;

NodeMesh convertMeshes(const aiScene& scene, std::span<const unsigned> meshes, const NodesByName& nodes,
                       const std::string& pointer, ImportContext& context);

void convertClips(const aiScene& scene, const NodesByName& nodes, Document& document, ImportContext& context);

/// Makes one clip of several that move different nodes.
void joinClips(Document& document);

inline std::string textOf(const aiString& text) { return toUtf8(text.C_Str()); }
inline vec3f vectorOf(const aiVector3D& v) { return {v.x, v.y, v.z}; }
inline mat4f matrixOf(const aiMatrix4x4& m) {
  return mat4f::fromColumns({m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4});
}

}  // namespace meshkiln::worker
