#include "pipeline/motion/posing.hpp"

#include <set>

namespace meshkiln {

NodePoses::NodePoses(const Document& document) : hierarchy(hierarchyOf(document)), world(document.nodes.size()) {
  for (const Node& node : document.nodes) rest_.push_back(node.matrix ? decompose(*node.matrix) : node.transform);
  rest();
}

void NodePoses::rest() { sample({}, 0); }

void NodePoses::sample(const Clip& clip, float seconds) {
  local = rest_;
  for (const Track& track : clip.tracks) {
    if (track.target == TrackTarget::Translation) local[track.node].translation = sampleOf(track, seconds).vec3();
    if (track.target == TrackTarget::Rotation) local[track.node].rotation = sampleOf(track, seconds).rotation();
    if (track.target == TrackTarget::Scale) local[track.node].scale = sampleOf(track, seconds).vec3();
  }
  updateAll();
}

void NodePoses::updateAll() {
  for (const int node : hierarchy.order) update(node);
}

bool NodePoses::isAbove(int ancestor, int node) const {
  while (node != kNone && node != ancestor) node = hierarchy.parents[node];
  return node != kNone;
}

void NodePoses::turnTo(int node, const mat4f& axes) {
  const vec3f scale = local[node].scale;
  const mat4f unmirror =
      mat4f::scaling(std::copysign(1.0f, scale.x), std::copysign(1.0f, scale.y), std::copysign(1.0f, scale.z));
  const quatf turn = decompose(affineInverse(worldFromParent(node)) * axes * unmirror).rotation;
  if (std::isfinite(dot(turn, turn))) local[node].rotation = turn;
  update(node);
}

void NodePoses::moveTo(int node, vec3f inWorld) {
  const vec3f place = affineInverse(worldFromParent(node)).transformPoint(inWorld);
  if (std::isfinite(dot(place, place))) local[node].translation = place;
  update(node);
}

PoseRecorder::PoseRecorder(std::span<const int> turned, std::span<const int> moved) {
  for (const auto& [nodes, target] : {std::pair(turned, TrackTarget::Rotation), {moved, TrackTarget::Translation}})
    for (const int node : std::set(nodes.begin(), nodes.end()))
      entries_.push_back({node, target, KeyRecorder(Track{node, target})});
}

void PoseRecorder::add(float seconds, const NodePoses& poses) {
  for (Entry& entry : entries_) {
    const g3::Transform& own = poses.local[entry.node];
    if (entry.target == TrackTarget::Translation) {
      entry.keys.add(seconds, numbersOf(own.translation));
      continue;
    }
    const quatf turn = own.rotation;
    entry.last = dot(turn, entry.last) < 0 ? quatf{-turn.x, -turn.y, -turn.z, -turn.w} : turn;
    entry.keys.add(seconds, numbersOf(entry.last));
  }
}

void PoseRecorder::finish(Document& document, Clip& clip) {
  for (Entry& entry : entries_) {
    Node& node = document.nodes[entry.node];
    makeMovable(node);
    std::erase_if(clip.tracks,
                  [&](const Track& track) { return track.node == entry.node && track.target == entry.target; });
    if (entry.target == TrackTarget::Translation)
      entry.keys.finish(numbersOf(node.transform.translation), clip.tracks);
    else
      entry.keys.finish(numbersOf(node.transform.rotation), clip.tracks);
  }
}

quatf turnBetween(vec3f from, vec3f to) {
  const float lengths = length(from) * length(to);
  if (!(lengths > 0) || !std::isfinite(lengths)) return quatf::identity();
  vec3f axis = cross(from, to);
  const float w = lengths + dot(from, to);
  if (w < 1e-6f * lengths)
    axis = cross(from, std::fabs(from.x) < std::fabs(from.y) ? vec3f{1, 0, 0} : vec3f{0, 1, 0}) * length(to);
  return normalize(quatf{axis.x / lengths, axis.y / lengths, axis.z / lengths, w / lengths});
}

std::vector<float> frameTimes(float duration, float rate) {
  std::vector<float> times;
  for (int frame = 0; static_cast<float>(frame) < duration * rate - 0.01f; ++frame)
    times.push_back(static_cast<float>(frame) / rate);
  times.push_back(duration);
  return times;
}

}  // namespace meshkiln
