#include "tasks/options/world_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/image/srgb.hpp"
#include "tasks/options/color.hpp"
#include "tasks/options/look_options.hpp"

namespace meshkiln {
namespace {

constexpr double kLargest = 1e9;

class WorldReader {
 public:
  explicit WorldReader(const SettingsFile& file) : file_(file) {}

  WorldScript read(const Item& item) const {
    expect(item, {"name", "duration", "seed", "actors", "emitters", "camera"});
    WorldScript world{file_.name(), item.json().dump(), item["name"] ? file_.text(item["name"]) : "world",
                      number(item["duration"], 0)};
    if (world.name.find_first_of(std::string_view("/\\\0", 3)) != std::string::npos ||
        world.name.find_first_not_of('.') == std::string::npos)
      file_.fail(item["name"], "the name must be fit for a file, with no folders");
    const uint64_t seed = whole(item["seed"], 0, 0);
    for (const Item& entry : file_.array(item["actors"])) {
      const ActorScript script = actor(entry);
      world.emitters.push_back({{.interval = 0, .count = script.count}, script});
    }
    for (const Item& entry : file_.array(item["emitters"])) world.emitters.push_back(emitter(entry, world.duration));
    double alive = 0;
    for (size_t i = 0; i < world.emitters.size(); ++i) {
      Emitter& timing = world.emitters[i].timing;
      timing.seed += (seed << 32) + (i << 48);
      alive += timing.mostAlive();
    }
    if (alive > kMaxActors)
      file_.fail(item, fmt::format("{:.0f} actors at once is past the limit of {}", alive, kMaxActors));
    if (world.emitters.empty()) file_.fail(item, "the world has no actors and no emitters");
    for (const Item& key : file_.array(item["camera"])) addCameraKey(key, world.camera);
    return world;
  }

 private:
  void expect(const Item& object, std::initializer_list<std::string_view> keys) const {
    file_.expectKeys(object, keys);
  }

  double number(const Item& item, double low = -kLargest, double high = kLargest) const {
    if (!item.json().is_number() || item.number() < low || item.number() > high)
      file_.fail(item, fmt::format("there must be a number from {:g} to {:g} here", low, high));
    return item.number();
  }

  uint32_t whole(const Item& item, int low, uint32_t fallback) const {
    if (item && item.index() < low) file_.fail(item, fmt::format("this must be a whole number from {} up", low));
    return item ? static_cast<uint32_t>(item.index()) : fallback;
  }

  void read(const Item& item, float& value) const { value = static_cast<float>(number(item)); }

  void read(const Item& item, g3::vec3f& value) const {
    if (!item.json().is_array() || item.size() != 3) file_.fail(item, "there must be an array of three numbers here");
    read(item.at(0), value.x), read(item.at(1), value.y), read(item.at(2), value.z);
  }

  template <class Value>
  void read(const Item& item, Spread<Value>& spread) const {
    if (!item) return;
    const bool random = item.json().is_object();
    if (random) expect(item, {"min", "max"});
    read(random ? item["min"] : item, spread.low);
    read(random ? item["max"] : item, spread.high);
  }

  /// What `parse` makes of a string, with its fault placed in the file.
  template <class Parse>
  void parseText(const Item& item, const Parse& parse) const {
    if (!item) return;
    const std::string text = file_.text(item);
    try {
      parse(text);
    } catch (const Error& error) {
      file_.fail(item, error.diagnostic().message);
    }
  }

  Easing easing(const Item& item) const {
    const std::vector<std::string_view> names(easingNames().begin(), easingNames().end());
    return item ? easingAt(file_.choice(item, names)) : Easing();
  }

  Ramp ramp(const Item& item) const {
    if (!item) return {};
    expect(item, {"duration", "easing"});
    return {static_cast<float>(number(item["duration"], 0)), easing(item["easing"])};
  }

  SpinScript spin(const Item& item) const {
    expect(item, {"axis", "angle", "velocity", "acceleration"});
    SpinScript script;
    read(item["axis"], script.axis);
    if (script.axis.low == script.axis.high && g3::length(script.axis.low) == 0)
      file_.fail(item["axis"], "the axis has no direction");
    read(item["angle"], script.angle);
    read(item["velocity"], script.velocity);
    read(item["acceleration"], script.acceleration);
    return script;
  }

  void readMesh(const Item& item, ActorScript& script) const {
    if (item.has("model") == item.has("shape")) file_.fail(item, R"(an actor needs either "model" or "shape")");
    if (item.has("model"))
      script.model = std::filesystem::path(file_.name()).parent_path() / file_.pathText(item["model"]);
    if (item.has("shape")) script.shape = static_cast<BuiltInShape>(file_.choice(item["shape"], kShapeNames));
    if (item["color"] && !script.shape) file_.fail(item["color"], "only a shape takes a colour");
    parseText(item["color"], [&](const std::string& text) {
      const auto [red, green, blue] = parseRgb(text);
      script.color = {linearFromSrgb(red / 255.0), linearFromSrgb(green / 255.0), linearFromSrgb(blue / 255.0), 1};
    });
    if (item["variant"]) script.variant = file_.text(item["variant"]);
    parseText(item["shading"], shadingOption(script.shading).set);
    if (item["cull"]) parseText(item["cull"], cullOption(script.culling.emplace()).set);
    if (item["wireframe"]) script.wireframe = file_.flag(item["wireframe"]);
  }

  void readMotion(const Item& item, ActorScript& script) const {
    read(item["position"], script.position);
    read(item["velocity"], script.velocity);
    read(item["acceleration"], script.acceleration);
    if (item["rotation"]) script.rotation = spin(item["rotation"]);
    if (item["scale"].json().is_array() || item["scale"]["min"].json().is_array())
      read(item["scale"], script.stretch);
    else
      read(item["scale"], script.scale);
    read(item["birth"], script.birth);
    if (item["lifetime"]) {
      read(item["lifetime"], script.lifetime.emplace());
      if (std::min(script.lifetime->low, script.lifetime->high) <= 0)
        file_.fail(item["lifetime"], "a lifetime must be more than 0");
    }
    script.grow = ramp(item["grow"]);
    script.shrink = ramp(item["shrink"]);
    if (item["shrink"] && !script.lifetime)
      file_.fail(item["shrink"], "an actor shrinks at the end of its life, so it needs a lifetime");
  }

  void readPose(const Item& item, ActorScript& script) const {
    if (const Item clip = item["clip"]) {
      const bool detailed = clip.json().is_object();
      if (detailed) expect(clip, {"name", "speed", "offset", "loop"});
      const Item name = detailed ? clip["name"] : clip;
      script.clip = name.index() >= 0 ? std::to_string(name.index()) : file_.text(name);
      read(clip["speed"], script.speed);
      read(clip["offset"], script.offset);
      if (clip["loop"]) script.loop = file_.flag(clip["loop"]);
    }
    for (const std::string& pattern : file_.keys(item["nodes"])) {
      const Item node = item["nodes"][pattern];
      expect(node, {"hide", "spin"});
      script.nodes.push_back({pattern, node["hide"] && file_.flag(node["hide"]),
                              node["spin"] ? std::optional(spin(node["spin"])) : std::nullopt});
    }
  }

  ActorScript actor(const Item& item) const {
    expect(item, {"model",    "shape",    "color",        "variant",  "shading", "cull",  "wireframe",
                  "position", "velocity", "acceleration", "rotation", "scale",   "birth", "lifetime",
                  "grow",     "shrink",   "clip",         "nodes",    "count",   "grid"});
    ActorScript script{item.pointer()};
    readMesh(item, script);
    readMotion(item, script);
    readPose(item, script);
    script.count = whole(item["count"], 1, 1);
    if (const Item grid = item["grid"]) {
      expect(grid, {"columns", "spacing"});
      script.columns = whole(grid["columns"], 1, static_cast<uint32_t>(std::ceil(std::sqrt(script.count))));
      read(grid["spacing"], script.spacing);
    }
    return script;
  }

  EmitterScript emitter(const Item& item, double duration) const {
    expect(item, {"interval", "start", "count", "seed", "actor"});
    EmitterScript script{{item["start"] ? number(item["start"]) : 0, number(item["interval"], 1e-6)},
                         actor(item["actor"])};
    for (const std::string_view key : {"count", "grid"})
      if (item["actor"].has(key)) file_.fail(item["actor"][key], "an emitter spawns one actor at a time");
    Emitter& timing = script.timing;
    const double spawns = std::max(std::floor((duration - timing.start) / timing.interval) + 1, 0.0);
    timing.count = whole(item["count"], 1, static_cast<uint32_t>(std::min<double>(spawns, INT32_MAX)));
    timing.seed = whole(item["seed"], 0, 0);
    const auto most = [](const Spread<float>& spread) { return double{std::max(spread.low, spread.high)}; };
    timing.longestStay = script.actor.lifetime ? most(script.actor.birth) + most(*script.actor.lifetime) : HUGE_VAL;
    if (std::min(script.actor.birth.low, script.actor.birth.high) < 0)
      file_.fail(item["actor"]["birth"], "an actor cannot be born before it is spawned");
    return script;
  }

  /// A key takes what it leaves out from the one before.
  void addCameraKey(const Item& item, std::vector<CameraKey>& keys) const {
    expect(item, {"time", "eye", "look-at", "fov", "easing"});
    CameraKey key = keys.empty() ? CameraKey() : keys.back();
    if (item["time"]) key.time = number(item["time"]);
    if (!keys.empty() && key.time <= keys.back().time)
      file_.fail(item["time"], "each key needs a later time than the one before");
    if (item["eye"] || keys.empty()) read(item["eye"], key.eye);
    if (item["look-at"]) read(item["look-at"], key.lookAt);
    if (key.eye == key.lookAt) file_.fail(item, "the eye and the look-at point are the same");
    if (item["fov"]) key.fov = static_cast<float>(number(item["fov"], 0.01, 179));
    key.easing = easing(item["easing"]);
    keys.push_back(key);
  }

  const SettingsFile& file_;
};

}  // namespace

WorldScript readWorld(const SettingsFile& file, const Item& world) { return WorldReader(file).read(world); }

}  // namespace meshkiln
