// From a file's axes and unit to ours.
#pragma once

#include "pipeline/document/document.hpp"
#include "pipeline/import/common/settings.hpp"

namespace meshkiln {

/// Turns and scales the scenes, under a new root node where that is needed. `worldFromFile` is what the file or its
/// format says; ImportSettings::up replaces its rotation, and ImportSettings::unitScale its scale.
void placeUpright(Document& document, const ImportSettings& settings, g3::Transform worldFromFile = {});

/// The rotation that takes `up` to +Y.
quatf uprightRotation(UpAxis up);

}  // namespace meshkiln
