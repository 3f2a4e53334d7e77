// Finds what would make a model a speck if a camera were fitted to it, although it can hardly be seen.
#pragma once

#include <map>

#include "meshkiln/renderer/prepared_model.hpp"

namespace meshkiln {

struct SeenParts {
  /// By node and primitive, the box in the node's space that is to be fitted in place of the whole. It may be empty.
  std::map<std::pair<uint32_t, uint32_t>, render::Box> boxes;
  size_t strays = 0;        ///< Points, and triangles of next to no area, far from all the rest.
  bool faintParts = false;  ///< Some of what is left out is nearly clear, but not wholly.
};

/// Judges the rest pose, and leaves whole whatever a skin, a morph, a variant or an animated material could change.
/// `hidden` has a flag for each node. A model that would not look markedly larger is left whole too.
SeenParts findSeenParts(const render::PreparedModel& prepared, int scene, std::span<const uint8_t> hidden);

}  // namespace meshkiln
