// A checked glTF asset becomes a Document.
#pragma once

#include <array>

#include "pipeline/import/gltf/read/asset.hpp"

namespace tinygltf {
class Model;
}

namespace meshkiln::gltf {

Document convertAsset(Asset& asset);

/// The TEXCOORD sets that stand behind a material's two uv sets.
using UvSources = std::array<int, 2>;

std::vector<UvSources> convertMaterials(Asset& asset, const tinygltf::Model& model, Document& document);

/// Needs the images' pixels.
void convertGlossinessMaps(Asset& asset, Document& document);

void convertMeshes(Asset& asset, const std::vector<UvSources>& uvSources, Document& document);

/// Nodes, scenes, skins, cameras and lights. Needs the meshes.
void convertHierarchy(Asset& asset, const tinygltf::Model& model, Document& document);

/// Needs the nodes.
void convertClips(Asset& asset, Document& document);

/// Gives each instance of EXT_mesh_gpu_instancing a child node of its own. Needs the clips.
void expandInstances(Asset& asset, Document& document);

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

inline vec3f toVec3(const std::vector<double>& numbers, vec3f fallback) {
  return numbers.size() < 3 ? fallback : vec3f{float(numbers[0]), float(numbers[1]), float(numbers[2])};
}

}  // namespace meshkiln::gltf
