// The shape of a Document's node tree. Nothing here recurses, so any depth is safe.
#pragma once

#include <vector>

#include "pipeline/document/document.hpp"

namespace meshkiln {

/// `roots` and all their descendants, each node before its children.
std::vector<int> depthFirst(const Document& document, const std::vector<int>& roots);

struct Hierarchy {
  std::vector<int> parents;  ///< For each node; kNone for a root.
  std::vector<int> order;    ///< Every node, depth first.
};

Hierarchy hierarchyOf(const Document& document);

/// World from node at rest, for each node.
std::vector<mat4f> restWorldMatrices(const Document& document, const Hierarchy& hierarchy);

}  // namespace meshkiln
