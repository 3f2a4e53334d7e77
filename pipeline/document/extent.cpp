#include "pipeline/document/extent.hpp"

#include "pipeline/document/hierarchy.hpp"

namespace meshkiln {

Extent extentOf(const Mesh& mesh) {
  Extent extent;
  for (const Primitive& primitive : mesh.primitives)
    for (const vec3f position : primitive.positions) extent.add(position);
  return extent;
}

Extent extentAtRest(const Document& document) {
  std::vector<Extent> boxes;
  for (const Mesh& mesh : document.meshes) boxes.push_back(extentOf(mesh));
  const std::vector<mat4f> world = restWorldMatrices(document, hierarchyOf(document));
  Extent extent;
  for (const int index : depthFirst(document, document.scenes[document.defaultScene].roots)) {
    const Node& node = document.nodes[index];
    if (node.mesh == kNone || boxes[node.mesh].isEmpty()) continue;
    const Skin* skin = node.skin == kNone ? nullptr : &document.skins[node.skin];
    const mat4f worldFromMesh = skin == nullptr ? world[index] : world[skin->joints[0]] * skin->jointFromMesh[0];
    const auto [low, high] = boxes[node.mesh];
    for (int corner = 0; corner < 8; ++corner)
      extent.add(worldFromMesh.transformPoint(
          {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z}));
  }
  return extent;
}

}  // namespace meshkiln
