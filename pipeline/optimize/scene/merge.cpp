#include <algorithm>
#include <iterator>
#include <map>

#include "pipeline/document/hierarchy.hpp"
#include "pipeline/optimize/geometry/passes.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {

void mergePrimitives(Document& document) {
  for (Mesh& mesh : document.meshes) {
    std::vector<Primitive> merged;
    std::map<int, std::vector<size_t>> ofMaterial;
    for (Primitive& primitive : mesh.primitives) {
      std::vector<size_t>& candidates = ofMaterial[primitive.material];
      const auto alike = std::ranges::find_if(candidates, [&](size_t i) { return canAppend(merged[i], primitive); });
      if (alike != candidates.end()) {
        appendPrimitive(merged[*alike], primitive);
        continue;
      }
      candidates.push_back(merged.size());
      merged.push_back(std::move(primitive));
    }
    mesh.primitives = std::move(merged);
  }
}

void mergeNodes(Document& document) {
  const Hierarchy hierarchy = hierarchyOf(document);
  std::vector<int> users(document.meshes.size());
  for (const Node& node : document.nodes)
    if (node.mesh != kNone) ++users[node.mesh];
  const auto isMergeable = [&](const Node& node) {
    return node.mesh != kNone && node.skin == kNone && users[node.mesh] == 1 &&
           document.meshes[node.mesh].morphs.empty();
  };

  std::vector<int> anchors(document.nodes.size(), kNone);
  for (const Clip& clip : document.clips) {
    for (const Track& track : clip.tracks) anchors[track.node] = track.node;
    for (const PropertyTrack& track : clip.properties)
      if (track.property == g3::Property::NodeVisible) anchors[track.object] = track.object;
  }
  std::vector<mat4f> anchorFromNode(document.nodes.size(), mat4f::identity());
  for (const int index : hierarchy.order) {
    Node& node = document.nodes[index];
    const int parent = hierarchy.parents[index];
    const bool parentTakesIt = parent != kNone && (document.nodes[anchors[parent]].mesh == kNone ||
                                                   isMergeable(document.nodes[anchors[parent]]));
    if (anchors[index] != kNone || !node.visible || !parentTakesIt) {
      anchors[index] = index;
      continue;
    }
    anchors[index] = anchors[parent];
    anchorFromNode[index] = anchorFromNode[parent] * node.parentFromNode();
    if (!isMergeable(node)) continue;

    std::vector<Primitive>& primitives = document.meshes[node.mesh].primitives;
    for (Primitive& primitive : primitives) transformPrimitive(primitive, anchorFromNode[index]);
    Node& anchor = document.nodes[anchors[index]];
    if (anchor.mesh == kNone) {
      anchor.mesh = node.mesh;
      anchor.skin = kNone;
    } else {
      std::ranges::move(primitives, std::back_inserter(document.meshes[anchor.mesh].primitives));
      primitives.clear();
    }
    node.mesh = kNone;
  }
}

}  // namespace meshkiln
