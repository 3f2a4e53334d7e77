// The tree of g3::Node objects in a header. It differs from the model's own only where that is too deep for the
// matrix stack or too wide for a 16-bit count, and every node keeps its world matrix.
#pragma once

#include <vector>

#include "meshkiln/model.hpp"

namespace meshkiln {

struct StaticNode {
  g3::mat4f transform = g3::mat4f::identity();
  std::vector<int> children;  ///< Hidden nodes are left out.
};

struct StaticTree {
  std::vector<StaticNode> nodes;        ///< The model's nodes, then any that only group others.
  std::vector<std::vector<int>> roots;  ///< For each scene.
  std::vector<int> childrenFirst;       ///< Every node, after all of its children.
  int firstMoved = g3::kAbsent;         ///< The first node that was too deep, if any was.
};

/// `maxDepth` is at least 4.
StaticTree buildStaticTree(const g3::Model& model, int maxDepth);

}  // namespace meshkiln
