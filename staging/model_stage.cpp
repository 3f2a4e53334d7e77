#include "staging/model_stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/bake/host_pose.hpp"

namespace meshkiln {
namespace {

/// Lights elsewhere still shine on what `only` keeps.
std::vector<uint8_t> hiddenNodesOf(const LoadedModel& loaded, const AppearanceSettings& settings) {
  std::vector<uint8_t> hidden = loaded.nodesUnder(settings.hide);
  const std::vector<uint8_t> kept = loaded.nodesUnder(settings.only);
  for (size_t i = 0; i < kept.size() && !settings.only.empty(); ++i)
    if (kept[i] == 0 && loaded.model().nodes[i].mesh != g3::kAbsent) hidden[i] = 1;
  return hidden;
}

class ModelStage : public Stage {
 public:
  ModelStage(std::shared_ptr<const LoadedModel> loaded, const AppearanceSettings& settings, int clip,
             const SeenParts& seen)
      : loaded_(std::move(loaded)),
        model_(loaded_->model()),
        clip_(clip),
        hidden_(hiddenNodesOf(*loaded_, settings)),
        instance_{.scene = resolveScene(model_, settings.pose, loaded_->name),
                  .style = styleOf(settings.look, loaded_->usualShading()),
                  .hidden = hidden_,
                  .skeleton = settings.skeleton,
                  .clip = clip} {
    for (const auto& [part, box] : seen.boxes) seenBoxes_[{part.first, &loaded_->prepared.geometry(part.second)}] = box;
    if (settings.camera) cameraNode_ = findCamera(*settings.camera);
    if (settings.follow && clip_ != g3::kAbsent) findTravellingNode();
  }

  void addTo(render::DrawList& list, double seconds) const override {
    render::Instance instance = instance_;
    instance.seconds = static_cast<float>(seconds);
    HostPose pose(model_, clip_, instance.seconds);
    instance.worldFromModel = withoutTravel(pose);
    loaded_->prepared.addTo(list, pose.view(), instance);
  }

  Outline outlineAt(double seconds) const override {
    Outline outline = Stage::outlineAt(seconds);
    std::erase_if(outline.list.draws, [&](const render::Draw& draw) {
      const auto seen = seenBoxes_.find({draw.objectId, draw.geometry});
      if (seen == seenBoxes_.end()) return false;
      for (int i = 0; i < 8 && !seen->second.empty(); ++i)
        outline.points.push_back(draw.worldFromLocal.transformPoint(seen->second.corner(i)));
      return true;
    });
    return outline;
  }

  std::optional<render::Camera> cameraAt(double seconds) const override {
    if (cameraNode_ == g3::kAbsent) return std::nullopt;
    const HostPose pose(model_, clip_, static_cast<float>(seconds));
    const g3::mat4f world = withoutTravel(pose) * pose.world[cameraNode_];
    // glTF has a camera ignore the scale of its node.
    const g3::vec3f back = g3::normalize(world.column(2)), right = g3::normalize(g3::cross(world.column(1), back));
    const g3::Lens lens = g3::lensAt(model_, cameraNode_, clip_, static_cast<float>(seconds));
    return render::Camera{g3::mat4f::fromColumns(right, g3::cross(back, right), back, world.column(3)), lens};
  }

  double duration() const override { return clip_ == g3::kAbsent ? 0 : model_.clips[clip_].duration; }
  std::vector<std::filesystem::path> sources() const override { return loaded_->sources; }

 private:
  /// A camera goes by its own name or its node's.
  int32_t findCamera(const std::string& choice) const {
    std::vector<int32_t> nodes;
    for (const int32_t node : model_.links[model_.scenes[instance_.scene].nodes])
      if (model_.nodes[node].camera != g3::kAbsent) nodes.push_back(node);
    std::ranges::stable_sort(nodes, {}, [&](int32_t node) { return model_.nodes[node].camera; });
    std::vector<std::string> names;
    for (const int32_t node : nodes) {
      const std::string nodeName = model_.nameOf(model_.nodes[node]);
      const std::string ownName = model_.nameOf(model_.cameras[model_.nodes[node].camera]);
      names.push_back(ownName.empty() || nodeName == choice ? nodeName : ownName);
    }
    return nodes[resolveChoice(names, choice, "camera", loaded_->name)];
  }

  /// The root of the motion is the node nearest the scene's root that strays about as far as any translated node does.
  void findTravellingNode() {
    constexpr int kSteps = 32;
    const HostPose start(model_, clip_, 0);
    std::vector<float> travel(model_.nodes.size());
    for (int step = 1; step <= kSteps; ++step) {
      const HostPose pose(model_, clip_, model_.clips[clip_].duration * static_cast<float>(step) / kSteps);
      for (const g3::TrackRecord& track : model_.tracks[model_.clips[clip_].tracks]) {
        if (track.target != g3::TrackTarget::Translation || model_.nodes[track.node].camera != g3::kAbsent) continue;
        const g3::vec3f moved = pose.world[track.node].column(3) - start.world[track.node].column(3);
        travel[track.node] = std::max(travel[track.node], std::hypot(moved.x, moved.z));
      }
    }
    const float farthest = travel.empty() ? 0 : std::ranges::max(travel);
    const auto* found =
        std::ranges::find_if(model_.nodeOrder, [&](int32_t node) { return travel[node] > farthest / 2; });
    if (found == model_.nodeOrder.end()) return;
    travellingNode_ = *found;
    travelStart_ = start.world[*found].column(3);
  }

  /// Moving the model back, rather than the camera along, keeps the ground under it.
  g3::mat4f withoutTravel(const HostPose& pose) const {
    if (travellingNode_ == g3::kAbsent) return g3::mat4f::identity();
    const g3::vec3f back = travelStart_ - pose.world[travellingNode_].column(3);
    return g3::mat4f::translation(back.x, 0, back.z);
  }

  std::shared_ptr<const LoadedModel> loaded_;
  const g3::Model& model_;
  int clip_;
  std::vector<uint8_t> hidden_;
  render::Instance instance_;
  std::map<std::pair<uint32_t, const render::Geometry*>, render::Box> seenBoxes_;
  int32_t cameraNode_ = g3::kAbsent;
  int32_t travellingNode_ = g3::kAbsent;
  g3::vec3f travelStart_{};
};

}  // namespace

std::unique_ptr<Stage> stageModel(std::shared_ptr<const LoadedModel> model, const AppearanceSettings& settings,
                                  int clip, const SeenParts& seen) {
  return std::make_unique<ModelStage>(std::move(model), settings, clip, seen);
}

SeenParts seenPartsOf(const LoadedModel& model, const AppearanceSettings& settings, const DiagnosticSink& warn) {
  SeenParts seen = findSeenParts(model.prepared, resolveScene(model.model(), settings.pose, model.name),
                                 hiddenNodesOf(model, settings));
  const auto tell = [&](const std::string& what) {
    if (warn)
      warn({"RENDER_LEFT_OUT", Severity::Warning, model.name, "", fmt::format("the camera is not fitted to {}", what),
            "Give --framing all to have everything in the frame"});
  };
  if (seen.strays > 0)
    tell(fmt::format("{} stray point{} far from the rest", seen.strays, seen.strays == 1 ? "" : "s"));
  if (seen.faintParts) tell("wide surfaces that are all but clear");
  return seen;
}

}  // namespace meshkiln
