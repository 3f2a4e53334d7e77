// A Document's nodes at one moment of a clip, for the steps that bake new tracks from old ones.
#pragma once

#include "pipeline/document/hierarchy.hpp"
#include "pipeline/document/keys.hpp"

namespace meshkiln {

class NodePoses {
 public:
  /// At rest. The document's nodes must not change meanwhile.
  explicit NodePoses(const Document& document);

  void rest();
  void sample(const Clip& clip, float seconds);
  /// Works out `world` again from `local`, for one node or for all.
  void update(int node) { world[node] = worldFromParent(node) * local[node].matrix(); }
  void updateAll();

  mat4f worldFromParent(int node) const {
    return hierarchy.parents[node] == kNone ? mat4f::identity() : world[hierarchy.parents[node]];
  }
  vec3f position(int node) const { return world[node].column(3); }
  bool isAbove(int ancestor, int node) const;

  /// Each changes one part of the node's own transform, and updates it alone. `axes` may be scaled or mirrored.
  void turnTo(int node, const mat4f& axes);
  void turnBy(int node, quatf inWorld) { turnTo(node, mat4f::rotation(inWorld) * world[node]); }
  void moveTo(int node, vec3f inWorld);

  const Hierarchy hierarchy;
  std::vector<g3::Transform> local;
  std::vector<mat4f> world;

 private:
  std::vector<g3::Transform> rest_;
};

/// Records some nodes' transforms frame by frame, as tracks that replace any which the clip has for them.
class PoseRecorder {
 public:
  PoseRecorder(std::span<const int> turned, std::span<const int> moved);
  void add(float seconds, const NodePoses& poses);
  void finish(Document& document, Clip& clip);

 private:
  struct Entry {
    int node;
    TrackTarget target;
    KeyRecorder<Track> keys;
    quatf last = quatf::identity();
  };
  std::vector<Entry> entries_;
};

/// The shortest turn from one direction to another.
quatf turnBetween(vec3f from, vec3f to);

/// From 0 to `duration`, at most 1 / `rate` seconds apart.
std::vector<float> frameTimes(float duration, float rate);

}  // namespace meshkiln
