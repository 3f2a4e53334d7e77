// Clips from one file, played on the nodes of another that have the same names.
#pragma once

#include <set>

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// For each node of `motion`, its namesake in `model`, or kNone. Names may differ in a prefix such as "mixamorig:".
std::vector<int> matchNodes(const Document& motion, const Document& model);

/// Each track of `source` goes to its node's namesake. The files may differ in their units and up axis.
/// The names of nodes whose tracks find no place are added to `lost`.
Clip bindByName(const Clip& source, const Document& motion, const Document& model, std::set<std::string>& lost);

}  // namespace meshkiln
