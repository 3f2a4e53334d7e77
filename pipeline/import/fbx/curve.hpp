// One animated number: keys joined by steps, lines or weighted cubic Bezier segments.
#pragma once

#include "pipeline/import/fbx/graph.hpp"

namespace meshkiln::fbx {

enum class Segment : uint8_t { HoldThis, HoldNext, Linear, Cubic };

/// Slopes are in units a second. A weight is a handle's reach, as a fraction of its segment's duration.
struct Key {
  double time = 0;
  double value = 0;
  Segment segment = Segment::Linear;  ///< From here to the next key.
  double slopeIn = 0, slopeOut = 0;
  double weightIn = 1.0 / 3, weightOut = 1.0 / 3;
};

struct Curve {
  std::vector<Key> keys;      ///< In order of time.
  bool extrapolates = false;  ///< The file asks for more than holding the first and last values.

  /// Needs a key.
  double at(double seconds) const;
};

/// From an AnimationCurve object of version 7.
Curve readCurve(const Graph& graph, const Record& record);

/// From a Channel of a take of version 6.
Curve readLegacyCurve(const Graph& graph, const Record& record);

double secondsOf(const Graph& graph, double ticks);

}  // namespace meshkiln::fbx
