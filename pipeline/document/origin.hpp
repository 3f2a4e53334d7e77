// Floats are half a metre apart at the coordinates of a survey or a globe.
#pragma once

#include "pipeline/document/document.hpp"

namespace meshkiln {

using Point64 = std::array<double, 3>;

/// If the model lies far from the origin for its size, moves it there without rounding, and returns what must be added
/// to get world coordinates back. Otherwise nothing changes, and the result is 0.
Point64 pullToOrigin(Document& document);

/// Hangs every scene's roots below a new node with this transform.
void addRoot(Document& document, const g3::Transform& worldFromRoots);

}  // namespace meshkiln
