#include "pipeline/motion/physics.hpp"

#include <fmt/core.h>

namespace meshkiln {
namespace {

/// Before the first frame the model moves from rest into its pose, so that no body starts inside another, and waits.
constexpr int kEnteringSteps = 60, kSettlingSteps = 180;
constexpr int kStepsInKey = 2;

void bakeClip(Document& document, Clip& clip, ImportContext& context) {
  const Rigging& rigging = document.rigging;
  const auto steps =
      static_cast<uint64_t>(std::ceil(std::min(clip.duration * Simulation::kStepsPerSecond - 0.01f, 1e12f)));
  context.reserveDecoded(steps / kStepsInKey * (rigging.bodies.size() + rigging.springs.size()) * sizeof(g3::Transform),
                         "/animations");
  NodePoses poses(document), first(document);
  const std::vector<g3::Transform> rest = poses.local;
  first.sample(clip, 0);
  const std::unique_ptr<Simulation> simulation =
      rigging.springs.empty() ? simulateBodies(rigging, poses) : simulateSprings(rigging, poses);

  for (int step = 1; step <= kEnteringSteps + kSettlingSteps; ++step) {
    const float share = std::min(static_cast<float>(step) / kEnteringSteps, 1.0f),
                eased = share * share * (3 - 2 * share);
    for (size_t i = 0; i < rest.size(); ++i)
      poses.local[i] = {lerp(rest[i].translation, first.local[i].translation, eased),
                        slerp(rest[i].rotation, first.local[i].rotation, eased), first.local[i].scale};
    poses.updateAll();
    simulation->step(poses);
  }
  PoseRecorder recorder(simulation->turned, simulation->moved);
  recorder.add(0, poses);
  for (uint64_t step = 1; step <= steps; ++step) {
    const float seconds = std::min(static_cast<float>(step) / Simulation::kStepsPerSecond, clip.duration);
    poses.sample(clip, seconds);
    simulation->step(poses);
    if (step % kStepsInKey == 0 || step == steps) recorder.add(seconds, poses);
  }
  recorder.finish(document, clip);
}

}  // namespace

void bakePhysics(Document& document, ImportContext& context) {
  const Rigging& rigging = document.rigging;
  const size_t bodies =
      rigging.bodies.size() - std::ranges::count(rigging.bodies, RigidBody::Drive::ByNode, &RigidBody::drive);
  if (document.clips.empty() || bodies + rigging.springs.size() == 0) return;
  if (!context.settings.physics) {
    context.findings.add(Code::PHYSICS_OFF, "/physics",
                         fmt::format("physics is off, so {} parts, such as hair and clothes, follow their bones",
                                     bodies + rigging.springs.size()));
    return;
  }
  for (Clip& clip : document.clips) bakeClip(document, clip, context);
}

}  // namespace meshkiln
