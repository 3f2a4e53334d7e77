// The ways in which --fit may trade looks for bytes.
#pragma once

#include <array>
#include <functional>

#include "tasks/convert/recipe.hpp"

namespace meshkiln {

struct Tradeoff {
  std::string loss;  ///< In words; empty if nothing is lost.
  std::function<void(Recipe&)> apply;
  size_t leastBytes = 0;  ///< No result with this tradeoff is smaller.
};

/// Each changes its own settings, and for the most part its own bytes and its own errors.
enum TradeoffAxis { kTextureAxis, kPrecisionAxis, kTriangleAxis, kMotionAxis, kTradeoffAxes };

/// For each axis one or more steps, from the mildest. `compact` is the recipe that they change; what `settings`
/// spell out stays, or is made only coarser.
std::array<std::vector<Tradeoff>, kTradeoffAxes> tradeoffsFor(const Document& document, const Recipe& compact,
                                                              const ConvertSettings& settings);

}  // namespace meshkiln
