#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "staging/world/actor.hpp"

namespace meshkiln {

/// SplitMix64, whose numbers are the same on every machine. Each actor has a stream of its own, so it can be made
/// without making those before it.
class Random {
 public:
  Random(uint64_t seed, uint64_t stream) : state_(scramble(seed) ^ scramble(scramble(stream) + 1)) {}

  float between(float low, float high) {
    state_ += 0x9E3779B97F4A7C15;
    return low + (high - low) * (static_cast<float>(scramble(state_) >> 40) * 0x1p-24f);
  }

 private:
  static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  uint64_t state_;
};

/// Actor i is spawned at start + i * interval.
struct Emitter {
  double start = 0;
  double interval = 1;  ///< Seconds; 0 spawns all at once.
  uint32_t count = 0;
  uint64_t seed = 0;
  double longestStay = 0;  ///< No actor's birth plus its lifetime is more. Older ones are never spawned.
  std::function<std::unique_ptr<Actor>(Random& random, uint32_t index)> spawn;

  double mostAlive() const { return interval > 0 ? std::min<double>(count, longestStay / interval) : count; }
};

}  // namespace meshkiln
