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

/// What a curve does before its first key, or after its last. The values are the file's letters.
struct Extrapolation {
  enum class Kind : char { Hold = 'C', Slope = 'K', Repeat = 'R', Mirror = 'M', RepeatOnward = 'A' };

  Kind kind = Kind::Hold;
  double cycles = HUGE_VAL;

  bool repeats() const { return kind == Kind::Repeat || kind == Kind::Mirror || kind == Kind::RepeatOnward; }
};

struct Curve {
  std::vector<Key> keys;  ///< In order of time.
  Extrapolation before, after;

  /// Needs a key.
  double at(double seconds) const;
  /// Appends the times of its keys, with their repeats from `start` to `stop`, and those just around a step.
  void addKeyTimes(double start, double stop, std::vector<double>& times) const;
};

/// From an AnimationCurve object of version 7.
Curve readCurve(const Graph& graph, const Record& record);

/// From a Channel of a take of version 6.
Curve readLegacyCurve(const Graph& graph, const Record& record);

double secondsOf(const Graph& graph, double ticks);

}  // namespace meshkiln::fbx
