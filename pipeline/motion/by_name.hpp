// Clips from one file, played on the nodes of another.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// The clips of `motion`, with each track moved to the node of `model` that has the same name. Names may differ in a
/// prefix such as "mixamorig:", and the files in their units and up axis. Tracks that find no node are reported; if
/// none finds one, the import ends.
std::vector<Clip> bindMotion(const Document& motion, const Document& model, ImportContext& context);

}  // namespace meshkiln
