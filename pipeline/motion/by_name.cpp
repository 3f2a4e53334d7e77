#include "pipeline/motion/by_name.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "pipeline/document/hierarchy.hpp"

namespace meshkiln {
namespace {

/// Without the namespace that Maya, Mixamo and Blender put before it.
std::string bareName(const std::string& name) {
  const std::string bare = lowerCase(name.substr(name.find_last_of(":|") + 1));
  constexpr std::string_view kMixamo = "mixamorig";  // Some exporters drop the colon after it.
  return bare.starts_with(kMixamo) ? bare.substr(std::min(bare.find_first_not_of('_', kMixamo.size()), bare.size()))
                                   : bare;
}

}  // namespace

// Of several, a joint is taken before other nodes.
std::vector<int> matchNodes(const Document& motion, const Document& model) {
  std::vector<int> candidates;
  for (const Skin& skin : model.skins) candidates.insert(candidates.end(), skin.joints.begin(), skin.joints.end());
  for (size_t i = 0; i < model.nodes.size(); ++i) candidates.push_back(static_cast<int>(i));
  std::vector<int> matches(motion.nodes.size(), kNone);
  std::vector<bool> isTaken(model.nodes.size());
  for (const bool exact : {true, false}) {
    const auto keyOf = [&](const Node& node) { return exact ? node.name : bareName(node.name); };
    std::map<std::string, int> byName;
    for (const int node : candidates)
      if (!model.nodes[node].name.empty()) byName.try_emplace(keyOf(model.nodes[node]), node);
    for (size_t i = 0; i < matches.size(); ++i) {
      const auto found = byName.find(keyOf(motion.nodes[i]));
      if (matches[i] != kNone || found == byName.end() || isTaken[found->second]) continue;
      matches[i] = found->second;
      isTaken[found->second] = true;
    }
  }
  return matches;
}

namespace {

struct RestPose {
  Hierarchy hierarchy;
  std::vector<mat4f> world;

  explicit RestPose(const Document& document)
      : hierarchy(hierarchyOf(document)), world(restWorldMatrices(document, hierarchy)) {}

  mat4f worldFromParent(int node) const {
    return hierarchy.parents[node] == kNone ? mat4f::identity() : world[hierarchy.parents[node]];
  }
};

quatf restRotation(const Node& node) {
  return node.matrix ? decompose(*node.matrix).rotation : node.transform.rotation;
}

class MotionBinder {
 public:
  MotionBinder(const Document& motion, const Document& model)
      : motion_(motion), model_(model), matches_(matchNodes(motion, model)), from_(motion), to_(model) {}

  Clip bind(const Clip& source) {
    Clip clip{source.name, source.duration};
    std::set<int> turned, moved;
    for (const Track& track : source.tracks) {
      if (!addTrack(track, clip)) lost.insert(motion_.nodes[track.node].name);
      if (track.target == TrackTarget::Rotation) turned.insert(track.node);
      if (track.target != TrackTarget::MorphWeights) moved.insert(track.node);
    }
    // Exporters leave out the curves of joints that hold still, in a pose that need not be the model's rest pose.
    for (const int node : from_.hierarchy.order) {
      if (!moved.contains(node) && !moved.contains(from_.hierarchy.parents[node])) continue;
      moved.insert(node);
      const quatf held = restRotation(motion_.nodes[node]);
      if (clip.tracks.empty() || turned.contains(node) || matches_[node] == kNone) continue;
      if (std::fabs(dot(held, restRotation(model_.nodes[matches_[node]]))) < 1 - 1e-6f)
        addTrack({node, TrackTarget::Rotation, Interpolation::Step, {0}, {held.x, held.y, held.z, held.w}}, clip);
    }
    return clip;
  }

  std::set<std::string> lost;  ///< Nodes whose tracks found no place.

 private:
  bool addTrack(Track track, Clip& clip) const {
    const int source = track.node;
    track.node = matches_[source];
    if (track.node == kNone || (track.target == TrackTarget::FieldOfView && model_.nodes[track.node].camera == kNone))
      return false;
    if (track.target != TrackTarget::MorphWeights)
      changeSpace(modelFromMotion(source), track);
    else if (!reorderMorphs(motion_.meshes[motion_.nodes[source].mesh], track))
      return false;
    clip.tracks.push_back(std::move(track));
    return true;
  }

  /// From the space of the node's parent to that of its namesake's. Inside the skeleton only the unit can differ.
  g3::Transform modelFromMotion(int node) const {
    const g3::Transform from = decompose(from_.worldFromParent(node));
    const g3::Transform to = decompose(to_.worldFromParent(matches_[node]));
    const float toUnit = std::fabs(to.scale.y);
    g3::Transform change;
    if (!(toUnit > 0)) return change;
    change.scale = vec3f{1, 1, 1} * (std::fabs(from.scale.y) / toUnit);
    const int parent = from_.hierarchy.parents[node];
    if (parent != kNone && matches_[parent] != kNone) return change;
    const quatf back = conjugate(to.rotation);
    change.rotation = normalize(back * from.rotation);
    change.translation = rotate(back, from.translation - to.translation) / toUnit;
    return change;
  }

  static void changeSpace(const g3::Transform& change, Track& track) {
    const mat4f matrix = change.matrix();
    float* value = track.values.data();
    for (size_t i = 0; track.target == TrackTarget::Translation && i < track.values.size() / 3; ++i, value += 3) {
      const bool isTangent = track.interpolation == Interpolation::Cubic && i % 3 != 1;
      const vec3f moved = matrix.transformPoint({value[0], value[1], value[2]});
      const vec3f result = isTangent ? moved - change.translation : moved;
      std::memcpy(value, &result, sizeof result);
    }
    for (size_t i = 0; track.target == TrackTarget::Rotation && i < track.values.size() / 4; ++i, value += 4) {
      const quatf result = change.rotation * quatf{value[0], value[1], value[2], value[3]};
      std::memcpy(value, &result, sizeof result);
    }
  }

  /// Returns whether any morph of `source` has a namesake on the track's node.
  bool reorderMorphs(const Mesh& source, Track& track) const {
    if (model_.nodes[track.node].mesh == kNone) return false;
    const std::vector<Morph>& morphs = model_.meshes[model_.nodes[track.node].mesh].morphs;
    const size_t rows = track.values.size() / source.morphs.size();
    std::vector<float> values(rows * morphs.size());
    bool matched = false;
    for (size_t to = 0; to < morphs.size(); ++to) {
      const bool inPlace = to < source.morphs.size() && source.morphs[to].name == morphs[to].name;
      const size_t from =
          inPlace ? to : std::ranges::find(source.morphs, morphs[to].name, &Morph::name) - source.morphs.begin();
      if (from == source.morphs.size()) continue;
      matched = true;
      for (size_t row = 0; row < rows; ++row)
        values[row * morphs.size() + to] = track.values[row * source.morphs.size() + from];
    }
    track.values = std::move(values);
    return matched;
  }

  const Document& motion_;
  const Document& model_;
  std::vector<int> matches_;
  RestPose from_, to_;
};

}  // namespace

Clip bindByName(const Clip& source, const Document& motion, const Document& model, std::set<std::string>& lost) {
  MotionBinder binder(motion, model);
  Clip clip = binder.bind(source);
  lost.merge(binder.lost);
  return clip;
}

}  // namespace meshkiln
