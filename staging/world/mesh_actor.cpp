#include "staging/world/mesh_actor.hpp"

#include "pipeline/bake/host_pose.hpp"

namespace meshkiln {
namespace {

/// Turns the world matrices, since a node with a fixed matrix has no rotation of its own to change.
void spinNode(const g3::Model& model, const NodeSpin& turning, double age, HostPose& pose) {
  const g3::mat4f world = pose.world[turning.node];
  if (g3::determinant(world) == 0) return;
  const g3::mat4f turn = world * g3::mat4f::rotation(turning.spin.at(age)) * g3::affineInverse(world);
  // In depth-first order a node's descendants follow it.
  const uint32_t first = model.nodes[turning.node].rank;
  for (uint32_t rank = first; rank < model.nodeOrder.size(); ++rank) {
    const int32_t node = model.nodeOrder[rank], parent = model.nodes[node].parent;
    if (rank > first && (parent == g3::kAbsent || model.nodes[parent].rank < first)) break;
    pose.world[node] = turn * pose.world[node];
  }
}

}  // namespace

float Playback::secondsAt(double age, float duration) const {
  const double seconds = offset + speed * age;
  return static_cast<float>(loop && duration > 0 ? seconds - duration * std::floor(seconds / duration) : seconds);
}

void MeshActor::draw(render::DrawList& list, double age, uint32_t id) const {
  const g3::Model& model = mesh->model();
  const float seconds = playback.clip == g3::kAbsent ? 0 : playback.secondsAt(age, model.clips[playback.clip].duration);
  HostPose pose(model, playback.clip, seconds);
  for (const NodeSpin& turning : nodeSpins) spinNode(model, turning, age, pose);
  const size_t before = list.draws.size();
  mesh->prepared.addTo(list, pose.view(),
                       {.scene = static_cast<int>(model.defaultScene),
                        .worldFromModel = motion.at(age, lifetime).matrix(),
                        .style = style,
                        .hidden = hiddenNodes,
                        .clip = playback.clip,
                        .seconds = seconds});
  for (render::Draw& added : std::span(list.draws).subspan(before)) added.objectId = id;
}

}  // namespace meshkiln
