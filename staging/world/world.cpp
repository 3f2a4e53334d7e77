#include "staging/world/world.hpp"

#include <cmath>

namespace meshkiln {
namespace {

void drawIfAlive(const Actor& actor, render::DrawList& list, double sinceSpawn, uint32_t id) {
  const double age = sinceSpawn - actor.birth;
  if (age >= 0 && age < actor.lifetime) actor.draw(list, age, id);
}

/// From the first actor that may be alive to the one after the last.
std::pair<uint32_t, uint32_t> candidatesOf(const Emitter& emitter, double seconds) {
  if (emitter.interval == 0) return {0, emitter.count};
  const auto indexAt = [&](double time, double spare) {
    return static_cast<uint32_t>(
        std::clamp<double>(std::floor((time - emitter.start) / emitter.interval) + spare, 0, emitter.count));
  };
  return {indexAt(seconds - emitter.longestStay, 0), indexAt(seconds, 2)};
}

}  // namespace

void World::addTo(render::DrawList& list, double seconds) const {
  // --time is a float. Rounding a frame's time alike makes the two agree.
  seconds = static_cast<float>(seconds);
  uint32_t id = 0;
  for (const std::unique_ptr<Actor>& actor : actors_) drawIfAlive(*actor, list, seconds, id++);
  for (const Emitter& emitter : emitters_) {
    for (auto [index, end] = candidatesOf(emitter, seconds); index < end; ++index) {
      Random random(emitter.seed, index);
      drawIfAlive(*emitter.spawn(random, index), list, seconds - (emitter.start + index * emitter.interval),
                  id + index);
    }
    id += emitter.count;
  }
}

std::optional<render::Camera> World::cameraAt(double seconds) const {
  if (camera_.empty()) return std::nullopt;
  return cameraAlong(camera_, static_cast<float>(seconds));
}

std::vector<std::filesystem::path> World::sources() const {
  std::vector<std::filesystem::path> files;
  for (const auto& mesh : meshes_) files.insert(files.end(), mesh->sources.begin(), mesh->sources.end());
  return files;
}

}  // namespace meshkiln
