// What both kinds of track share.
#pragma once

#include <algorithm>

#include "meshkiln/pose.hpp"
#include "pipeline/document/document.hpp"

namespace meshkiln {

/// Numbers in one of the track's values.
template <class AnyTrack>
size_t valueWidth(const AnyTrack& track) {
  return track.values.size() / track.times.size() / (track.interpolation == Interpolation::Cubic ? 3 : 1);
}

/// As the runtime samples it. The track must outlive the result.
template <class AnyTrack>
g3::TrackSample sampleOf(const AnyTrack& track, float seconds) {
  return {{track.times.data(), {0, 1}},
          {track.values.data(), {0, static_cast<uint16_t>(valueWidth(track))}},
          static_cast<uint32_t>(track.times.size()),
          track.interpolation,
          seconds};
}

enum class PropertyOwner : uint8_t { Node, Material, Light, Camera };

constexpr PropertyOwner ownerOf(g3::Property property) {
  if (property == g3::Property::NodeVisible) return PropertyOwner::Node;
  if (property <= g3::Property::MapScale) return PropertyOwner::Material;
  return property <= g3::Property::LightOuterCone ? PropertyOwner::Light : PropertyOwner::Camera;
}

constexpr bool movesMap(g3::Property property) {
  return property >= g3::Property::MapOffset && property <= g3::Property::MapScale;
}

inline size_t countOf(const Document& document, PropertyOwner owner) {
  const size_t counts[] = {document.nodes.size(), document.materials.size(), document.lights.size(),
                           document.cameras.size()};
  return counts[static_cast<size_t>(owner)];
}

/// The weights that a node's morphs have at rest.
inline std::vector<float> restWeightsOf(const Document& document, const Node& node) {
  std::vector<float> weights = node.morphWeights;
  if (weights.empty() && node.mesh != kNone)
    for (const Morph& morph : document.meshes[node.mesh].morphs) weights.push_back(morph.restWeight);
  return weights;
}

/// Readies a node for a track that moves it.
inline void makeMovable(Node& node) {
  if (node.matrix) node.transform = decompose(*std::exchange(node.matrix, std::nullopt));
}

/// Takes a value for every frame, and keeps only the ends of each run of equal ones.
template <class AnyTrack>
class KeyRecorder {
 public:
  explicit KeyRecorder(AnyTrack empty) : track_(std::move(empty)) {}

  void add(float seconds, std::span<const float> value) {
    repeats_ = std::ranges::equal(value, last_) ? repeats_ + 1 : 0;
    if (repeats_ > 1) {
      track_.times.back() = seconds;
      return;
    }
    track_.times.push_back(seconds);
    track_.values.insert(track_.values.end(), value.begin(), value.end());
    last_.assign(value.begin(), value.end());
  }

  /// Leaves out a track that never departs from `rest`.
  void finish(std::span<const float> rest, std::vector<AnyTrack>& tracks) {
    const bool isConstant = track_.times.size() == (repeats_ > 0 ? 2 : 1);
    if (!track_.times.empty() && (!isConstant || !std::ranges::equal(last_, rest))) tracks.push_back(std::move(track_));
  }

 private:
  AnyTrack track_;
  std::vector<float> last_;
  size_t repeats_ = 0;
};

inline std::array<float, 1> numbersOf(float value) { return {value}; }
inline std::array<float, 3> numbersOf(vec3f v) { return {v.x, v.y, v.z}; }
inline std::array<float, 4> numbersOf(quatf q) { return {q.x, q.y, q.z, q.w}; }

}  // namespace meshkiln
