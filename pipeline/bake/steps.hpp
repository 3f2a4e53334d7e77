// Turns the errors that a Quantization allows into the step to which each kind of number is rounded.
#pragma once

#include <optional>

#include "pipeline/bake/bake.hpp"
#include "pipeline/document/leverage.hpp"

namespace meshkiln {

/// A step of 0 keeps floats.
struct VertexSteps {
  float position = 0;
  float direction = 0;
  float uv[2] = {};
  float color = 0;
  float weight = 0;
};

class Steps {
 public:
  /// Without a quantization, every step is 0.
  Steps(const Document& document, const std::optional<Quantization>& quantization);

  VertexSteps of(const Document& document, size_t mesh, const Primitive& primitive) const;
  float ofTimes(const Track& track) const;
  float ofValues(const Track& track) const;

 private:
  std::optional<Quantization> quantization_;
  std::optional<Leverage> leverage_;
  std::vector<float> positionSteps_;  ///< For each mesh, so that its primitives still meet.
};

}  // namespace meshkiln
