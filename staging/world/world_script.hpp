// A world as a job file describes it, and the step from there to a World.
#pragma once

#include "staging/view_settings.hpp"
#include "staging/world/mesh_actor.hpp"
#include "staging/world/shapes.hpp"
#include "staging/world/world.hpp"

namespace meshkiln {

/// The most actors that a world may have at one time.
inline constexpr uint32_t kMaxActors = 1000000;

/// Each actor picks a value between the two, evenly.
template <class Value>
struct Spread {
  Value low{}, high = low;
};

struct SpinScript {
  Spread<g3::vec3f> axis{{0, 1, 0}};
  Spread<float> angle, velocity, acceleration;
};

struct NodeScript {
  std::string pattern;
  bool hide = false;
  std::optional<SpinScript> spin;
};

/// One actor, `count` of them, or what an emitter spawns.
struct ActorScript {
  std::string pointer;  ///< Its place in the job file.
  std::filesystem::path model;
  std::optional<BuiltInShape> shape;
  std::optional<g3::colorf> color;
  std::optional<std::string> variant;

  Spread<g3::vec3f> position, velocity, acceleration;
  SpinScript rotation;
  Spread<float> scale{1};
  Spread<g3::vec3f> stretch{{1, 1, 1}};
  Spread<float> birth;
  std::optional<Spread<float>> lifetime;
  Ramp grow, shrink;

  std::optional<std::string> clip;
  Spread<float> speed{1}, offset;
  bool loop = true;
  std::vector<NodeScript> nodes;

  std::optional<int> shading;
  std::optional<render::Culling> culling;
  std::optional<bool> wireframe;

  uint32_t count = 1;
  uint32_t columns = 0;  ///< Of the grid, centred on `position`, in which the copies stand; 0 for none.
  float spacing = 1;     ///< Of that grid, in metres.
};

struct EmitterScript {
  Emitter timing;  ///< Without `spawn`.
  ActorScript actor;
};

struct WorldScript {
  std::string file;
  std::string text;  ///< As JSON, for a fingerprint.
  std::string name;
  double duration = 0;
  std::vector<EmitterScript> emitters;  ///< Placed actors are those of an emitter with no interval.
  std::vector<CameraKey> camera;
};

/// Loads each mesh once. What an actor's script leaves open comes from `view`.
std::unique_ptr<Stage> stageWorld(const WorldScript& script, const ViewSettings& view, const ImportSettings& import,
                                  const DiagnosticSink& warn);

}  // namespace meshkiln
