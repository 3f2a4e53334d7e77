// Divides a run among machines that never talk to each other.
#pragma once

#include <cstddef>
#include <string_view>

namespace meshkiln {

/// Frames from `first` up to, but not including, `end`.
struct FrameRange {
  int first = 0, end = 0;
};

/// Lay the models end to end, each one unit long and its frames evenly within it. Shard I takes the I-th of N equal
/// stretches, so it needs to load only the models there.
struct Shard {
  int index = 0;
  int count = 1;

  bool touches(size_t model, size_t models) const;
  FrameRange framesOf(size_t model, size_t models, int frames) const;
};

/// "I/N", or "auto" for the variables of a Slurm job array or a Kubernetes indexed job. Throws a Fault::Call.
Shard parseShard(std::string_view text);

}  // namespace meshkiln
