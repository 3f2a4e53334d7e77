#pragma once

#include "staging/stage.hpp"

namespace meshkiln {

/// `stage` moved by `offset` and then scaled, with its lights and its camera, so that it looks as it did.
std::shared_ptr<const Stage> placeStage(std::shared_ptr<const Stage> stage, g3::vec3f offset, float scale);

}  // namespace meshkiln
