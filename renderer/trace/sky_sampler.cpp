#include "renderer/trace/sky_sampler.hpp"

#include <algorithm>
#include <numeric>

#include "renderer/light/sky_filter.hpp"
#include "renderer/trace/sequence.hpp"

namespace meshkiln::render {

namespace {

constexpr int kCells = SkySampler::kSide * SkySampler::kSide;
/// The grid covers the square from -1 to 1. A cell's solid angle is this over the cube of its point's length.
constexpr float kCellArea = 4.0f / kCells;

/// `x` and `y` are in cells. +Y is the middle of the grid and -Y its corners.
g3::vec3f pointOnOctahedron(float x, float y) {
  const float u = x * (2.0f / SkySampler::kSide) - 1, v = y * (2.0f / SkySampler::kSide) - 1,
              height = 1 - std::fabs(u) - std::fabs(v);
  if (height >= 0) return {u, height, v};
  return {std::copysign(1 - std::fabs(v), u), height, std::copysign(1 - std::fabs(u), v)};
}

/// The cell at a step of Morton's curve.
int cellAtStep(uint32_t step) {
  const auto everyOtherBit = [](uint32_t bits) {
    bits &= 0x5555;
    bits = (bits | bits >> 1) & 0x3333;
    bits = (bits | bits >> 2) & 0x0F0F;
    return static_cast<int>((bits | bits >> 4) & 0xFF);
  };
  return everyOtherBit(step >> 1) * SkySampler::kSide + everyOtherBit(step);
}

g3::vec3f pointInCell(int cell, float x, float y) {
  const int column = cell % SkySampler::kSide, row = cell / SkySampler::kSide;
  return pointOnOctahedron(static_cast<float>(column) + x, static_cast<float>(row) + y);
}

float cubedLength(g3::vec3f point) { return g3::dot(point, point) * g3::length(point); }

/// A cell takes a share of its neighbours' light, as a filtered lookup in it does. Some of the mean is then taken off:
/// rays that follow the surface's own lobes find an even sky better (Karlik et al. 2019).
Buffer<float> cellWeights(std::span<const g3::vec3f> points, std::span<const g3::vec3f> radiance) {
  constexpr float kBleed = 0.05f, kEvenShare = 0.8f, kKept = 0.1f;
  const auto brightness = [&](int cell) {
    const g3::vec3f color = radiance[std::clamp(cell, 0, kCells - 1)];
    return color.x + color.y + color.z;
  };
  Buffer<float> weights(kCells);
  double flux = 0;
  for (int cell = 0; cell < kCells; ++cell) {
    weights[cell] = kCellArea / cubedLength(points[cell]);
    flux += brightness(cell) * weights[cell];
  }
  const auto mean = static_cast<float>(flux / (4 * g3::kPi));
  for (int cell = 0; cell < kCells; ++cell) {
    const float around = std::max({brightness(cell - 1), brightness(cell + 1), brightness(cell - SkySampler::kSide),
                                   brightness(cell + SkySampler::kSide)});
    const float light = std::max(brightness(cell), kBleed * around);
    weights[cell] *= std::max(light - kEvenShare * mean, kKept * light) + 1e-12f;
  }
  return weights;
}

/// Squares of 8x8 cells, each at its own centre of light.
std::vector<SkyPatch> patchesOf(std::span<const g3::vec3f> radiance) {
  constexpr uint32_t kCellsInPatch = 64;
  std::vector<SkyPatch> patches(kCells / kCellsInPatch);
  for (uint32_t step = 0; step < kCells; ++step) {
    const int cell = cellAtStep(step);
    const g3::vec3f point = pointInCell(cell, 0.5f, 0.5f);
    const float solidAngle = kCellArea / cubedLength(point);
    SkyPatch& patch = patches[step / kCellsInPatch];
    patch.direction += g3::normalize(point) * (radiance[cell].x + radiance[cell].y + radiance[cell].z + 1e-9f);
    patch.solidAngle += solidAngle;
    patch.flux += radiance[cell] * solidAngle;
  }
  for (SkyPatch& patch : patches) patch.direction = g3::normalize(patch.direction);
  return patches;
}

}  // namespace

SkySampler::SkySampler(const Radiance& radianceIn) : samples(kSamples) {
  Buffer<g3::vec3f> points(kCells), directions(kCells), radiance(kCells);
  Buffer<g3::vec3f> means(kCells, g3::vec3f{});
  for (const g3::vec2f place : {g3::vec2f{0.25f, 0.25f}, {0.75f, 0.25f}, {0.25f, 0.75f}, {0.75f, 0.75f}}) {
    for (int cell = 0; cell < kCells; ++cell) {
      points[cell] = pointInCell(cell, place.x, place.y);
      directions[cell] = points[cell] * (1 / g3::length(points[cell]));
    }
    radianceIn(directions, radiance.data());
    for (int cell = 0; cell < kCells; ++cell) means[cell] += radiance[cell] * 0.25f;
  }
  densities = cellWeights(points, means);
  const std::vector<SkyPatch> patches = patchesOf(means);
  irradianceScale = 1e-20f;
  for (const SkyPatch& patch : patches) irradianceScale += patch.flux.x + patch.flux.y + patch.flux.z;
  irradiance = makeIrradianceMap(patches, irradianceScale);
  const double total = std::accumulate(densities.begin(), densities.end(), 0.0);
  double reached = 0;
  int next = 0;
  for (uint32_t step = 0; step < kCells; ++step) {
    const int cell = cellAtStep(step);
    reached += densities[cell] / total * kSamples;
    densities[cell] = static_cast<float>(densities[cell] / total / kCellArea);
    for (; next < kSamples && (next + 0.5 < reached || step == kCells - 1); ++next) {
      // Roberts' sequence spreads a cell's samples over it, however many it has.
      const g3::vec3f point = pointInCell(cell, unitOfBits(static_cast<uint32_t>(next) * 0xC13FA9A9u),
                                          unitOfBits(static_cast<uint32_t>(next) * 0x91E10DA5u));
      const g3::vec3f direction = directions[next] = g3::normalize(point);
      samples[next].direction = {direction.x, direction.y, direction.z, densities[cell] * cubedLength(point)};
    }
  }
  radianceIn(std::span(directions).first(kSamples), radiance.data());
  for (int i = 0; i < kSamples; ++i) {
    const g3::vec3f weight = radiance[i] / samples[i].direction.w;
    samples[i].weight = {weight.x, weight.y, weight.z, weight.x + weight.y + weight.z};
  }
}

}  // namespace meshkiln::render
