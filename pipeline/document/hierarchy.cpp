#include "pipeline/document/hierarchy.hpp"

namespace meshkiln {

std::vector<int> depthFirst(const Document& document, const std::vector<int>& roots) {
  std::vector<int> order, pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    const std::vector<int>& children = document.nodes[order.back()].children;
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
  return order;
}

Hierarchy hierarchyOf(const Document& document) {
  const auto count = static_cast<int>(document.nodes.size());
  std::vector<int> parents(count, kNone), roots;
  for (int node = 0; node < count; ++node)
    for (const int child : document.nodes[node].children) parents[child] = node;
  for (int node = 0; node < count; ++node)
    if (parents[node] == kNone) roots.push_back(node);
  return {std::move(parents), depthFirst(document, roots)};
}

std::vector<mat4f> restWorldMatrices(const Document& document, const Hierarchy& hierarchy) {
  std::vector<mat4f> world(document.nodes.size());
  for (const int node : hierarchy.order) {
    const mat4f local = document.nodes[node].parentFromNode();
    world[node] = hierarchy.parents[node] == kNone ? local : world[hierarchy.parents[node]] * local;
  }
  return world;
}

}  // namespace meshkiln
