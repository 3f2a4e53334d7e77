#include "staging/world/world_script.hpp"

#include <fmt/core.h>

#include <map>

namespace meshkiln {
namespace {

float pick(const Spread<float>& spread, Random& random) { return random.between(spread.low, spread.high); }

g3::vec3f pick(const Spread<g3::vec3f>& spread, Random& random) {
  const auto& [low, high] = spread;
  return {random.between(low.x, high.x), random.between(low.y, high.y), random.between(low.z, high.z)};
}

Spin pick(const SpinScript& spin, Random& random) {
  return {pick(spin.axis, random), pick(spin.angle, random), pick(spin.velocity, random),
          pick(spin.acceleration, random)};
}

g3::vec3f placeInGrid(const ActorScript& script, uint32_t index) {
  if (script.columns == 0) return {};
  const auto centred = [](uint32_t place, uint32_t places) {
    return static_cast<float>(place) - static_cast<float>(places - 1) / 2;
  };
  const uint32_t rows = (script.count + script.columns - 1) / script.columns;
  return g3::vec3f{centred(index % script.columns, script.columns), 0, centred(index / script.columns, rows)} *
         script.spacing;
}

/// Makes the actors of one script. The order in which it draws random numbers is part of the job format.
class ActorFactory {
 public:
  ActorFactory(ActorScript script, const LoadedModel& mesh, const AppearanceSettings& usual)
      : script_(std::move(script)) {
    common_.mesh = &mesh;
    common_.style = styleOf(usual.look, mesh.usualShading());
    common_.style.mode = script_.shading.value_or(common_.style.mode);
    common_.style.culling = script_.culling.value_or(common_.style.culling);
    common_.style.wireframe = script_.wireframe.value_or(common_.style.wireframe);
    common_.playback = {.clip = resolveClip(mesh.model(), {script_.clip}, mesh.name), .loop = script_.loop};
    std::vector<std::string> hidden;
    for (const NodeScript& node : script_.nodes) {
      if (node.hide) hidden.push_back(node.pattern);
      if (node.spin) addSpin(mesh, node.pattern, *node.spin);
    }
    if (!hidden.empty()) common_.hiddenNodes = mesh.nodesUnder(hidden);
  }

  std::unique_ptr<Actor> operator()(Random& random, uint32_t index) const {
    auto actor = std::make_unique<MeshActor>(common_);
    actor->motion = {pick(script_.position, random) + placeInGrid(script_, index),
                     pick(script_.velocity, random),
                     pick(script_.acceleration, random),
                     pick(script_.rotation, random),
                     pick(script_.stretch, random),
                     script_.grow,
                     script_.shrink};
    actor->motion.scale = actor->motion.scale * pick(script_.scale, random);
    actor->birth = pick(script_.birth, random);
    const float lifetime = pick(script_.lifetime.value_or(Spread<float>()), random);
    if (script_.lifetime) actor->lifetime = lifetime;
    actor->playback.speed = pick(script_.speed, random);
    actor->playback.offset = pick(script_.offset, random);
    for (const auto& [node, spin] : spins_) actor->nodeSpins.push_back({node, pick(spin, random)});
    return actor;
  }

 private:
  /// Only the topmost of the nodes that match turn; their children go with them.
  void addSpin(const LoadedModel& mesh, const std::string& pattern, const SpinScript& spin) {
    const std::vector<uint8_t> under = mesh.nodesUnder({&pattern, 1});
    for (int node = 0; node < std::ssize(under); ++node) {
      const int32_t parent = mesh.model().nodes[node].parent;
      if (under[node] != 0 && (parent == g3::kAbsent || under[parent] == 0)) spins_.emplace_back(node, spin);
    }
  }

  ActorScript script_;
  MeshActor common_;
  std::vector<std::pair<int, SpinScript>> spins_;
};

/// Vertices and triangles of one appearance, as the limit on instanced elements counts them.
double elementsOf(const g3::Model& model) {
  double elements = 0;
  for (const g3::NodeRecord& node : model.nodes)
    if (node.mesh != g3::kAbsent)
      for (const g3::PrimitiveRecord& primitive : model.primitives[model.meshes[node.mesh].primitives])
        elements += std::max(primitive.vertexCount, primitive.indexCount / static_cast<uint32_t>(primitive.topology));
  return elements;
}

void checkSuitsWorld(const WorldScript& script, const ViewSettings& view) {
  const AppearanceSettings& asked = view.appearance;
  if (asked.pose.animation || asked.pose.scene || asked.variant || asked.camera || asked.follow || asked.skeleton ||
      !asked.hide.empty() || !asked.only.empty() || !view.clips.empty() || !view.variants.empty())
    throw callError(
        "animation, clips, scene, variant, variants, camera, follow, skeleton, hide and only are for one model",
        R"(Use an actor's "clip", "variant" and "nodes")");
  if (!script.camera.empty() &&
      (view.timing.turntable || view.camera.eye || view.camera.lookAt || view.camera.orthographic ||
       view.camera.distance || view.camera.pixelsPerMetre || view.camera.views.kind != ViewsSettings::Kind::One))
    throw callError("a world with camera keys cannot take turntable, eye, look-at, orthographic, distance or views");
}

}  // namespace

std::unique_ptr<Stage> stageWorld(const WorldScript& script, const ViewSettings& view, const ImportSettings& import,
                                  const DiagnosticSink& warn) {
  checkSuitsWorld(script, view);
  auto world = std::make_unique<World>(script.duration);
  world->setCamera(script.camera);
  std::map<std::pair<std::filesystem::path, std::optional<std::string>>, const LoadedModel*> models;
  const auto meshOf = [&](const ActorScript& actor) {
    const PrepareSettings settings{actor.variant, view.appearance.color, /*keepsOrigin=*/true};
    if (actor.shape) return world->keep(prepareModel(makeShape(*actor.shape, actor.color), {}, settings));
    const LoadedModel*& model = models[{actor.model.lexically_normal(), actor.variant}];
    return model = model != nullptr ? model : world->keep(loadModel(actor.model, import, warn, settings));
  };
  double elements = 0;
  for (const auto& [timing, actor] : script.emitters) {
    Emitter emitter = timing;
    try {
      const LoadedModel& mesh = *meshOf(actor);
      elements += elementsOf(mesh.model()) * timing.mostAlive();
      emitter.spawn = ActorFactory(actor, mesh, view.appearance);
    } catch (const Error& error) {
      if (error.fault() != Fault::Call) throw;
      const Diagnostic& cause = error.diagnostic();
      throw Error(Fault::Call, {.file = script.file,
                                .pointer = actor.pointer,
                                .message = (cause.file.empty() ? "" : cause.file + ": ") + cause.message,
                                .remedy = cause.remedy});
    }
    world->add(std::move(emitter));
  }
  if (elements > static_cast<double>(import.limits.instancedElements))
    throw Error(Fault::Asset,
                {.file = script.file,
                 .message = fmt::format("the actors have {:.0f} elements, past the limit instanced-elements of {}",
                                        elements, import.limits.instancedElements),
                 .remedy = "Raise it with \"limit\""});
  return world;
}

}  // namespace meshkiln
