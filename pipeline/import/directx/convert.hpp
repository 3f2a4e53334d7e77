// From a .x file's objects to a Document.
#pragma once

#include "pipeline/import/common/classic_material.hpp"
#include "pipeline/import/directx/objects.hpp"

namespace meshkiln::directx {

struct Conversion {
  ImportContext& context;
  ImageFiles files;
  Document document;
  std::vector<ClassicMaterial> materials;
  std::map<std::pair<const Object*, bool>, int> materialIndices;  ///< By definition, and use under vertex colours.
  std::map<std::string, const Object*> shared;                    ///< The meshes and materials that have names.
  std::map<std::string, int> frames;                              ///< Nodes, by their names in the file.

  /// What a reference names, or else the object itself.
  const Object& resolve(const Object& object) const {
    const auto found = object.type.empty() ? shared.find(object.name) : shared.end();
    return found == shared.end() ? object : *found->second;
  }
};

/// A joint's node is kNone where it is the one that draws the mesh.
struct SkinnedMesh {
  Mesh mesh;
  Skin skin;
};

/// Direct3D judges a face by its winding on the screen, so under a frame that mirrors, files hold faces reversed.
SkinnedMesh convertMesh(const Object& source, bool isMirrored, Conversion& conversion);

/// Needs the frames.
void convertClips(const Object& root, Conversion& conversion);

/// Names are in the code page of the exporter's machine, which for MMD's files is Shift-JIS.
std::string nameOf(const std::string& stored);

}  // namespace meshkiln::directx
