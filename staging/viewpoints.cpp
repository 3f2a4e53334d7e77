#include "staging/viewpoints.hpp"

#include <numbers>

#include "staging/world/emitter.hpp"

namespace meshkiln {
namespace {

/// FNV-1a, which unlike std::hash is the same with every standard library.
uint64_t hashOfName(std::string_view name) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

/// Even steps of `height`, from -1 to 1, cut a sphere into bands of equal area.
float elevationAt(double height) { return static_cast<float>(std::asin(height) * 180 / std::numbers::pi); }

Heading headingOfView(const CameraSettings& settings, int index, Random& random) {
  const ViewsSettings& views = settings.views;
  const auto turnedBy = [&](double turns) {
    return static_cast<float>(std::fmod(settings.heading.azimuth + 360 * turns, 360));
  };
  const float anyAzimuth = random.between(0, 360), anyHeight = random.between(-1, 1);
  switch (views.kind) {
    case ViewsSettings::Kind::Listed:
      return views.listed[index].heading;
    case ViewsSettings::Kind::Ring:
      return {turnedBy(static_cast<double>(index) / views.count), settings.heading.elevation};
    case ViewsSettings::Kind::Sphere:  // A Fibonacci lattice.
      return {turnedBy(index * (2 - std::numbers::phi)), elevationAt(1 - (2.0 * index + 1) / views.count)};
    case ViewsSettings::Kind::Random:
      return {anyAzimuth, views.elevation.value_or(elevationAt(anyHeight))};
    default:
      return settings.heading;
  }
}

}  // namespace

std::vector<Viewpoint> viewpointsOf(const CameraSettings& settings, std::string_view modelName) {
  std::vector<Viewpoint> viewpoints = settings.views.listed;
  viewpoints.resize(settings.views.count);
  for (int index = 0; index < settings.views.count; ++index) {
    // Every view draws the same four numbers, so that neither the count nor another option changes one.
    Random random(settings.views.seed ^ hashOfName(modelName), index);
    Viewpoint& view = viewpoints[index];
    view.heading = headingOfView(settings, index, random);
    const float share = random.between(0, 1), lightTurn = random.between(0, 2 * g3::kPi);
    if (settings.distance) view.distance = std::lerp(settings.distance->first, settings.distance->second, share);
    if (settings.views.randomLights) view.lightTurn = lightTurn;
  }
  return viewpoints;
}

}  // namespace meshkiln
