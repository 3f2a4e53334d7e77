// The way back from the runtime's tables to an editable model.
#pragma once

#include "meshkiln/geometry.hpp"
#include "pipeline/document/document.hpp"

namespace meshkiln {

/// A document with exactly the numbers that the runtime reads from `model`, so a lossless bake of it draws the same
/// pixels. Matrices are column-major; handedness and the direction of v stay as the model has them.
/// An encoded texture has its file, which points into the model, and no pixels.
Document unbake(const g3::Model& model);

}  // namespace meshkiln
