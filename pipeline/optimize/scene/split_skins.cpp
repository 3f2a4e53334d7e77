#include <algorithm>
#include <span>
#include <string>

#include "pipeline/document/vertices.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

/// A palette of joints and the elements that it poses.
struct SkinDraw {
  std::vector<uint16_t> joints;
  std::vector<std::vector<uint32_t>> indices;  ///< For each primitive of the mesh.
};

/// Calls `visit(primitive's index, the element's indices, the joints that move it)` for each element of the mesh.
template <class Visit>
void forEachSkinnedElement(const Mesh& mesh, Visit visit) {
  std::vector<uint16_t> joints;
  for (size_t index = 0; index < mesh.primitives.size(); ++index) {
    const Primitive& primitive = mesh.primitives[index];
    const auto corners = static_cast<size_t>(primitive.topology);
    for (size_t first = 0; first < primitive.indices.size(); first += corners) {
      const std::span element(&primitive.indices[first], corners);
      joints.clear();
      for (const size_t vertex : element)
        for (size_t i = vertex * primitive.influences; i < (vertex + 1) * primitive.influences; ++i)
          if (primitive.weights[i] != 0 && std::ranges::count(joints, primitive.joints[i]) == 0)
            joints.push_back(primitive.joints[i]);
      visit(index, element, joints);
    }
  }
}

/// Each element goes to the palette that it adds the fewest joints to.
std::vector<SkinDraw> planDraws(const Mesh& mesh, size_t most) {
  std::vector<SkinDraw> draws;
  forEachSkinnedElement(
      mesh, [&](size_t primitive, std::span<const uint32_t> element, const std::vector<uint16_t>& joints) {
        SkinDraw* best = nullptr;
        size_t fewest = SIZE_MAX;
        for (SkinDraw& draw : draws) {
          const size_t added =
              std::ranges::count_if(joints, [&](int j) { return std::ranges::count(draw.joints, j) == 0; });
          if (added >= fewest || draw.joints.size() + added > most) continue;
          best = &draw;
          fewest = added;
        }
        if (best == nullptr) best = &draws.emplace_back(SkinDraw{{}, decltype(best->indices)(mesh.primitives.size())});
        for (const uint16_t joint : joints)
          if (std::ranges::count(best->joints, joint) == 0) best->joints.push_back(joint);
        best->indices[primitive].insert(best->indices[primitive].end(), element.begin(), element.end());
      });
  return draws;
}

Mesh meshOfDraw(const Mesh& whole, const SkinDraw& draw) {
  Mesh mesh{whole.name, {}, whole.morphs};
  for (size_t i = 0; i < draw.indices.size(); ++i) {
    if (draw.indices[i].empty()) continue;
    Primitive& primitive = mesh.primitives.emplace_back(subset(whole.primitives[i], draw.indices[i]));
    primitive.lods.clear();
    for (uint16_t& joint : primitive.joints) {
      const auto found = std::ranges::find(draw.joints, joint);  // A joint without weight need not be there.
      joint = static_cast<uint16_t>(found == draw.joints.end() ? 0 : found - draw.joints.begin());
    }
  }
  return mesh;
}

Skin skinOfDraw(const Skin& whole, const SkinDraw& draw) {
  Skin skin{whole.name};
  for (const uint16_t joint : draw.joints) {
    skin.joints.push_back(whole.joints[joint]);
    skin.jointFromMesh.push_back(whole.jointFromMesh[joint]);
  }
  return skin;
}

void moveWeightTracks(Document& document, int from, std::span<const int> to) {
  for (Clip& clip : document.clips) {
    const auto isMoved = [&](const Track& track) {
      return track.node == from && track.target == TrackTarget::MorphWeights;
    };
    const auto found = std::ranges::find_if(clip.tracks, isMoved);
    if (found == clip.tracks.end()) continue;
    Track track = *found;
    std::erase_if(clip.tracks, isMoved);
    for (const int node : to) {
      track.node = node;
      clip.tracks.push_back(track);
    }
  }
}

void splitSkinnedNode(Document& document, int index, size_t most) {
  const Node whole = document.nodes[index];
  std::vector<int> added;
  for (const SkinDraw& draw : planDraws(document.meshes[whole.mesh], most)) {
    added.push_back(static_cast<int>(document.nodes.size()));
    document.nodes.push_back({.name = whole.name + "_draw" + std::to_string(added.size() - 1),
                              .mesh = static_cast<int>(document.meshes.size()),
                              .skin = static_cast<int>(document.skins.size()),
                              .morphWeights = whole.morphWeights});
    document.meshes.push_back(meshOfDraw(document.meshes[whole.mesh], draw));
    document.skins.push_back(skinOfDraw(document.skins[whole.skin], draw));
  }
  Node& node = document.nodes[index];
  node.mesh = node.skin = kNone;
  node.morphWeights.clear();
  node.children.insert(node.children.begin(), added.begin(), added.end());
  moveWeightTracks(document, index, added);
}

}  // namespace

size_t splitSkins(Document& document, size_t most) {
  std::vector<int> oversized;
  size_t needed = 0;
  for (int index = 0; index < std::ssize(document.nodes); ++index) {
    const Node& node = document.nodes[index];
    if (node.mesh == kNone || node.skin == kNone || document.skins[node.skin].joints.size() <= most) continue;
    oversized.push_back(index);
    forEachSkinnedElement(document.meshes[node.mesh], [&](size_t, auto, const std::vector<uint16_t>& joints) {
      needed = std::max(needed, joints.size());
    });
  }
  if (needed > most || oversized.empty()) return needed;
  for (const int index : oversized) splitSkinnedNode(document, index, most);
  pruneObjects(document);
  return needed;
}

}  // namespace meshkiln
