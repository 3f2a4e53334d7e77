// Curves from 0 to 1, for motion that starts or stops softly.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace meshkiln {

struct Easing {
  enum class Curve : uint8_t { Linear, Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce };
  enum class End : uint8_t { In, Out, InOut };

  Curve curve = Curve::Linear;
  End end = End::In;

  /// `progress` is clamped to 0 and 1, where the result is exactly 0 and 1.
  double operator()(double progress) const;
};

/// "linear", then "in-sine", "out-sine", "in-out-sine" and so on.
const std::vector<std::string>& easingNames();
Easing easingAt(size_t indexOfName);

}  // namespace meshkiln
