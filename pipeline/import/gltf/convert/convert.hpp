// A checked glTF asset becomes a Document.
#pragma once

#include <cfloat>

#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {

Document convertAsset(Asset& asset);

/// The TEXCOORD sets that stand behind a material's two uv sets.
using UvSources = std::array<int, 2>;

std::vector<UvSources> convertMaterials(Asset& asset, Document& document);
/// Needs the images' pixels, and the clips.
void finishMaterials(Asset& asset, Document& document);
/// Of a texture's alternative images, the first that can be decoded; failing that, the one to report.
TextureMap mapOfTexture(const Asset& asset, const Item& index);

void convertMeshes(Asset& asset, const std::vector<UvSources>& uvSources, Document& document);

/// Nodes, scenes, skins, cameras and lights. Needs the meshes.
void convertHierarchy(Asset& asset, Document& document);

/// Needs the nodes.
void convertClips(Asset& asset, Document& document);

/// Gives each instance of EXT_mesh_gpu_instancing a child node of its own. Needs the clips.
void expandInstances(Asset& asset, Document& document);

/// VRM 0.x keeps its MToon materials apart from glTF's.
void convertVrmMaterials(const Asset& asset, Document& document);
/// The humanoid, expressions and spring bones of VRM 0.x, VRM 1.0 and VRMA. Needs the nodes.
void convertVrmRig(const Asset& asset, Document& document);

/// The accessor at `index`, with data and `width` components or more. Otherwise the import ends.
const Accessor& needAccessor(Asset& asset, int index, size_t width);

/// `Vector` consists of floats. Those that the accessor lacks stay as in `fill`.
template <class Vector>
std::vector<Vector> readVectors(const Accessor& accessor, Vector fill = {}) {
  constexpr size_t kWidth = sizeof(Vector) / sizeof(float);
  std::vector<Vector> vectors(accessor.count, fill);
  accessor.copyTo(reinterpret_cast<float*>(vectors.data()), kWidth, kWidth);
  return vectors;
}

inline float floatOf(const Item& item, float fallback = 0) {
  const double value = item.number(fallback);
  return std::fabs(value) <= FLT_MAX ? static_cast<float>(value) : fallback;
}

inline vec3f vec3Of(const Item& item, vec3f fallback = {}) {
  return {floatOf(item.at(0), fallback.x), floatOf(item.at(1), fallback.y), floatOf(item.at(2), fallback.z)};
}

inline std::string objectName(const Item& object) { return std::string(object["name"].text()); }

/// As JSON text, without the member `ownKey`, which the Document holds elsewhere.
std::string extrasOf(const Item& object, const std::string& ownKey = {});

/// The value at a path such as "/a/b".
Item itemAt(Item item, std::string_view path);

}  // namespace meshkiln::gltf
