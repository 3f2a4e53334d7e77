// Directions towards the surroundings, drawn more densely where those are brighter. All is in sky space.
#pragma once

#include <functional>

#include "meshkiln/renderer/material.hpp"

namespace meshkiln::render {

struct SkySampler {
  static constexpr int kSide = 256;  ///< Of an octahedral grid of cells.
  static constexpr int kSamples = 1 << 14;

  struct Sample {
    g3::vec4f direction;  ///< w is the probability for a steradian.
    g3::vec4f weight;     ///< The radiance over that probability, with its brightness in w.
  };

  /// Writes the radiance in each of some directions, whose number is a multiple of kMaxLanes.
  using Radiance = std::function<void(std::span<const g3::vec3f> directions, g3::vec3f* radiance)>;

  SkySampler() = default;
  explicit SkySampler(const Radiance& radianceIn);

  /// Along a curve that fills the grid, so that numbers which spread evenly give directions that do.
  Buffer<Sample> samples;
  /// For each cell, row by row: the probability for a steradian at a point of the octahedron, over its length cubed.
  Buffer<float> densities;
  MipChain irradiance;  ///< What the samples estimate where nothing is in the way, as makeIrradianceMap() gives it.
  float irradianceScale = 1;
};

}  // namespace meshkiln::render
