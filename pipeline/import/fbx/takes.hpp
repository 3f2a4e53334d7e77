// FBX's animation: takes, which stack layers of curves on objects' properties.
#pragma once

#include <map>

#include "pipeline/import/fbx/curve.hpp"

namespace meshkiln::fbx {

/// One property in one layer. A curve without keys leaves its component at the property's own value.
using Channel = std::array<Curve, 3>;

enum class LayerMode : uint8_t { Add, Replace, Blend };

struct Layer {
  LayerMode mode = LayerMode::Replace;
  Curve weight;                   ///< In percent.
  bool composesRotation = false;  ///< As rotations, rather than angle by angle.
  bool multipliesScale = false;
  std::map<std::pair<const Object*, std::string_view>, Channel> channels;
};

struct Take {
  std::string name;
  double start = 0, stop = 0;  ///< Seconds.
  std::vector<Layer> layers;   ///< From the bottom.
};

std::vector<Take> readTakes(const Graph& graph);

enum class RotationOrder : uint8_t { Xyz, Xzy, Yzx, Yxz, Zxy, Zyx };

/// The first axis that `order` names turns first.
quatf rotationOf(vec3f degrees, RotationOrder order = RotationOrder::Xyz);

/// A property through one take, or at rest if the take is null. A single number is in x.
class Value {
 public:
  Value(const Object& object, std::string_view property, const Take* take, vec3f fallback = {0, 0, 0});

  vec3f at(double seconds) const;
  quatf rotationAt(double seconds, RotationOrder order) const;

  void setRest(vec3f rest) { rest_ = rest; }
  bool isAnimated() const { return !parts_.empty(); }
  bool isZero() const { return !isAnimated() && rest_ == vec3f{}; }

  /// Appends the times of its keys, and those just around a step.
  void addKeyTimes(std::vector<double>& times) const;

 private:
  struct Part {
    const Layer* layer;
    const Channel* channel;
    bool isBottom;
  };

  vec3f sample(const Part& part, double seconds) const;
  vec3f combine(const Part& part, vec3f below, double seconds) const;

  const Take* take_;
  vec3f rest_;
  bool isScale_;
  std::vector<Part> parts_;
};

}  // namespace meshkiln::fbx
