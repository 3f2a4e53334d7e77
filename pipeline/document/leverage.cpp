#include "pipeline/document/leverage.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/document/hierarchy.hpp"

namespace meshkiln {
namespace {

float largestScale(const mat4f& matrix) {
  return std::max({length(matrix.column(0)), length(matrix.column(1)), length(matrix.column(2))});
}

float largestMorphOffset(const Mesh& mesh) {
  float largest = 0;
  for (const Primitive& primitive : mesh.primitives)
    for (const MorphTarget& target : primitive.targets)
      for (const vec3f& offset : target.positions) largest = std::max(largest, length(offset));
  return largest;
}

/// Measures the rest pose in world units.
struct RestSurvey {
  std::vector<mat4f> world;
  std::vector<float> reach;      ///< For each node, the farthest from its origin that a vertex it moves lies.
  std::vector<float> meshScale;  ///< For each mesh, the most that it is magnified.
  vec3f low{INFINITY, INFINITY, INFINITY};
  vec3f high = -low;

  void addVertex(int node, vec3f position) {
    reach[node] = std::max(reach[node], length(position - world[node].column(3)));
    low = componentMin(low, position);
    high = componentMax(high, position);
  }

  void addSkinned(int mesh, const Primitive& primitive, const Skin& skin) {
    std::vector<mat4f> worldFromMesh;
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
      worldFromMesh.push_back(world[skin.joints[joint]] * skin.jointFromMesh[joint]);
      meshScale[mesh] = std::max(meshScale[mesh], largestScale(worldFromMesh.back()));
    }
    for (size_t i = 0; i < primitive.joints.size(); ++i) {
      if (primitive.weights[i] == 0) continue;
      const uint16_t joint = primitive.joints[i];
      addVertex(skin.joints[joint], worldFromMesh[joint].transformPoint(primitive.positions[i / primitive.influences]));
    }
  }

  void addNode(const Document& document, int index) {
    const Node& node = document.nodes[index];
    if (node.mesh == kNone) return;
    for (const Primitive& primitive : document.meshes[node.mesh].primitives) {
      if (node.skin != kNone && primitive.influences > 0) {
        addSkinned(node.mesh, primitive, document.skins[node.skin]);
        continue;
      }
      meshScale[node.mesh] = std::max(meshScale[node.mesh], largestScale(world[index]));
      for (const vec3f& position : primitive.positions) addVertex(index, world[index].transformPoint(position));
    }
  }
};

/// The document's nodes, each at the largest scale that it has at rest or in a clip: a part that pops in from nothing
/// must be as precise as when it is seen.
std::vector<mat4f> worldAtLargestScale(const Document& document, const Hierarchy& hierarchy) {
  Document grown{.nodes = document.nodes};
  for (const Clip& clip : document.clips) {
    for (const Track& track : clip.tracks) {
      if (track.target != TrackTarget::Scale) continue;
      const size_t stride = track.interpolation == Interpolation::Cubic ? 9 : 3;
      vec3f& scale = grown.nodes[track.node].transform.scale;
      for (size_t i = stride == 9 ? 3 : 0; i < track.values.size(); i += stride) {
        const vec3f key{track.values[i], track.values[i + 1], track.values[i + 2]};
        if (length(key) > 2 * length(scale)) scale = key;
      }
    }
  }
  return restWorldMatrices(grown, hierarchy);
}

/// For each node, the most animated nodes on a path through it from a root to a leaf.
std::vector<int> animatedChainLengths(const Document& document, const Hierarchy& hierarchy) {
  std::vector<int> fromRoot(document.nodes.size());
  for (const Clip& clip : document.clips)
    for (const Track& track : clip.tracks) fromRoot[track.node] = 1;
  for (const int node : hierarchy.order)
    if (hierarchy.parents[node] != kNone) fromRoot[node] += fromRoot[hierarchy.parents[node]];
  std::vector<int> longest = std::move(fromRoot);
  for (auto node = hierarchy.order.rbegin(); node != hierarchy.order.rend(); ++node)
    if (const int parent = hierarchy.parents[*node]; parent != kNone)
      longest[parent] = std::max(longest[parent], longest[*node]);
  return longest;
}

}  // namespace

Leverage::Leverage(const Document& document) : nodes_(document.nodes.size()) {
  const Hierarchy hierarchy = hierarchyOf(document);
  RestSurvey survey{restWorldMatrices(document, hierarchy), std::vector<float>(document.nodes.size()),
                    std::vector<float>(document.meshes.size())};
  RestSurvey grown = survey;
  grown.world = worldAtLargestScale(document, hierarchy);
  for (const int node : hierarchy.order) survey.addNode(document, node);
  for (const int node : hierarchy.order) grown.addNode(document, node);
  float size = length(survey.high - survey.low);
  if (!std::isnormal(size)) size = length(grown.high - grown.low);
  if (!std::isnormal(size)) size = 1;

  const std::vector<int> chains = animatedChainLengths(document, hierarchy);
  std::vector<float> morphReach;
  for (const Mesh& mesh : document.meshes) morphReach.push_back(largestMorphOffset(mesh));
  for (const float scale : grown.meshScale) meshes_.push_back(scale / size);
  for (auto index = hierarchy.order.rbegin(); index != hierarchy.order.rend(); ++index) {
    const Node& node = document.nodes[*index];
    const int parent = hierarchy.parents[*index];
    if (node.camera != kNone || node.light != kNone) grown.reach[*index] = std::max(grown.reach[*index], size);
    // A joint without vertices may still be where a game attaches something.
    const float reach = std::max(grown.reach[*index] / size, 0.05f);
    const vec3f scale = node.transform.scale;
    const float leastScale = std::min({std::fabs(scale.x), std::fabs(scale.y), std::fabs(scale.z)});
    nodes_[*index] = {.translation = (parent == kNone ? 1 : largestScale(grown.world[parent])) / size,
                      .rotation = 2 * reach,  // A quaternion's components change at half the rate of its angle.
                      .scale = reach / (leastScale > 0 ? leastScale : 1),
                      .weight = node.mesh == kNone ? 0 : std::max(0.05f, morphReach[node.mesh] * meshes_[node.mesh])};
    nodes_[*index].chain = std::sqrt(static_cast<float>(chains[*index]));
    if (parent == kNone) continue;
    const float distance = length(grown.world[*index].column(3) - grown.world[parent].column(3));
    grown.reach[parent] = std::max(grown.reach[parent], grown.reach[*index] + distance);
  }
}

float Leverage::ofTrack(const Track& track) const {
  const OfNode& node = nodes_[track.node];
  const float byTarget[] = {node.translation, node.rotation, node.scale, node.weight, 2};
  return byTarget[static_cast<size_t>(track.target)] * node.chain;
}

}  // namespace meshkiln
